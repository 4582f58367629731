"""Finding the enemy: a probe at the start, and the whole army for the last buildings."""

import numpy as np

from bot.economy.workers import Workers
from bot.map.grid import TILE, UNREACHABLE, tile_at
from bot.map.terrain import Terrain
from bot.world import Unit, World
from broodwar.bwapi.layout import UnitCommand
from broodwar.unit_types import UnitType as T

_SEARCH_FRAMES = 1200


class Scouting:
    def __init__(self, world: World, terrain: Terrain, workers: Workers) -> None:
        self._world = world
        self._terrain = terrain
        self._workers = workers
        self._seen_at: np.ndarray = np.full(terrain.from_home.shape, -1, np.int32)
        self._scout: int | None = None
        self._searches: dict[int, tuple[complex, int]] = {}

    @property
    def unexplored_starts(self) -> list[complex]:
        return [start for start in self._terrain.starts if self._seen_at[tile_at(start)] < 0]

    def act(self) -> None:
        world = self._world
        width, height = self._seen_at.shape
        self._seen_at[world.match.data["isVisible"][:width, :height]] = world.frame
        starts = self.unexplored_starts
        if self._scout is None and starts and world.all(T.GATEWAY):
            probe = self._workers.borrow(starts[0])
            self._scout = probe.id if probe else None
        if self._scout in world.own:
            scout = world.own[self._scout]
            if starts and not world.enemy_buildings():
                world.order(scout, UnitCommand.MOVE, min(starts, key=lambda start: abs(start - scout.position)))
            else:
                self._workers.give_back(scout.id)
                self._scout = -1

    def place_to_search(self, unit: Unit) -> complex:
        """Somewhere long unseen and near, to which no other unit is going."""
        frame, terrain = self._world.frame, self._terrain
        place, since = self._searches.get(unit.id, (unit.position, -_SEARCH_FRAMES))
        if frame - since < _SEARCH_FRAMES and not self._world.sees(place):
            return place
        every = np.s_[1::3, 1::3]
        centres = terrain.centres[every]
        worth = (frame - self._seen_at[every]) / 24 - abs(centres - unit.position) / TILE
        if not unit.flying:
            worth[(terrain.from_home[every] >= UNREACHABLE) | ~terrain.buildable[every]] = -np.inf
        place = complex(centres.flat[worth.argmax()])
        x, y = tile_at(place)
        self._seen_at[max(x - 6, 0) : x + 7, max(y - 6, 0) : y + 7] = frame
        self._searches[unit.id] = place, frame
        return place
