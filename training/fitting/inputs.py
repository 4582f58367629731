"""What a model takes in: its features, sums of them, and their logarithms."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

import numpy as np
from onnx import TensorProto

from broodwar.observation import View
from predictor.features import MATCHUPS, PAPER, TRACKED, mirrored
from predictor.model import INPUT
from training.dataset import COLUMN, MIRRORED_MATCHUP, RACES
from training.fitting.graph import Graph

Sum = tuple[dict[str, float], float]
"""Weights of features, and the size below which differences in the sum mean little."""

_ARMY = {"ArmyCost": 1, "ArmyDamage": -0.5}
LEADS: tuple[Sum, ...] = (
    (_ARMY, 200),
    ({**_ARMY, "DefenceCost": 0.5, "Workers": 75}, 200),
    ({"Workers": 1}, 3),
    ({"Income": 1, "GasIncome": 1.5}, 200),
    ({"Supply": 1}, 8),
    ({"GroundUnitValue": 1, "AirUnitValue": 1}, 300),
    ({"TotalMinerals": 1, "TotalGas": 1}, 200),
    ({"BuildingValue": 1}, 300),
)
"""Measures of strength. A lead is the logarithm of one player's over the other's."""
_OTHER_SUMS: tuple[Sum, ...] = (
    ({"LostArmyCost": 1, "LostWorkers": 75, "LostBuildingCost": 1}, 500),
    ({"KilledArmyCost": 1, "KilledWorkers": 75, "KilledBuildingCost": 1}, 500),
    ({"ObservedEnemyArmyCost": 1, "ObservedEnemyArmyDamage": -0.5}, 300),
)
_SIGNED = ("SupplyTrend", "WorkerTrend", "ArmyTrend")
_TIME_FRAMES = 20_000


class Features(StrEnum):
    FULL = "full"
    PAPER = "paper"


@dataclass(frozen=True)
class Inputs:
    """The features of one kind of model. Its methods take the dataset's rows."""

    view: View
    features: Features

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(name for name in TRACKED[self.view] if self.features is Features.FULL or name in PAPER)

    @cached_property
    def encoded_names(self) -> tuple[str, ...]:
        return (*self.names, *MATCHUPS)

    def available(self, sums: tuple[Sum, ...]) -> list[Sum]:
        return [(weights, scale) for weights, scale in sums if set(weights) <= set(self.names)]

    def weights(self, sums: list[dict[str, float]]) -> np.ndarray:
        """The matrix that turns encoded rows into these sums."""
        return np.array([[weights.get(name, 0) for weights in sums] for name in self.encoded_names], float)

    def leads(self, rows: np.ndarray) -> np.ndarray:
        """The true leads, whatever the view."""

        def strength(weights: dict[str, float], floor: float) -> np.ndarray:
            return np.asarray(
                np.log(np.maximum(sum(w * rows[:, COLUMN[name]] for name, w in weights.items()), 0) + floor)
            )

        return np.stack([strength(w, floor) - strength(of_opponent(w), floor) for w, floor in self.available(LEADS)], 1)

    def encode(self, rows: np.ndarray) -> np.ndarray:
        """The model's features, and the match-up one-hot."""
        chosen = rows.take([COLUMN[name] for name in self.names], 1)
        return np.hstack((chosen, rows[:, [RACES]] == np.arange(len(MATCHUPS))), dtype=np.float32)

    def export(self, graph: Graph) -> str:
        """`encode`. For the observer, each row is followed by the other player's."""
        races = graph.columns(INPUT, [self.names.index("Races")])
        one_hot = graph.op(
            "Cast", graph.op("Equal", races, np.arange(len(MATCHUPS), dtype=float)), to=TensorProto.FLOAT
        )
        encoded = graph.op("Concat", INPUT, one_hot, axis=1)
        if self.view is View.PLAYER:
            return encoded
        flipped = [self.names.index(mirrored(name)) for name in self.names]
        both = graph.columns(encoded, [*range(len(self.encoded_names)), *flipped, *(len(flipped) + MIRRORED_MATCHUP)])
        return graph.op("Reshape", both, np.array([-1, len(self.encoded_names)]))


def is_telling(name: str) -> bool:
    """`Races` counts only one-hot, and what is left on the whole map mostly tells which map it is."""
    return name != "Races" and not name.endswith("ObservedResourceValue")


def of_opponent(weights: dict[str, float]) -> dict[str, float]:
    return {mirrored(name): weight for name, weight in weights.items()}


class Basis:
    """Standardised logarithms, in which a ratio of two strengths is a difference. Column 0 is the time."""

    def __init__(self, inputs: Inputs, encoded: np.ndarray) -> None:
        typical = dict(zip(inputs.encoded_names, np.abs(encoded).mean(0, dtype=float) / 2 + 0.5, strict=True))
        plain = list(filter(is_telling, inputs.names))
        sums = inputs.available((*LEADS, *_OTHER_SUMS))
        if inputs.view is View.OBSERVER:
            sums += [(of_opponent(weights), scale) for weights, scale in sums]
        sums = [
            ({"Frame": 1}, _TIME_FRAMES),
            *(({name: 1.0}, typical[name]) for name in plain),
            *(({name: -1.0}, typical[name]) for name in plain if name.endswith(_SIGNED)),
            *sums,
            *(({name: 1.0}, 1) for name in MATCHUPS[:12]),
        ]
        self._weights = inputs.weights([weights for weights, _ in sums]) / [scale for _, scale in sums]
        logs = self._logs(encoded)
        self._mean = logs.mean(0)
        # The floor keeps a rare match-up, or a feature that never varied, from being blown up.
        self._spread = np.maximum(logs.std(0), 0.25)

    def _logs(self, encoded: np.ndarray) -> np.ndarray:
        return np.asarray(np.log1p(np.maximum(encoded @ self._weights.astype(np.float32), 0)))

    def transform(self, encoded: np.ndarray) -> np.ndarray:
        return np.asarray((self._logs(encoded) - self._mean) / self._spread)

    def export(self, graph: Graph, encoded: str) -> str:
        centring = np.exp(-self._mean.astype(float))  # A factor inside the logarithm saves a subtraction.
        sums = graph.op("Gemm", encoded, self._weights * centring, centring)
        return graph.op("Div", graph.op("Log", graph.op("Max", sums, centring)), self._spread)
