"""Sending probes to start buildings, and seeing that they do."""

from dataclasses import dataclass

from bot.economy.placement import Placement
from bot.economy.workers import Workers
from bot.map.grid import TILE, Tile, centre, corner_of, size
from bot.world import World
from broodwar.bwapi.layout import UnitCommand
from broodwar.unit_types import UnitType as T

_PLACING = (30, 31, 32)
_TRAVEL_FRAMES = 1000
_BLOCKED_FRAMES = 150


@dataclass
class Site:
    kind: T
    corner: Tile
    probe: int
    deadline: int


class Construction:
    def __init__(self, world: World, workers: Workers, placement: Placement) -> None:
        self.sites: list[Site] = []
        """Buildings that a probe is on its way to start."""
        self._world = world
        self._workers = workers
        self._placement = placement

    def start(self, kind: T) -> bool:
        """Whether a place and a probe were found."""
        corner = self._placement.find(kind, [(site.kind, site.corner) for site in self.sites])
        probe = corner and self._workers.borrow(centre(corner, size(kind)))
        if corner and probe:
            self.sites.append(Site(kind, corner, probe.id, self._world.frame + _TRAVEL_FRAMES))
        return bool(probe)

    def act(self) -> None:
        for site in self.sites.copy():
            if not self._advance(site):
                self.sites.remove(site)
                self._workers.give_back(site.probe)

    def _advance(self, site: Site) -> bool:
        world = self._world
        probe = world.own.get(site.probe)
        if any(corner_of(unit.position, site.kind) == site.corner for unit in world.all(site.kind)):
            return False
        if probe is None or world.frame > site.deadline:
            self._placement.give_up_on(site.corner)
            return False
        spot = centre(site.corner, size(site.kind))
        affordable = world.minerals >= site.kind.minerals and world.gas >= site.kind.gas
        if abs(probe.position - spot) > 4 * TILE or not affordable:
            world.order(probe, UnitCommand.MOVE, spot)
        else:
            site.deadline = min(site.deadline, world.frame + _BLOCKED_FRAMES)
            if probe.order not in _PLACING:
                world.match.order(probe.id, UnitCommand.BUILD, x=site.corner[0], y=site.corner[1], extra=site.kind)
        return True
