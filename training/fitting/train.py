"""Training: choose by cross-validation over games, calibrate, fit the policy, and export."""

from collections import Counter
from collections.abc import Callable

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from threadpoolctl import threadpool_limits

from broodwar.errors import InputError
from broodwar.observation import View
from predictor.model import Card
from training.dataset import Dataset
from training.fitting.heads import CANDIDATES
from training.fitting.inputs import Inputs
from training.fitting.pipeline import Front, Pipeline
from training.fitting.sample import Sample, draw, flat
from training.fitting.thresholds import fit_thresholds
from training.scoring.hidden import matchup_averages
from training.scoring.metrics import Scored, summary

FOLDS = 5
MIN_GAMES = 2
_TEST_ROWS = 4000


def train(dataset: Dataset, inputs: Inputs, classifier: str, say: Callable[[str], None]) -> bytes:
    """The content of a model file."""
    games = dataset.games
    if len(games) < MIN_GAMES:
        cause = f"{len(games)} can be learnt from, and checking a model on unseen games takes {MIN_GAMES}"
        raise InputError("the games", cause, "Add finished one-against-one games with a known winner")
    # More threads gain little at this size, and stall badly when other work has the cores.
    with threadpool_limits(1):
        sample = draw(dataset, inputs)
        folds = np.arange(len(games)) % FOLDS
        choice, by_fold = _cross_validate(sample, folds, inputs, classifier, say)

        hide = inputs.view is View.PLAYER
        log_odds = [
            np.array([by_fold[fold].log_odds(side) for side in dataset.sides(game, hide)], np.float32)
            for game, fold in zip(games, folds, strict=True)
        ]
        slope, shift = _calibrate(
            [pair[[game.winner, 1 - game.winner]] for game, pair in zip(games, log_odds, strict=True)]
        )
        scored = [Scored(game, expit(slope * pair + shift)) for game, pair in zip(games, log_odds, strict=True)]
        policy, notes = fit_thresholds([game.p_win[game.facts.winner] for game in scored])
        for note in notes:
            say(note)

        say("Fitting on all games.")
        front, factory = Front(inputs, sample), CANDIDATES[classifier][choice]
        training = {
            "classifier": classifier,
            "settings": factory.keywords,
            "features": inputs.features,
            "sources": dict(Counter(game.source for game in games)),
            "games": [game.id for game in games],
            "notes": notes,
            "hidden_averages": matchup_averages(flat(sample.rows)) if hide else {},
        }
        scores = {"method": "out of fold, by game", **summary(scored, policy)}
        card = Card(inputs.view, inputs.names, policy, training, scores)
        rows = np.vstack([dataset.sides(game, hide)[game.winner] for game in games[:: len(games) // 40 + 1]])
        pipeline = Pipeline(front, factory(front.lesson(sample)), slope, shift)
        return pipeline.export(card, rows[:: len(rows) // _TEST_ROWS + 1])


def _cross_validate(
    sample: Sample, folds: np.ndarray, inputs: Inputs, classifier: str, say: Callable[[str], None]
) -> tuple[int, list[Pipeline]]:
    """The candidate with the lowest Brier score, and its pipeline for each fold."""
    pipelines, errors = [], []
    for fold in range(folds.max() + 1):
        say(f"Cross-validating: fold {fold + 1} of {folds.max() + 1}.")
        seen, unseen = sample.of(folds != fold), sample.of(folds == fold)
        front = Front(inputs, seen)
        lesson = front.lesson(seen)
        pipelines.append([Pipeline(front, factory(lesson)) for factory in CANDIDATES[classifier]])
        errors.append([np.square(p.p_win(flat(unseen.rows)) - flat(unseen.won)).sum() for p in pipelines[-1]])
    choice = int(np.sum(errors, 0).argmin())
    return choice, [candidates[choice] for candidates in pipelines]


def _calibrate(pairs: list[np.ndarray]) -> tuple[float, float]:
    """Platt's slope and shift, from log-odds of winners over losers. With few games they stay near 1 and 0."""
    winners, losers = np.hstack(pairs).astype(float)

    def loss(line: np.ndarray) -> float:
        slope, shift = line
        surprise = np.logaddexp(0, -slope * winners - shift) + np.logaddexp(0, slope * losers + shift)
        return float(len(pairs) * surprise.mean() + 5 * ((slope - 1) ** 2 + shift**2))

    slope, shift = minimize(loss, (1, 0), bounds=((0.2, 2), (-1, 1))).x.tolist()
    # The observer's log-odds are opposite for the two players, and its estimates must sum to 1.
    return slope, 0 if np.allclose(winners, -losers, atol=1e-3) else shift
