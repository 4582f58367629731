"""The features that look back, or compare sums. They are taken at checkpoints, and hold until the next."""

from collections.abc import Callable

import numpy as np

TREND_CHECKPOINTS = 6
"""One minute."""
TRENDS = (
    "Income",
    "GasIncome",
    "RecentLostCost",
    "RecentKilledCost",
    "SupplyTrend",
    "WorkerTrend",
    "ArmyTrend",
    "PeakSupply",
    "PeakWorkers",
    "PeakBuildingValue",
    "ArmyDistance",
    "ObservedEnemyArmyDistance",
    "ScoutingAge",
    "Upgrades",
)


def trends(history: Callable[[str], np.ndarray], at: np.ndarray, research: np.ndarray) -> np.ndarray:
    """`TRENDS` at the checkpoints numbered `at`. `history` gives a running value at every checkpoint so far."""
    before = np.maximum(at - TREND_CHECKPOINTS, 0)

    def now(name: str) -> np.ndarray:
        return history(name).take(at)

    def gain(name: str) -> np.ndarray:
        return np.asarray(now(name) - history(name).take(before))

    def peak(name: str) -> np.ndarray:
        return np.maximum.accumulate(history(name)).take(at)

    def mean(total: np.ndarray, weight: str) -> np.ndarray:
        return np.asarray(total // np.maximum(now(weight), 1))

    # What a map grants at frame 0 is not research.
    researched = research["frame"][research["frame"] > 0]
    columns = (
        gain("TotalMinerals"),
        gain("TotalGas"),
        gain("_LostCost"),
        gain("_KilledCost"),
        gain("Supply"),
        gain("Workers"),
        gain("ArmyCost"),
        peak("Supply"),
        peak("Workers"),
        peak("BuildingValue"),
        mean(now("_ArmyTiles"), "ArmyCost"),
        mean(now("_ObservedEnemyArmyTiles"), "ObservedEnemyArmyCost"),
        mean(now("_HiddenCost") * now("Frame") - now("_HiddenSince"), "_RememberedCost"),
        researched.searchsorted(now("Frame"), "right"),
    )
    return np.array(columns).T
