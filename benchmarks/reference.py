"""The yardstick for the models' scores: logistic regression on the true values of features 1 to 25.

Run `python -m benchmarks.reference TRAINING_GAMES TEST_GAMES`.
"""

from pathlib import Path

import numpy as np
import typer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from broodwar.recording import read_games
from predictor.features import MATCHUPS, PAPER
from training.dataset import COLUMN, FRAME, RACES, Dataset, tabulate
from training.scoring.metrics import SCORED_STEPS, Scored, quality

_COLUMNS = [COLUMN[name] for name in PAPER[:25]]


def main(training: Path, test: Path) -> None:
    with Dataset(map(tabulate, read_games(training))) as seen, Dataset(map(tabulate, read_games(test))) as unseen:
        sides = [(side[SCORED_STEPS], g.winner == p) for g in seen.games for p, side in enumerate(seen.sides(g))]
        rows = np.vstack([side for side, _ in sides])
        means = rows[:, _COLUMNS].mean(0)

        def design(rows: np.ndarray) -> np.ndarray:
            logs = np.log1p(3 * rows[:, _COLUMNS] / means)
            lateness = np.minimum(rows[:, [FRAME]] / 30_000, 1)
            return np.hstack((logs, logs * lateness, rows[:, [RACES]] == np.arange(len(MATCHUPS))))

        model = make_pipeline(StandardScaler(), LogisticRegression(C=0.003, max_iter=500))
        model.fit(design(rows), np.concatenate([[won] * len(side) for side, won in sides]))
        scored = [
            Scored(game, np.array([model.predict_proba(design(side))[:, 1] for side in unseen.sides(game)]))
            for game in unseen.games
        ]
    for source in sorted({game.facts.source for game in scored}):
        if found := quality(game for game in scored if game.facts.source == source):
            print(f"{source}: {found.games} games, accuracy {found.accuracy.value:.1%}, Brier {found.brier.value:.4f}")


if __name__ == "__main__":
    typer.run(main)
