"""The classifiers proper. Each turns the earlier stages' columns into the log-odds of winning."""

from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

import numpy as np
from scipy.special import expit, logit
from sklearn.cluster import MiniBatchKMeans
from sklearn.ensemble import HistGradientBoostingRegressor, RandomForestRegressor
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsRegressor

from broodwar.observation import View
from training.fitting.graph import Graph
from training.fitting.inputs import LEADS, Inputs, is_telling, of_opponent

V = TypeVar("V")
KNN_POINTS = 2000
_BASIS_SHARE, _TIMED_SHARE = 0.55, 0.3
"""Scales of the linear model's columns beside the forecasts: smaller ones are held closer to zero."""
_CERTAINTY = 0.002
_BETTER = ("Supply", "Workers", "Bases", "ArmyCost", "Income", "Upgrades", "Killed", "RecentKilled")
_WORSE = ("Lost", "RecentLost", "BuildingDamage", "ObservedEnemyArmyCost", "ObservedEnemyArmyAtHome")


class Stages(NamedTuple, Generic[V]):
    """Arrays, or the names of the same values in a graph."""

    encoded: V
    basis: V
    outputs: V


@dataclass(frozen=True)
class Lesson:
    inputs: Inputs
    stages: Stages[np.ndarray]
    forecasts: int
    target: np.ndarray
    row_weight: float
    """Such that each side of each game weighs 1."""


class Head(Protocol):
    def log_odds(self, stages: Stages[np.ndarray]) -> np.ndarray: ...

    def export(self, graph: Graph, stages: Stages[str]) -> str: ...


class Linear:
    """Logistic regression on the forecasts and the basis, whose weights may change with time."""

    def __init__(self, lesson: Lesson, c: float) -> None:
        self._forecasts, self._outputs = lesson.forecasts, lesson.stages.outputs.shape[1]
        design, target = self._design(lesson.stages), lesson.target
        # A row whose target is 0.7 is 70% of a win and 30% of a loss.
        self._fit = LogisticRegression(C=c * lesson.row_weight, max_iter=500, tol=1e-3)
        self._fit.fit(np.vstack((design, design)), np.repeat([1, 0], len(design)), np.concatenate((target, 1 - target)))

    def _design(self, stages: Stages[np.ndarray]) -> np.ndarray:
        basis = stages.basis
        return np.hstack(
            (_BASIS_SHARE * basis, _TIMED_SHARE * basis * basis[:, :1], stages.outputs[:, : self._forecasts])
        )

    def log_odds(self, stages: Stages[np.ndarray]) -> np.ndarray:
        return np.asarray(self._fit.decision_function(self._design(stages)))

    def export(self, graph: Graph, stages: Stages[str], *extra: str) -> str:
        weights = self._fit.coef_.T
        plain, timed = np.split(weights[: -self._forecasts], 2)
        forecasts = np.pad(weights[-self._forecasts :], ((0, self._outputs - self._forecasts), (0, 0)))
        trend = graph.op(
            "Mul", graph.op("MatMul", stages.basis, _TIMED_SHARE * timed), graph.columns(stages.basis, [0])
        )
        total = graph.op("Gemm", stages.basis, _BASIS_SHARE * plain, trend)
        return graph.op("Sum", total, graph.op("Gemm", stages.outputs, forecasts, self._fit.intercept_), *extra)


class Boosted:
    """Small monotonic trees that correct the linear model."""

    def __init__(self, lesson: Lesson, c: float, trees: int) -> None:
        self._linear = Linear(lesson, c)
        # Trees see only whole and half numbers, which float32 holds exactly. A split on anything else
        # could fall differently for one row than for a batch, or in ONNX than in scikit-learn.
        inputs = lesson.inputs
        leads = [weights for weights, _ in inputs.available(LEADS)] if inputs.view is View.OBSERVER else []
        gaps = [weights | {name: -weight for name, weight in of_opponent(weights).items()} for weights in leads]
        self._sums = inputs.weights([*({name: 1.0} for name in inputs.encoded_names), *gaps]).astype(np.float32)
        self._has_gaps = bool(gaps)
        signs = [*map(_direction, inputs.encoded_names), *[1] * len(gaps)]
        columns = lesson.stages.encoded @ self._sums
        columns[:, [index for index, name in enumerate(inputs.names) if not is_telling(name)]] = 0
        chance = expit(self._linear.log_odds(lesson.stages))
        curvature = np.maximum(chance * (1 - chance), 0.02)
        self._trees = HistGradientBoostingRegressor(
            max_iter=trees,
            learning_rate=0.04,
            max_depth=3,
            min_samples_leaf=round(10 / lesson.row_weight),
            max_features=0.3,
            max_bins=32,
            monotonic_cst=signs,
            early_stopping=False,
            random_state=0,
        ).fit(columns, (lesson.target - chance) / curvature, curvature)

    def log_odds(self, stages: Stages[np.ndarray]) -> np.ndarray:
        return np.asarray(self._linear.log_odds(stages) + self._trees.predict(stages.encoded @ self._sums))

    def export(self, graph: Graph, stages: Stages[str]) -> str:
        columns = graph.op("MatMul", stages.encoded, self._sums) if self._has_gaps else stages.encoded
        return self._linear.export(graph, stages, graph.estimator(self._trees, columns))


def _direction(name: str) -> int:
    if name.startswith("Enemy"):
        return -_direction(name.removeprefix("Enemy"))
    return name.startswith(_BETTER) - name.startswith(_WORSE)


class _OnForecasts:
    """A regressor of the chance to win, in the space of the standardised forecasts and the time."""

    _regressor: Any
    _options: dict[str, str] = {}  # noqa: RUF012

    def __init__(self, lesson: Lesson) -> None:
        self._forecasts = lesson.forecasts
        self._scales = np.ones(lesson.forecasts + 1, np.float32)
        self._scales[[0, -1]] = 3  # The forecast of the result, and the time, against some twenty leads.

    def _space(self, stages: Stages[np.ndarray]) -> np.ndarray:
        return np.asarray(np.hstack((stages.outputs[:, : self._forecasts], stages.basis[:, :1])) * self._scales)

    def log_odds(self, stages: Stages[np.ndarray]) -> np.ndarray:
        return np.asarray(logit(np.clip(self._regressor.predict(self._space(stages)), _CERTAINTY, 1 - _CERTAINTY)))

    def export(self, graph: Graph, stages: Stages[str]) -> str:
        parts = graph.columns(stages.outputs, range(self._forecasts)), graph.columns(stages.basis, [0])
        space = graph.op("Mul", graph.op("Concat", *parts, axis=1), self._scales)
        chance = graph.op("Clip", graph.estimator(self._regressor, space, **self._options), _CERTAINTY, 1 - _CERTAINTY)
        return graph.op("Log", graph.op("Div", chance, graph.op("Sub", 1.0, chance)))


class Neighbours(_OnForecasts):
    """KNN over the centres of clusters of rows, which are few enough to search on every frame."""

    _options = {"optim": "cdist"}  # noqa: RUF012

    def __init__(self, lesson: Lesson, k: int) -> None:
        super().__init__(lesson)
        space = self._space(lesson.stages)
        count = min(KNN_POINTS, len(space) // 8)
        clusters = MiniBatchKMeans(count, init="random", n_init=1, max_iter=3, batch_size=4096, random_state=0).fit(
            space
        )
        sizes = np.bincount(clusters.labels_, minlength=count)
        chances = np.bincount(clusters.labels_, lesson.target, count)[sizes > 0] / sizes[sizes > 0]
        self._regressor = KNeighborsRegressor(min(k, len(chances) // 3 + 1), algorithm="brute")
        self._regressor.fit(clusters.cluster_centers_[sizes > 0], chances)


class Forest(_OnForecasts):
    def __init__(self, lesson: Lesson, depth: int) -> None:
        super().__init__(lesson)
        self._regressor = RandomForestRegressor(60, max_depth=depth, max_features=0.3, max_samples=0.2, random_state=0)
        self._regressor.fit(self._space(lesson.stages), lesson.target)


CANDIDATES: dict[str, list[partial[Any]]] = {
    "gbt": [partial(Boosted, c=c, trees=trees) for c, trees in ((0.02, 50), (0.06, 50), (0.2, 50))],
    "knn": [partial(Neighbours, k=k) for k in (20, 60)],
    "logistic": [partial(Linear, c=c) for c in (0.02, 0.1, 0.4)],
    "forest": [partial(Forest, depth=depth) for depth in (5, 8)],
}
"""By classifier: the settings among which cross-validation chooses."""
