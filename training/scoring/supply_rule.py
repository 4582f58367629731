"""Steamhammer's rule for surrendering, as the baseline for the policy."""

import numpy as np

from training.dataset import COLUMN, FRAME

_FROM_FRAME = 1440


def supply_rule(rows: np.ndarray) -> int | None:
    """The first step at which own supply is under half of the remembered enemy's, and of its own peak."""
    supply, enemy = rows[:, COLUMN["Supply"]], rows[:, COLUMN["ObservedEnemySupply"]]
    hopeless = (rows[:, FRAME] >= _FROM_FRAME) & (2 * supply < np.minimum(enemy, np.maximum.accumulate(supply)))
    return int(rows[hopeless.argmax(), FRAME]) if hopeless.any() else None
