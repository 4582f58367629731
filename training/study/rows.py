"""The paper's table: the 28 true features from player A's side, at each 24th frame with a change."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from broodwar.game import Game
from broodwar.logs import ECONOMY_FRAMES
from broodwar.observation import View
from broodwar.recording import read_games
from predictor.features import PAPER, of_enemy
from predictor.tracker import Tracker
from training.dataset import COLUMN
from training.paper_csv import read_paper_games
from training.selection import Progress, game_files

_PAPER_COLUMNS = [COLUMN[name] for name in PAPER]
_OWN_TRIGGERS = ("Minerals", "Gas", "Supply", "TotalSupply")
_TRIGGERS = [COLUMN[name] for name in (*_OWN_TRIGGERS, *of_enemy(_OWN_TRIGGERS))]


class Rows(NamedTuple):
    features: np.ndarray
    a_won: np.ndarray
    game: np.ndarray

    def of(self, chosen: np.ndarray) -> "Rows":
        return Rows(self.features[chosen], self.a_won[chosen], self.game[chosen])


def paper_rows(paths: Iterable[Path], limit: int, progress: Progress) -> tuple[Rows, int]:
    """A random choice of at most `limit` rows, and the number that there are."""
    random, total = np.random.default_rng(0), 0
    kept, lots = [np.empty((0, len(PAPER) + 2), np.float32)], [np.empty(0)]
    for number, (rows, winner) in enumerate(progress(_tables(paths), "Reading games", None)):
        total += len(rows)
        kept.append(
            np.hstack((rows[:, _PAPER_COLUMNS], np.tile([winner == 0, number], (len(rows), 1))), dtype=np.float32)
        )
        lots.append(random.random(len(rows)))
        if sum(map(len, lots)) > 2 * limit:
            kept, lots = _luckiest(kept, lots, limit)
    table = _luckiest(kept, lots, limit)[0][0]
    return Rows(table[:, :-2], table[:, -2] == 1, table[:, -1].astype(int)), total


def _luckiest(
    tables: list[np.ndarray], lots: list[np.ndarray], limit: int
) -> tuple[list[np.ndarray], list[np.ndarray]]:
    order = np.concatenate(lots).argsort()[:limit]
    return [np.concatenate(tables)[order]], [np.concatenate(lots)[order]]


def _tables(paths: Iterable[Path]) -> Iterator[tuple[np.ndarray, int]]:
    recordings, csv_files = game_files(paths)
    seen = set()
    for path in csv_files:
        for paper in read_paper_games(path):
            if paper.facts.id not in seen:
                seen.add(paper.facts.id)
                yield paper.rows, paper.facts.winner
    for game in read_games(*recordings):
        if game.winner is not None and game.id not in seen:
            seen.add(game.id)
            yield _table(game), game.winner


def _table(game: Game) -> np.ndarray:
    frames = np.arange(0, game.frames + 1, ECONOMY_FRAMES)
    rows = Tracker(View.OBSERVER).table(game.final_observation(0, View.OBSERVER), frames)
    return np.compress(np.diff(rows[:, _TRIGGERS], axis=0, prepend=-1).any(1), rows, 0)
