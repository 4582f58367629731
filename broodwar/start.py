"""Telling an ordinary one-against-one melee game from the rest, by how it starts."""

import numpy as np

from broodwar.logs import Side, rows_until
from broodwar.observation import Observation
from broodwar.unit_types import ROLE, Role, UnitType

MONEY_MAP_MINERALS = 2500
"""In the average patch. On ladder and tournament maps it is 1,500 at most."""
_STARTING_WORKERS = 4


def unusual_start(observation: Observation) -> str | None:
    """What sets this game apart from an ordinary one, if anything does."""
    if observation.setup.players != 2:
        return "more than two players" if observation.setup.players > 2 else "no opponent"
    first = rows_until(observation.sightings, 0)
    if not len(first):
        return "followed only from after its start"
    patches = first["resources"][first["type"] == UnitType.MINERAL_FIELD]
    if len(patches) and patches.mean() > MONEY_MAP_MINERALS:
        return "a money map"
    roles = np.bincount(ROLE[first["type"][first["owner"] == Side.OWN]], minlength=len(Role))
    if (roles[Role.BASE], roles[Role.WORKER], roles[Role.ARMY]) != (1, _STARTING_WORKERS, 0):
        return "unusual starting units"
    return None
