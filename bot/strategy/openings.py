"""An opening for each match-up: what to have, from which supply on."""

from typing import NamedTuple

from bot.strategy.tech import RANGE, WEAPONS, Want
from broodwar.unit_types import Race
from broodwar.unit_types import UnitType as T


class Opening(NamedTuple):
    steps: tuple[tuple[int, Want], ...]
    attack_with: int
    """Soldiers."""
    zealot_share: float
    """Of the gateway units, once dragoons can be made."""
    expand_at: int
    """Supply."""


_TWO_GATEWAYS = ((8, Want(T.PYLON)), (10, Want(T.GATEWAY)), (12, Want(T.GATEWAY, 2)), (13, Want(T.ZEALOT)))

OPENINGS = {
    # Zealots hold any early pool, and make Zerg spend on defence before it has drones.
    Race.ZERG: Opening(
        (
            *_TWO_GATEWAYS,
            (25, Want(T.GATEWAY, 3)),
            (30, Want(T.ASSIMILATOR)),
            (32, Want(T.CYBERNETICS_CORE)),
            (42, Want(RANGE)),
            (46, Want(T.GATEWAY, 4)),
            (50, Want(T.FORGE)),
            (56, Want(WEAPONS)),
        ),
        attack_with=5,
        zealot_share=0.4,
        expand_at=66,
    ),
    # Dragoons with range outshoot marines and vultures before there are many tanks.
    Race.TERRAN: Opening(
        (
            (8, Want(T.PYLON)),
            (10, Want(T.GATEWAY)),
            (12, Want(T.ASSIMILATOR)),
            (13, Want(T.CYBERNETICS_CORE)),
            (14, Want(T.ZEALOT)),
            (18, Want(T.GATEWAY, 2)),
            (20, Want(RANGE)),
            (30, Want(T.GATEWAY, 3)),
        ),
        attack_with=4,
        zealot_share=0.15,
        expand_at=44,
    ),
    Race.PROTOSS: Opening(
        (
            *_TWO_GATEWAYS,
            (21, Want(T.ASSIMILATOR)),
            (23, Want(T.CYBERNETICS_CORE)),
            (33, Want(RANGE)),
            (36, Want(T.GATEWAY, 3)),
            (44, Want(T.GATEWAY, 4)),
        ),
        attack_with=8,
        zealot_share=0.25,
        expand_at=64,
    ),
}
OPENINGS[Race.UNKNOWN] = OPENINGS[Race.PROTOSS]
