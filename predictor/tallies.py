"""The features that are sums over units, each as a rule for what one sighting adds.

A unit adds what its latest sighting says, dead or alive, so a change costs one subtraction and one addition.
"""

from enum import IntEnum, auto

import numpy as np

from broodwar.logs import SIGHTING, Side, Status, as_matrix
from broodwar.unit_types import COST, FORM, MAX_HEALTH, PRICE, ROLE, SUPPLY, TYPE_COUNT, Form, Role

HOME_TILES = 30
"""Around the first base: the main and the natural expansion."""
_MAP_TILES = 256


class _Per(IntEnum):
    """What a rule's weight is multiplied by."""

    UNIT = 0
    RESOURCES = auto()
    FRAME = auto()
    DAMAGE = auto()
    DISTANCE = auto()
    AT_HOME = auto()


_UNIT, _DAMAGED, _DISTANCE = int(_Per.UNIT), int(_Per.DAMAGE), int(_Per.DISTANCE)
_SHAPE = (len(Status), len(Side), TYPE_COUNT, 2, 2)
"""The kinds of sighting: by status, owner, type, completed and hallucination."""


def _rules() -> dict[str, tuple[np.ndarray, _Per]]:
    status, side, kind, completed, hallucination = np.ix_(*map(range, _SHAPE))
    form, role, cost = FORM[kind], ROLE[kind], COST[kind]
    done, real, dead = completed == 1, hallucination == 0, status == Status.DEAD
    in_sight = status == Status.IN_SIGHT
    # One's own unit is out of sight only if it has changed hands.
    own, enemy = (side == Side.OWN) & in_sight, (side == Side.ENEMY) & ~dead
    soldier, building = (role == Role.ARMY) & real, form == Form.BUILDING
    army = cost * (soldier & done)

    rules: dict[str, tuple[np.ndarray, _Per]] = {}

    def add(name: str, weight: np.ndarray, per: _Per = _Per.UNIT) -> None:
        rules[name] = weight, per

    for prefix, whose in (("", own), ("ObservedEnemy", enemy)):
        add(f"{prefix}GroundUnitValue", whose * PRICE[kind] * (form == Form.GROUND))
        add(f"{prefix}BuildingValue", whose * PRICE[kind] * building)
        add(f"{prefix}AirUnitValue", whose * PRICE[kind] * (form == Form.AIR))
        add(f"{prefix}Workers", whose & (role == Role.WORKER) & done & real)
        add(f"{prefix}Bases", whose & (role == Role.BASE))
        add(f"{prefix}GasBuildings", whose & (role == Role.GAS))
        add(f"{prefix}Production", whose & (role == Role.PRODUCTION))
        add(f"{prefix}TechCost", whose * cost * (role == Role.TECH))
        add(f"{prefix}DefenceCost", whose * cost * (role == Role.DEFENCE))
        add(f"{prefix}ArmyCost", whose * army)
        add(f"{prefix}AirArmyCost", whose * army * (form == Form.AIR))
        add(f"{prefix}ArmyDamage", whose & soldier & done, _Per.DAMAGE)
        add(f"{prefix}BuildingDamage", whose & building & done, _Per.DAMAGE)
        add(f"{prefix}ArmyAtHome", (whose & in_sight) * army, _Per.AT_HOME)
        add(f"_{prefix}ArmyTiles", whose * army, _Per.DISTANCE)
    for prefix, loser in (("Lost", Side.OWN), ("Killed", Side.ENEMY)):
        gone = (side == loser) & dead & done & real
        add(f"{prefix}ArmyCost", gone * army)
        add(f"{prefix}Workers", gone & (role == Role.WORKER))
        add(f"{prefix}BuildingCost", gone * cost * (building | (role == Role.SUPPLY)))
        add(f"_{prefix}Cost", gone * cost)
    add("ObservedResourceValue", ~dead, _Per.RESOURCES)
    add("ResourcesInSight", in_sight & (side == Side.NEUTRAL), _Per.RESOURCES)
    add("ObservedEnemySupply", (enemy & done) * SUPPLY[kind])
    add("ObservedEnemyArmyInSight", (enemy & in_sight) * army)
    add("ObservedEnemyBuildingsInSight", enemy & in_sight & building)
    add("_RememberedCost", enemy * cost)
    add("_HiddenCost", (enemy & ~in_sight) * cost)
    add("_HiddenSince", (enemy & ~in_sight) * cost, _Per.FRAME)
    return rules


_RULES = _rules()
TALLIES = tuple(_RULES)
"""Those with a leading underscore serve the trends, and are no features themselves."""

_WEIGHTS = np.stack([np.broadcast_to(w, _SHAPE).ravel() for w, _ in _RULES.values()], 1).astype(np.int32)
_PER = np.array([per for _, per in _RULES.values()])
_MOST_HEALTH = int(MAX_HEALTH.max())
_LIMITS = {"x": _MAP_TILES - 1, "y": _MAP_TILES - 1, "health": _MOST_HEALTH}
_HIGHEST = np.array([_LIMITS.get(name, np.iinfo(np.int32).max) for name in SIGHTING.names or ()], np.int32)

# One product turns a sighting into each factor, or into its place in a table. The kind stands in for 1.
_KIND_FIELDS = ("status", "owner", "type", "completed", "hallucination")
_TERMS = {
    _Per.UNIT: {name: int(np.prod(_SHAPE[axis + 1 :])) for axis, name in enumerate(_KIND_FIELDS)},
    _Per.RESOURCES: {"resources": 1},
    _Per.FRAME: {"frame": 1},
    _Per.DAMAGE: {"type": _MOST_HEALTH + 1, "health": 1},
    _Per.DISTANCE: {"x": _MAP_TILES, "y": 1},
    _Per.AT_HOME: {},
}
_TO_FACTORS = np.array([[_TERMS[per].get(name, 0) for per in _Per] for name in SIGHTING.names or ()], np.int32)


def _damage_table() -> np.ndarray:
    """By type and health: the cost of the missing share of health. A health of 0 is unknown, not damaged."""
    missing = np.maximum(MAX_HEALTH[:, None] - np.arange(_MOST_HEALTH + 1, dtype=np.int32), 0)
    missing[:, 0] = 0
    return np.array(missing * COST[:, None] // np.maximum(MAX_HEALTH, 1)[:, None], np.int16)


_DAMAGE = _damage_table()


class Tallies:
    """What sightings add to each sum, for a player whose first base is at `home`."""

    def __init__(self, home: tuple[int, int]) -> None:
        x, y = np.ix_(np.arange(_MAP_TILES) - home[0], np.arange(_MAP_TILES) - home[1])
        distance = np.sqrt(x * x + y * y).astype(np.int32).ravel()
        self._by_tile = np.stack((distance, distance <= HOME_TILES), 1)

    def of(self, sightings: np.ndarray) -> np.ndarray:
        """A row for each sighting, and a column for each of `TALLIES`."""
        factors = np.minimum(as_matrix(sightings), _HIGHEST).dot(_TO_FACTORS)
        kind, damage, place = factors[:, _UNIT], factors[:, _DAMAGED], factors[:, _DISTANCE:]
        amounts: np.ndarray = _WEIGHTS.take(kind, 0)
        kind.fill(1)
        damage[:] = _DAMAGE.take(damage)
        place[:] = self._by_tile.take(place[:, 0], 0)
        amounts *= factors.take(_PER, 1)
        return amounts
