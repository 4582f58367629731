"""Positions, and grids of tiles. A position is a complex number in pixels; a grid is indexed [x, y]."""

import numpy as np

from broodwar.logs import distinct
from broodwar.unit_types import UnitType as T

TILE = 32
UNREACHABLE = 1 << 14
Tile = tuple[int, int]

_SIZES: dict[int, Tile] = {
    **dict.fromkeys((T.NEXUS, T.GATEWAY, T.STARGATE, T.COMMAND_CENTER, T.HATCHERY, T.LAIR, T.HIVE), (4, 3)),
    **dict.fromkeys((T.ASSIMILATOR, T.GEYSER, T.REFINERY, T.EXTRACTOR), (4, 2)),
    **dict.fromkeys((T.PYLON, T.PHOTON_CANNON), (2, 2)),
    T.MINERAL_FIELD: (2, 1),
}


def size(kind: int) -> Tile:
    """A building's width and height in tiles. Those of the enemy are approximate."""
    return _SIZES.get(kind, (3, 2))


def tile_at(position: complex) -> Tile:
    return int(position.real) // TILE, int(position.imag) // TILE


def centre(corner: Tile, extent: Tile = (1, 1)) -> complex:
    return complex(corner[0] + extent[0] / 2, corner[1] + extent[1] / 2) * TILE


def corner_of(position: complex, kind: int) -> Tile:
    width, height = size(kind)
    return round(position.real / TILE - width / 2), round(position.imag / TILE - height / 2)


def stamp(grid: np.ndarray, position: complex, kind: int, value: bool, margin: int = 0) -> None:
    """Set the tiles under a building, and those within `margin` of it."""
    (x, y), (width, height) = corner_of(position, kind), size(kind)
    grid[max(x - margin, 0) : x + width + margin, max(y - margin, 0) : y + height + margin] = value


def fits(free: np.ndarray, extent: Tile, margin: int = 0) -> np.ndarray:
    """The corners at which a rectangle, and a margin around it, covers only free tiles."""
    padded = np.pad(free, [(margin, side - 1 + margin) for side in extent])
    width, height = free.shape
    columns = np.logical_and.reduce([padded[x : x + width] for x in range(extent[0] + 2 * margin)])
    return np.asarray(np.logical_and.reduce([columns[:, y : y + height] for y in range(extent[1] + 2 * margin)]))


def walking_distances(walkable: np.ndarray, start: Tile) -> np.ndarray:
    """Steps from `start` to every tile, without diagonals."""
    unseen = np.pad(walkable, 1)
    stride = unseen.shape[1]
    distances = np.full(unseen.shape, UNREACHABLE, np.int16)
    frontier, steps = np.array([(start[0] + 1) * stride + start[1] + 1]), 0
    around = np.array([[1], [-1], [stride], [-stride]])
    while len(frontier):
        distances.put(frontier, steps)
        unseen.put(frontier, False)
        reached = (frontier + around).ravel()
        frontier, steps = distinct(reached[unseen.take(reached)]), steps + 1
    return distances[1:-1, 1:-1]
