"""Probes at work: minerals, gas, and fighting off what comes into the mineral line."""

from collections import Counter

from bot.map.grid import TILE
from bot.world import Unit, World
from broodwar.bwapi.layout import UnitCommand
from broodwar.unit_types import Role
from broodwar.unit_types import UnitType as T

_BASE_PIXELS = 10 * TILE
_PER_PATCH, _PER_GEYSER = 2, 3
_GAS_SURPLUS = 300
_TO_MINERALS, _GAS_ORDERS, _MINERAL_ORDERS = 85, range(81, 85), (85, 86, 87, 90, 150, 151)
_MELEE = (T.ZERGLING, T.ZEALOT, T.MARINE, T.SCV, T.PROBE, T.DRONE)


class Workers:
    def __init__(self, world: World) -> None:
        self._world = world
        self._jobs: dict[int, int] = {}
        self._borrowed: set[int] = set()
        self.patches: dict[int, Unit] = {}

    @property
    def places(self) -> int:
        """How many probes the finished bases can employ."""
        return _PER_PATCH * len(self.patches) + _PER_GEYSER * len(self._world.all(T.ASSIMILATOR))

    def borrow(self, near: complex) -> Unit | None:
        """Take a probe off minerals until `give_back`."""
        own = self._world.own
        free = [own[probe] for probe, job in self._jobs.items() if job in self.patches and probe in own]
        probe = min(free, key=lambda p: abs(p.position - near) + 8 * TILE * bool(p.cargo), default=None)
        if probe:
            del self._jobs[probe.id]
            self._borrowed.add(probe.id)
        return probe

    def give_back(self, probe: int) -> None:
        self._borrowed.discard(probe)

    def act(self) -> None:
        world = self._world
        bases = [nexus.position for nexus in world.ready(T.NEXUS)]
        fields = (unit for unit in world.neutrals if unit.type == T.MINERAL_FIELD)
        self.patches = {u.id: u for u in fields if any(abs(u.position - base) < _BASE_PIXELS for base in bases)}
        wells = {unit.id: unit for unit in world.ready(T.ASSIMILATOR)}
        probes = [probe for probe in world.ready(T.PROBE) if probe.id not in self._borrowed]
        sites = self.patches | wells
        self._jobs = {p.id: self._jobs[p.id] for p in probes if self._jobs.get(p.id) in sites}
        self._assign(probes, wells)
        fighters = self._militia(probes, bases)
        for probe in probes:
            if probe.id in fighters:
                world.order(probe, UnitCommand.ATTACK_UNIT, fighters[probe.id])
            elif probe.id in self._jobs:
                self._work(probe, sites[self._jobs[probe.id]])

    def _assign(self, probes: list[Unit], wells: dict[int, Unit]) -> None:
        world, jobs = self._world, self._jobs
        crew = Counter(jobs.values())
        enough_gas = world.gas > _GAS_SURPLUS and world.gas > world.minerals
        wanted = 0 if len(probes) < 10 else 1 if enough_gas else _PER_GEYSER
        for well in wells.values():
            miners = [p for p in probes if jobs.get(p.id) in self.patches and not p.cargo]
            if crew[well.id] < wanted and miners:
                jobs[min(miners, key=lambda p: abs(p.position - well.position)).id] = well.id
            elif crew[well.id] > wanted:
                del jobs[next(probe for probe, job in jobs.items() if job == well.id)]
        if not self.patches:
            return
        # A third probe adds little to a patch, so it moves as soon as another has room.
        if any(crew[patch] < _PER_PATCH for patch in self.patches):
            for probe in [p for p, job in jobs.items() if job in self.patches and crew[job] > _PER_PATCH][:1]:
                crew[jobs.pop(probe)] -= 1
        for worker in probes:
            if worker.id not in jobs:
                cost = {i: abs(p.position - worker.position) for i, p in self.patches.items()}
                best = min(cost, key=lambda i: cost[i] + 200 * crew[i] + 9999 * (crew[i] // _PER_PATCH))
                jobs[worker.id] = best
                crew[best] += 1

    def _work(self, probe: Unit, site: Unit) -> None:
        on_task = probe.order in (_MINERAL_ORDERS if site.type == T.MINERAL_FIELD else _GAS_ORDERS)
        # Left alone, a probe wanders off from a patch that is taken, which wastes more than waiting.
        strayed = probe.order == _TO_MINERALS and probe.target != site.id
        if probe.cargo and probe.idle:
            self._world.order(probe, UnitCommand.RETURN_CARGO, 0j)
        elif (not on_task and probe.order not in (84, 90, 150, 151)) or strayed:
            self._world.order(probe, UnitCommand.GATHER, site, again=True)

    def _militia(self, probes: list[Unit], bases: list[complex]) -> dict[int, Unit]:
        """Healthy probes turn on light enemies that are right beside them at a base."""
        frame = self._world.frame
        raiders = [
            enemy
            for enemy in self._world.enemies.values()
            if enemy.seen_at == frame
            and enemy.type in _MELEE
            and any(abs(enemy.position - base) < _BASE_PIXELS for base in bases)
            and (enemy.role != Role.WORKER or enemy.cooldown)
        ]
        fighters = {}
        for probe in probes if raiders else ():
            raider = min(raiders, key=lambda enemy: abs(enemy.position - probe.position))
            if abs(raider.position - probe.position) < 2.5 * TILE and probe.hit_points + probe.shields > 12:
                fighters[probe.id] = raider
        return fighters
