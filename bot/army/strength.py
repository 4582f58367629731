"""How much a unit counts for in a fight with gateway units, in about the minerals that would match it."""

from bot.world import Unit
from broodwar.unit_types import COST, MAX_HEALTH, ROLE, Role
from broodwar.unit_types import UnitType as T

_HARMLESS = (T.OBSERVER, T.SHUTTLE, T.DROPSHIP, T.CORSAIR, T.VALKYRIE, T.SCOURGE, T.DEVOURER, T.QUEEN)
_STRENGTH: dict[int, float] = {
    **{kind: float(COST[kind]) for kind in T if ROLE[kind] == Role.ARMY},
    **dict.fromkeys(_HARMLESS, 0),
    **dict.fromkeys((T.SCV, T.PROBE, T.DRONE), 8),
    T.ZEALOT: 125,
    T.DRAGOON: 150,
    T.ZERGLING: 33,
    T.HYDRALISK: 85,
    T.MUTALISK: 130,
    T.LURKER: 260,
    T.MARINE: 45,
    T.MEDIC: 70,
    T.VULTURE: 80,
    T.GOLIATH: 125,
    T.SIEGE_TANK: 200,
    T.SIEGED_TANK: 300,
    T.WRAITH: 90,
    T.SCIENCE_VESSEL: 60,
    T.HIGH_TEMPLAR: 80,
    T.SUNKEN_COLONY: 290,
    T.PHOTON_CANNON: 230,
    T.BUNKER: 320,
}
_MAX_HEALTH = MAX_HEALTH.tolist()

TILES_OF_RANGE: dict[int, float] = {T.ZEALOT: 0.5, T.DARK_TEMPLAR: 0.5, T.DRAGOON: 6, T.SCOUT: 4}
MELEE = (T.ZEALOT, T.ZERGLING, T.DARK_TEMPLAR, T.FIREBAT, T.ULTRALISK)


def strength(unit: Unit) -> float:
    if not unit.completed:
        return 0
    full = _STRENGTH.get(unit.type, 0)
    if not unit.detected:  # It cannot be hit at all.
        return 3 * full
    return float(full and full * (0.35 + 0.65 * (unit.hit_points + unit.shields) / _MAX_HEALTH[unit.type]))
