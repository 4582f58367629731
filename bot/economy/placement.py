"""Where to put a building. A free lane is left around each one, so the bot cannot wall itself in."""

import numpy as np

from bot.map.grid import TILE, Tile, centre, corner_of, fits, size, stamp
from bot.map.terrain import Terrain
from bot.world import World
from broodwar.unit_types import UnitType as T

_POWER_TILES = (7.0, 4.2)
"""An ellipse around a pylon that lies safely within its field."""
_BASE_PIXELS = 11 * TILE


class Placement:
    def __init__(self, world: World, terrain: Terrain) -> None:
        self._world = world
        self._terrain = terrain
        self._failed: dict[Tile, int] = {}
        self._ground = terrain.buildable.copy()
        self._mining = np.zeros_like(self._ground)
        for base in terrain.bases:
            stamp(self._ground, base.position, T.NEXUS, False)
            for resource in base.resources:
                for share in (0, 0.3, 0.55):
                    spot = resource.position + share * (base.position - resource.position)
                    stamp(self._mining, spot, resource.type, True)
        for unit in world.neutrals:
            stamp(self._ground, unit.position, unit.type, False)

    def give_up_on(self, corner: Tile) -> None:
        """Avoid a place for a few minutes, since something unseen blocks it."""
        self._failed[corner] = self._world.frame + 4000

    def find(self, kind: T, planned: list[tuple[T, Tile]]) -> Tile | None:
        avoided = [corner for corner, until in self._failed.items() if until > self._world.frame]
        taken = [corner for _, corner in planned] + avoided
        if kind == T.NEXUS:
            return next((corner for corner in self._free_bases() if corner not in taken), None)
        if kind == T.ASSIMILATOR:
            return next((corner for corner in self._free_geysers() if corner not in taken), None)

        world, terrain = self._world, self._terrain
        free = self._ground.copy() if kind == T.PHOTON_CANNON else self._ground & ~self._mining
        for unit in [*world.own.values(), *world.enemies.values()]:
            if unit.is_building:
                stamp(free, unit.position, unit.type, False)
        for other, corner in planned:
            stamp(free, centre(corner, size(other)), other, False)
        sites = fits(free, size(kind), margin=1) & (terrain.from_home < 70) & ~self._mining
        for corner in avoided:
            sites[corner] = False
        corners = np.argwhere(sites)
        spots = centre((0, 0), size(kind)) + (corners[:, 0] + 1j * corners[:, 1]) * TILE
        cost = terrain.from_home[sites] / 2 + abs(spots - terrain.home) / TILE
        pylons = np.array([pylon.position for pylon in (world.all if kind == T.PYLON else world.ready)(T.PYLON)])
        offsets = (spots[:, None] - pylons) / TILE
        powered = ((offsets.real / _POWER_TILES[0]) ** 2 + (offsets.imag / _POWER_TILES[1]) ** 2 <= 1).any(1)
        if kind == T.PYLON:
            # A pylon is worth most where it powers new ground, and where gateways fit beside it.
            room = fits(terrain.buildable & ~self._mining, size(kind), margin=3)[sites]
            cost += 14 * powered + 8 * ~room
        else:
            cost[~powered] = np.inf
        if not np.isfinite(cost).any():
            return None
        x, y = corners[cost.argmin()].tolist()
        return x, y

    def _free_bases(self) -> list[Tile]:
        buildings = [*self._world.all(T.NEXUS), *self._world.enemy_buildings()]
        return [
            base.corner
            for base in self._terrain.bases
            if all(abs(building.position - base.position) > _BASE_PIXELS for building in buildings)
        ]

    def _free_geysers(self) -> list[Tile]:
        bases = [nexus.position for nexus in self._world.ready(T.NEXUS)]
        geysers = [unit.position for unit in self._world.neutrals if unit.type == T.GEYSER]
        near = [spot for spot in geysers if any(abs(spot - base) < _BASE_PIXELS for base in bases)]
        return [corner_of(spot, T.GEYSER) for spot in sorted(near, key=lambda spot: abs(spot - self._terrain.home))]
