"""The one layer over BWAPI: the units as plain objects, what is remembered of the enemy, and orders."""

from collections import defaultdict
from dataclasses import dataclass

from bot.map.grid import Tile, tile_at
from broodwar.bwapi.layout import NO_UNIT, Event, UnitCommand
from broodwar.bwapi.match import Match
from broodwar.unit_types import FORM, IS_UNIT, RACE, ROLE, Form, Race, Role, UnitType

_FORMS, _ROLES, _IS_UNIT = FORM.tolist(), ROLE.tolist(), IS_UNIT.tolist()
_FIELDS = (
    *("type", "hitPoints", "shields", "isCompleted", "isDetected", "isLifted", "isPowered", "isIdle"),
    *("order", "orderTarget", "groundWeaponCooldown", "carryResourceType", "resources"),
    *("trainingQueueCount", "remainingUpgradeTime"),
)
_REPEAT_FRAMES = 96
"""An order is not given again within this time, since that would restart the unit's attack or path."""


@dataclass(slots=True, eq=False)
class Unit:
    id: int
    position: complex
    seen_at: int
    type: int
    hit_points: int
    shields: int
    completed: bool
    detected: bool
    lifted: bool
    powered: bool
    idle: bool
    order: int
    target: int
    cooldown: int
    cargo: int
    resources: int
    queued: int
    upgrade_frames_left: int
    moved_on: bool = False
    """A remembered enemy that is known to be no longer where it was seen."""

    @property
    def role(self) -> int:
        return int(_ROLES[self.type])

    @property
    def is_building(self) -> bool:
        return bool(_FORMS[self.type] == Form.BUILDING)

    @property
    def flying(self) -> bool:
        return self.lifted or _FORMS[self.type] == Form.AIR


class World:
    """Shows only what the fog allows, even where a referee on the same connection sees everything."""

    def __init__(self, match: Match) -> None:
        self.match = match
        self.frame = 0
        self.own: dict[int, Unit] = {}
        self.enemies: dict[int, Unit] = {}
        """In sight or remembered."""
        self.neutrals: list[Unit] = []
        self.enemy_race = match.reader.races[1]
        self._by_type: dict[int, list[Unit]] = {}
        self._self = match.reader.bwapi_ids[0]
        self._player = match.data["players"][self._self]
        self._orders: dict[int, tuple[tuple[int, int, Tile], int]] = {}
        self.look()

    def note_deaths(self) -> None:
        """Call on every frame: events last only for one."""
        for kind, unit, _ in self.match.events:
            if kind == Event.UNIT_DESTROY:
                self._orders.pop(unit, None)
                if self.match.data["units"]["isVisible"][unit, self._self]:
                    self.enemies.pop(unit, None)

    def look(self) -> None:
        """Read the units and the bank anew."""
        self.frame = frame = self.match.frame
        player = self._player
        self.minerals, self.gas = int(player["minerals"]), int(player["gas"])
        self.supply = int(player["supplyUsed"][Race.PROTOSS]) // 2
        self.supply_cap = int(player["supplyTotal"][Race.PROTOSS]) // 2

        ids = self.match.units
        if frame:  # In frame 0 the map's neutral units are common knowledge.
            ids = ids[self.match.data["units"]["isVisible"][ids, self._self]]
        slots = self.match.data["units"].take(ids)
        positions = (slots["positionX"] + 1j * slots["positionY"]).tolist()
        columns = (slots[field].tolist() for field in _FIELDS)
        units = map(Unit, ids.tolist(), positions, [frame] * len(ids), *columns)
        is_enemy = player["isEnemy"].tolist()
        self.own, self.neutrals, self._by_type = {}, [], defaultdict(list)
        for unit, owner in zip(units, slots["player"].tolist(), strict=True):
            self.enemies.pop(unit.id, None)
            if owner == self._self:
                self.own[unit.id] = unit
                self._by_type[unit.type].append(unit)
            elif not is_enemy[owner]:
                self.neutrals.append(unit)
            elif _IS_UNIT[unit.type]:
                self._remember(unit)
        for unit in [unit for unit in self.enemies.values() if unit.seen_at < frame and not unit.moved_on]:
            unit.moved_on = self.sees(unit.position)
            if unit.moved_on and unit.is_building:
                del self.enemies[unit.id]

    def _remember(self, unit: Unit) -> None:
        if not unit.detected:
            unit.hit_points = unit.shields = 0
        self.enemies[unit.id] = unit
        if self.enemy_race is Race.UNKNOWN:
            self.enemy_race = Race(RACE[unit.type])

    def sees(self, position: complex) -> bool:
        return bool(self.match.data["isVisible"][tile_at(position)])

    def all(self, kind: UnitType) -> list[Unit]:
        """Own units of a type, finished or not."""
        return self._by_type.get(kind, [])

    def ready(self, kind: UnitType) -> list[Unit]:
        return [unit for unit in self.all(kind) if unit.completed]

    def enemy_buildings(self) -> list[Unit]:
        return [unit for unit in self.enemies.values() if unit.is_building]

    def has_seen(self, *kinds: UnitType) -> bool:
        return any(unit.type in kinds for unit in self.enemies.values())

    def soldiers(self) -> list[Unit]:
        return [unit for unit in self.own.values() if unit.completed and unit.role == Role.ARMY]

    def upgrade_level(self, upgrade: int) -> int:
        """With the level that is under way."""
        return int(self._player["upgradeLevel"][upgrade] + self._player["isUpgrading"][upgrade])

    def order(self, unit: Unit, command: UnitCommand, goal: Unit | complex, again: bool = False) -> None:
        """Send a unit at a target or a place, unless it is busy with that order already."""
        target, place = (goal.id, 0j) if isinstance(goal, Unit) else (NO_UNIT, goal)
        wish = (command, target, tile_at(place / 2))
        last, given_at = self._orders.get(unit.id, (None, 0))
        patience = 12 if unit.idle or again else _REPEAT_FRAMES
        if wish != last or self.frame - given_at >= patience:
            self._orders[unit.id] = wish, self.frame
            self.match.order(unit.id, command, target, max(int(place.real), 0), max(int(place.imag), 0))
