"""How far the estimates of the hidden features are from the truth, beside two plain guesses."""

import numpy as np

from broodwar.logs import FRAMES_PER_MINUTE
from predictor.features import HIDDEN, MATCHUPS
from predictor.model import Model
from training.dataset import COLUMN, FRAME, RACES
from training.scoring.metrics import PERIODS, period_of

GUESSES = ("model", "last seen", "match-up's average")
LAST_SEEN = {
    "EnemySupply": "ObservedEnemySupply",
    "EnemyGroundUnitValue": "ObservedEnemyGroundUnitValue",
    "EnemyBuildingValue": "ObservedEnemyBuildingValue",
    "EnemyAirUnitValue": "ObservedEnemyAirUnitValue",
    "EnemyObservedResourceValue": "ObservedResourceValue",
}
"""For the hidden features that can be seen at all: the column with what was last seen."""
_TRUTH = [COLUMN[name] for name in HIDDEN]
_MINUTES = 31
Averages = dict[str, list[list[int]]]


def matchup_averages(rows: np.ndarray) -> Averages:
    """By match-up and minute, the mean of each hidden feature. Beyond its longest game, the last holds."""
    minutes = np.minimum(rows[:, FRAME] // FRAMES_PER_MINUTE, _MINUTES - 1)
    averages: Averages = {}
    for races in np.unique(rows[:, RACES]):
        table = averages[MATCHUPS[int(races)]] = []
        for minute in range(_MINUTES):
            cell = rows[(rows[:, RACES] == races) & (minutes == minute)][:, _TRUTH]
            table.append(cell.mean(0).round().astype(int).tolist() if len(cell) else (table or [[0] * len(HIDDEN)])[-1])
    return averages


class HiddenErrors:
    """Mean absolute errors by guess, period and feature. NaN where a guess does not exist."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._sums = np.zeros((len(GUESSES), len(PERIODS), len(HIDDEN)))
        self._counts = np.zeros_like(self._sums)

    def add(self, rows: np.ndarray) -> None:
        """Rows of one player in one game."""
        seen = [rows[:, COLUMN[LAST_SEEN[n]]] if n in LAST_SEEN else np.full(len(rows), np.nan) for n in HIDDEN]
        table = self._model.card.training.get("hidden_averages", {}).get(MATCHUPS[int(rows[0, RACES])])
        average = np.full((len(rows), len(HIDDEN)), np.nan)
        if table:
            middles = (np.arange(len(table)) + 0.5) * FRAMES_PER_MINUTE
            average = np.array([np.interp(rows[:, FRAME], middles, column) for column in np.transpose(table)]).T
        errors = np.abs(np.array([self._model.hidden(rows), np.transpose(seen), average]) - rows[:, _TRUTH])
        periods = np.eye(len(PERIODS))[period_of(rows[:, FRAME])].T
        self._sums += periods @ np.nan_to_num(errors)
        self._counts += periods @ ~np.isnan(errors)

    @property
    def means(self) -> np.ndarray:
        return np.divide(self._sums, self._counts, out=np.full_like(self._sums, np.nan), where=self._counts > 0)
