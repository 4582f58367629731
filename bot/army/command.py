"""Where the army goes: to defend, to gather, to attack, or to hunt down the last building."""

from bot.army.fight import Fight
from bot.army.scouting import Scouting
from bot.army.strength import strength
from bot.map.grid import TILE
from bot.map.terrain import Terrain
from bot.strategy.openings import OPENINGS
from bot.strategy.stance import Stance
from bot.world import Unit, World
from broodwar.bwapi.layout import UnitCommand
from broodwar.unit_types import Role
from broodwar.unit_types import UnitType as T

_ALARM_PIXELS = 14 * TILE
_FULL_SUPPLY = 185
_ODDS_TO_FIGHT = {Stance.NORMAL: 1.15, Stance.PRESS: 1.0, Stance.ALL_IN: 0.6}
"""Even all-in, soldiers who arrive one by one would die for nothing."""


class Command:
    def __init__(self, world: World, terrain: Terrain, scouting: Scouting) -> None:
        self._world = world
        self._terrain = terrain
        self._scouting = scouting
        self._fight = Fight(world)
        self._attacking = False
        self._way_out = terrain.way_out(terrain.starts[-1] if terrain.starts else terrain.home)

    def act(self, stance: Stance) -> None:
        world = self._world
        soldiers = [unit for unit in world.soldiers() if unit.type != T.OBSERVER]
        self._attacking = self._should_attack(soldiers, stance)
        intruders = self._intruders()
        goal = self._objective() if self._attacking else self._rally_point()
        odds = 0.5 if world.supply >= _FULL_SUPPLY else _ODDS_TO_FIGHT[stance]
        self._fight.prepare(soldiers, odds, self._rally_point())
        needed = 2 * sum(map(strength, intruders))
        alarm = intruders[0].position if intruders else self._terrain.home
        for unit in sorted(soldiers, key=lambda unit: abs(unit.position - alarm)):
            defends = needed > 0 and (not self._attacking or abs(unit.position - alarm) < 50 * TILE)
            needed -= strength(unit) * defends
            destination = alarm if defends else goal
            if not self._fight.engage(unit, roaming=self._attacking or defends):
                world.order(unit, UnitCommand.ATTACK_MOVE, destination or self._scouting.place_to_search(unit))
        self._escort(soldiers, alarm if intruders else goal)

    def _should_attack(self, soldiers: list[Unit], stance: Stance) -> bool:
        world = self._world
        if stance is Stance.ALL_IN or world.supply >= _FULL_SUPPLY:
            return True
        own = sum(map(strength, soldiers))
        theirs = sum(strength(unit) for unit in world.enemies.values() if unit.role == Role.ARMY)
        if self._attacking:
            return own > 0.8 * theirs and bool(soldiers)
        enough = 1 if stance is Stance.PRESS else OPENINGS[world.enemy_race].attack_with
        return len(soldiers) >= enough and own > 1.2 * theirs

    def _intruders(self) -> list[Unit]:
        """Enemies in sight near the bot's bases, nearest to home first."""
        world = self._world
        posts = [unit.position for kind in (T.NEXUS, T.GATEWAY) for unit in world.all(kind)]
        near = [
            unit
            for unit in world.enemies.values()
            if unit.seen_at == world.frame
            and unit.detected
            and strength(unit) > 10
            and any(abs(unit.position - post) < _ALARM_PIXELS for post in posts)
        ]
        return sorted(near, key=lambda unit: abs(unit.position - self._terrain.home))

    def _rally_point(self) -> complex:
        """On the way out: beside the main base, and in front of the natural once that is taken."""
        way, bases = self._way_out, self._terrain.bases
        if len(self._world.all(T.NEXUS)) < 2 or len(bases) < 2:
            return way[min(6, len(way) - 1)]
        nearest = min(range(len(way)), key=lambda step: abs(way[step] - bases[1].position))
        return way[min(nearest + 4, len(way) - 1)]

    def _objective(self) -> complex | None:
        """None if the enemy's last buildings have yet to be found."""
        home, buildings = self._terrain.home, self._world.enemy_buildings()
        if buildings:
            first = min(buildings, key=lambda b: (b.flying, b.role != Role.BASE, abs(b.position - home)))
            return first.position
        return next(iter(self._scouting.unexplored_starts), None)

    def _escort(self, soldiers: list[Unit], goal: complex | None) -> None:
        """Observers stay over the front of the army. The second watches over the bases."""
        world = self._world
        hidden = [u.position for u in world.enemies.values() if not u.detected and u.seen_at == world.frame]
        for rank, observer in enumerate(world.ready(T.OBSERVER)):
            if goal is None:
                place = self._scouting.place_to_search(observer)
            elif rank == 1 or not soldiers:
                near = [spot for spot in hidden if abs(spot - self._terrain.home) < 40 * TILE]
                place = near[0] if near else self._rally_point()
            else:
                front = sorted(soldiers, key=lambda unit: abs(unit.position - (hidden or [goal])[0]))
                place = front[min(2, len(front) - 1)].position
            world.order(observer, UnitCommand.MOVE, place)
