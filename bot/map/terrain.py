"""The map as it is at the start: where bases fit, and the ways between them."""

from dataclasses import dataclass

import numpy as np

from bot.map.grid import TILE, UNREACHABLE, Tile, centre, fits, size, stamp, tile_at, walking_distances
from bot.world import Unit, World
from broodwar.unit_types import UnitType as T

_NEXUS = size(T.NEXUS)
_CLUSTER_PIXELS = 8 * TILE
_MIN_PATCHES = 5
_MIN_MINERALS = 200
"""A smaller patch is there to block a path."""
_RESOURCE_GAP_TILES = 3
_NEIGHBOURS = [(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1)]


@dataclass(frozen=True)
class Base:
    corner: Tile
    resources: tuple[Unit, ...]

    @property
    def position(self) -> complex:
        return centre(self.corner, _NEXUS)


class Terrain:
    def __init__(self, world: World) -> None:
        data = world.match.data
        width, height = int(data["mapWidth"]), int(data["mapHeight"])
        self.buildable: np.ndarray = data["isBuildable"][:width, :height].copy()
        small = data["isWalkable"][: 4 * width, : 4 * height]
        walkable = small[1::4, 1::4] & small[2::4, 1::4] & small[1::4, 2::4] & small[2::4, 2::4]
        self.centres = np.add.outer(np.arange(width) + 0.5, 1j * (np.arange(height) + 0.5)) * TILE
        self.home = world.all(T.NEXUS)[0].position
        corners = [(x, y) for x, y in data["startLocations"][: data["startLocationCount"]].tolist()]

        self._start_corners = corners
        self._resources = [unit for unit in world.neutrals if unit.type in (T.MINERAL_FIELD, T.GEYSER)]
        for unit in self._resources:
            stamp(walkable, unit.position, unit.type, False)
        self.from_home = walking_distances(walkable, tile_at(self.home))
        self.starts = sorted((centre(corner, _NEXUS) for corner in corners), key=self.steps_to)[1:]
        """Where the enemy may have started, nearest first."""
        self.bases: list[Base] = []
        """In the order in which to take them, starting at home. `find_bases` fills it."""

    def find_bases(self) -> None:
        far_enough = self.buildable.copy()
        for unit in self._resources:
            stamp(far_enough, unit.position, unit.type, False, _RESOURCE_GAP_TILES)
        sites = np.argwhere(fits(far_enough, _NEXUS))
        bases = [_base(c, sites, self._start_corners) for c in _clusters(self._resources) if len(sites)]
        reachable = [base for base in bases if self.steps_to(base.position) < UNREACHABLE]
        self.bases = sorted(reachable, key=self._remoteness)

    def steps_to(self, position: complex) -> int:
        return int(self.from_home[tile_at(position)])

    def _remoteness(self, base: Base) -> int:
        has_gas = any(unit.type == T.GEYSER for unit in base.resources)
        return self.steps_to(base.position) + (0 if has_gas else 40)

    def way_out(self, goal: complex) -> list[complex]:
        """The walk from home to `goal`, tile by tile. Just home, if there is none."""
        distances = np.pad(self.from_home, 1, constant_values=UNREACHABLE)
        x, y = tile_at(goal)
        way = []
        while 0 < distances[x + 1, y + 1] < UNREACHABLE:
            way.append(centre((x, y)))
            x, y = min(((x + dx, y + dy) for dx, dy in _NEIGHBOURS), key=lambda t: distances[t[0] + 1, t[1] + 1])
        return [self.home, *reversed(way)]


def _clusters(resources: list[Unit]) -> list[list[Unit]]:
    clusters: list[list[Unit]] = []
    for unit in resources:
        if unit.type == T.GEYSER or unit.resources >= _MIN_MINERALS:
            near = [c for c in clusters if any(abs(unit.position - u.position) < _CLUSTER_PIXELS for u in c)]
            clusters = [cluster for cluster in clusters if not any(cluster is other for other in near)]
            clusters.append([unit, *(member for cluster in near for member in cluster)])
    return [cluster for cluster in clusters if len(cluster) >= _MIN_PATCHES]


def _base(cluster: list[Unit], sites: np.ndarray, starts: list[Tile]) -> Base:
    spots = np.array([unit.position for unit in cluster])
    for corner in starts:
        if abs(centre(corner, _NEXUS) - spots.mean()) < 10 * TILE:
            return Base(corner, tuple(cluster))
    centres = centre((0, 0), _NEXUS) + (sites[:, 0] + 1j * sites[:, 1]) * TILE
    near = np.argpartition(abs(centres - spots.mean()), min(150, len(sites) - 1))[:150]
    x, y = sites[near[abs(centres[near, None] - spots).sum(1).argmin()]].tolist()
    return Base((x, y), tuple(cluster))
