"""The part of the Protoss technology tree that the bot uses."""

from typing import NamedTuple

from broodwar.unit_types import UnitType as T


class Upgrade(NamedTuple):
    id: int
    researched_at: T
    minerals: int
    gas: int


RANGE = Upgrade(33, T.CYBERNETICS_CORE, 150, 150)
SPEED = Upgrade(34, T.CITADEL_OF_ADUN, 150, 150)
WEAPONS = Upgrade(13, T.FORGE, 100, 100)
ARMOUR = Upgrade(5, T.FORGE, 100, 100)

TRAINED_AT = {
    T.PROBE: T.NEXUS,
    T.ZEALOT: T.GATEWAY,
    T.DRAGOON: T.GATEWAY,
    T.DARK_TEMPLAR: T.GATEWAY,
    T.OBSERVER: T.ROBOTICS_FACILITY,
    T.SCOUT: T.STARGATE,
}
REQUIRES = {
    T.GATEWAY: T.PYLON,
    T.FORGE: T.PYLON,
    T.CYBERNETICS_CORE: T.GATEWAY,
    T.PHOTON_CANNON: T.FORGE,
    T.CITADEL_OF_ADUN: T.CYBERNETICS_CORE,
    T.TEMPLAR_ARCHIVES: T.CITADEL_OF_ADUN,
    T.ROBOTICS_FACILITY: T.CYBERNETICS_CORE,
    T.STARGATE: T.CYBERNETICS_CORE,
    T.OBSERVATORY: T.ROBOTICS_FACILITY,
    T.DRAGOON: T.CYBERNETICS_CORE,
    T.DARK_TEMPLAR: T.TEMPLAR_ARCHIVES,
    T.OBSERVER: T.OBSERVATORY,
}


class Want(NamedTuple):
    """So many of a unit or building in all, or one level of an upgrade."""

    what: T | Upgrade
    total: int = 1
