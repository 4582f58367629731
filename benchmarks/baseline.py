"""The plain way to do a frame: a Python loop over the units, and the paper's GBT."""

import time
from collections.abc import Callable

import numpy as np
from skl2onnx import to_onnx
from sklearn.ensemble import GradientBoostingClassifier

from broodwar.game import Game
from broodwar.observation import Observation
from broodwar.unit_types import FORM, PRICE
from predictor.features import PAPER
from predictor.model import open_session
from training.dataset import COLUMN, Tabulated, tabulate

_ROWS = 4000
_PRICE, _FORM = PRICE.tolist(), FORM.tolist()


def paper_predictors(games: list[Game]) -> dict[str, Callable[[np.ndarray], object]]:
    """150 trees of depth 10, by the library that runs them."""
    tables = [table for table in map(tabulate, games) if isinstance(table, Tabulated)]
    rows = np.vstack([table.rows for table in tables])[:, [COLUMN[name] for name in PAPER]]
    won = np.concatenate([[table.facts.winner == number % 2] * len(table.rows) for number, table in enumerate(tables)])
    step = len(rows) // _ROWS + 1
    trees = GradientBoostingClassifier(n_estimators=150, max_depth=10, max_features=5, random_state=0)
    trees.fit(rows[::step], won[::step])
    session = open_session(to_onnx(trees, rows[:1], options={"zipmap": False}).SerializeToString())
    return {"onnxruntime": lambda row: session.run(None, {"X": row}), "scikit-learn": trees.predict_proba}


def time_loop(observations: list[Observation], predict: Callable[[np.ndarray], object]) -> list[float]:
    """The units are handed over as plain tuples, untimed, which flatters the loop."""
    seconds, memory = [], {}
    for units, observation in [(o.units[["unit", "owner", "type", "resources"]].tolist(), o) for o in observations]:
        start = time.perf_counter()
        for unit, owner, kind, resources in units:
            memory[unit] = owner, kind, resources
        values, left = [[0] * 4 for _ in range(3)], 0
        for owner, kind, resources in memory.values():
            values[owner][_FORM[kind]] += _PRICE[kind]
            left += resources
        side = [*observation.economy.item(-1)[1:], *values[0][1:], *values[1][1:]]
        predict(np.array([[observation.frame, *side, *side, left, left, 0]], np.float32))
        seconds.append(time.perf_counter() - start)
        memory = {unit: memory[unit] for unit, *_ in units}
    return seconds
