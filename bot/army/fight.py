"""One soldier near the enemy: whether to fight or fall back, and whom to hit."""

import numpy as np

from bot.army.strength import MELEE, TILES_OF_RANGE, strength
from bot.map.grid import TILE
from bot.world import Unit, World
from broodwar.bwapi.layout import UnitCommand
from broodwar.unit_types import Role
from broodwar.unit_types import UnitType as T

_CONTACT_PIXELS = 12 * TILE
_FRIENDS_PIXELS = 9 * TILE
_FOES_PIXELS = 10 * TILE
_LAST_STAND_PIXELS = 9 * TILE
_MEMORY_FRAMES = 360
_RETREAT_FRAMES = 72
_STAYS_PUT = (T.SIEGED_TANK, T.LURKER)
_NOT_WORTH_HITTING = (T.LARVA, T.EGG, T.LURKER_EGG, T.INTERCEPTOR)
_DRAGOON_RELOAD_FRAMES = range(12, 24)
"""Of its cooldown: the shot has left, and there is time for a step."""


class Fight:
    def __init__(self, world: World) -> None:
        self._world = world
        self._retreating_until: dict[int, int] = {}
        self._engaged: set[int] = set()

    def prepare(self, soldiers: list[Unit], odds: float, refuge: complex) -> None:
        """Weigh up each soldier's surroundings. `odds` is the ratio of strength needed to start a fight."""
        world = self._world
        self._refuge = refuge
        enemies = [unit for unit in world.enemies.values() if self._may_be_there(unit)]
        self._targets = [
            u for u in enemies if u.seen_at == world.frame and u.detected and u.type not in _NOT_WORTH_HITTING
        ]
        self._target_spots = np.array([unit.position for unit in self._targets], complex)
        self._target_bonus = np.array([_urgency(unit) for unit in self._targets])
        self._target_flies = np.array([unit.flying for unit in self._targets], bool)
        threats = [unit for unit in enemies if strength(unit)]
        if not (soldiers and threats):
            return
        ours, theirs = (np.array([unit.position for unit in side]) for side in (soldiers, threats))
        gaps = abs(ours[:, None] - theirs)
        contacts = theirs[gaps.argmin(1)]
        near_us = (abs(ours[:, None] - ours) < _FRIENDS_PIXELS) | (abs(contacts[:, None] - ours) < _FRIENDS_PIXELS)
        friends = near_us @ np.array([strength(unit) for unit in soldiers])
        foes = (abs(contacts[:, None] - theirs) < _FOES_PIXELS) @ np.array([strength(unit) for unit in threats])
        bases = [nexus.position for nexus in world.ready(T.NEXUS)] + [refuge]
        cornered = abs(contacts[:, None] - np.array(bases)).min(1) < _LAST_STAND_PIXELS
        for unit, gap, own, other, stand in zip(soldiers, gaps.min(1), friends, foes, cornered, strict=True):
            # Turning back in the middle of a fight costs more than never starting it.
            needed = odds * (0.7 if unit.id in self._engaged else 1)
            if stand:
                self._retreating_until.pop(unit.id, None)
            elif gap < _CONTACT_PIXELS and own < needed * other:
                self._retreating_until[unit.id] = world.frame + _RETREAT_FRAMES
            if gap < 6 * TILE and self._retreating_until.get(unit.id, 0) <= world.frame:
                self._engaged.add(unit.id)
            else:
                self._engaged.discard(unit.id)

    def _may_be_there(self, unit: Unit) -> bool:
        lasting = unit.is_building or unit.type in _STAYS_PUT
        return not unit.moved_on and (lasting or self._world.frame - unit.seen_at < _MEMORY_FRAMES)

    def engage(self, unit: Unit, roaming: bool) -> bool:
        """Give the soldier its order, unless no enemy is near enough to matter."""
        world = self._world
        if self._retreating_until.get(unit.id, 0) > world.frame:
            world.order(unit, UnitCommand.MOVE, self._refuge)
            return True
        if not self._targets or (not roaming and abs(unit.position - self._refuge) > 10 * TILE):
            return False
        reach = TILES_OF_RANGE.get(unit.type, 1)
        tiles = abs(self._target_spots - unit.position) / TILE
        cost = np.maximum(tiles - reach, 0) * (2 if reach > 1 else 1) + tiles / 8 - self._target_bonus
        cost[(tiles > 9) | (self._target_flies & (reach < 1))] = np.inf
        best = int(cost.argmin())
        if np.isinf(cost[best]):
            return False
        target = self._targets[best]
        # Scouts and overlords lead an army astray.
        if self._target_bonus[best] < 8 and not target.is_building and tiles[best] > reach + 3:
            return False
        if unit.type == T.DRAGOON and unit.cooldown >= _DRAGOON_RELOAD_FRAMES.stop:
            return True  # A dragoon that is disturbed as it fires loses the shot.
        chaser = self._targets[int(tiles.argmin())]
        if (
            unit.type == T.DRAGOON
            and unit.cooldown in _DRAGOON_RELOAD_FRAMES
            and chaser.type in MELEE
            and tiles.min() < 3
        ):
            away = unit.position - chaser.position
            world.order(unit, UnitCommand.MOVE, unit.position + 3 * TILE * away / (abs(away) or 1))
        else:
            world.order(unit, UnitCommand.ATTACK_UNIT, target)
        return True


def _urgency(target: Unit) -> float:
    """How many tiles' walk it is worth to hit this target before a harmless building."""
    wounded = 1 - min(target.hit_points + target.shields, 200) / 200
    if target.role == Role.WORKER:
        return 6 + wounded
    if strength(target) or target.type == T.SPIDER_MINE:
        return 10 + 1.5 * wounded
    return wounded + (3 if target.role == Role.DEFENCE else 0)
