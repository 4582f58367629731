"""The rows in which a game is told: changes of units, sightings, economy and research.

Every field is an int32, so a log can also be worked on as a matrix.
"""

from enum import IntEnum

import numpy as np

FRAME_SECONDS = 0.042
FRAMES_PER_MINUTE = 60 / FRAME_SECONDS
ECONOMY_FRAMES = 24
"""A recording holds economy and research at multiples of this."""
CHECKPOINT_FRAMES = 240
"""Position, health and resources of the units in sight are read at multiples of this."""
MAX_UNITS = 16_384
"""Unit ids are below this. BWAPI itself has 10,000."""
MAX_FRAMES = 1_000_000
"""Nearly twelve hours. Tournaments stop at 86,400."""
NEUTRAL_OWNER = -1


def _row(fields: str) -> np.dtype:
    return np.dtype([(name, np.int32) for name in fields.split()])


_UNIT_FIELDS = "owner type completed hallucination x y health resources"

CHANGE = _row(f"frame unit alive {_UNIT_FIELDS} burrowed cloaked seen_by")
"""The state of a unit from a frame on. `owner` is 0, 1 or -1; `seen_by` has a bit for each player."""

SIGHTING = _row(f"frame unit status {_UNIT_FIELDS}")
"""What one player knows of a unit from a frame on. `owner` is a `Side`; `health` is 0 if unknown."""

ECONOMY = _row("frame minerals gas supply_used gathered_minerals gathered_gas supply_total")
RESEARCH = _row("frame is_tech id level")


class Side(IntEnum):
    OWN = 0
    ENEMY = 1
    NEUTRAL = 2


class Status(IntEnum):
    HIDDEN = 0
    IN_SIGHT = 1
    DEAD = 2


def as_matrix(rows: np.ndarray) -> np.ndarray:
    """The same memory as contiguous `rows`, with a column for each field."""
    return np.ndarray((len(rows), rows.itemsize // 4), np.int32, rows)


def as_rows(matrix: np.ndarray, dtype: np.dtype) -> np.ndarray:
    """The same memory as a contiguous int32 `matrix`, with named fields."""
    return np.ndarray(len(matrix), dtype, matrix)


def rows_until(rows: np.ndarray, frame: int) -> np.ndarray:
    return rows[: rows["frame"].searchsorted(frame, "right")]


def distinct(*arrays: np.ndarray) -> np.ndarray:
    """The sorted values, each once. `np.unique` is slower, and its first call spends 10 ms on an import."""
    values = np.concatenate(arrays)
    values.sort()
    return np.concatenate((values[:1], values[1:].compress(values[1:] != values[:-1])))


def clock(frame: int) -> str:
    """Game time as minutes and seconds."""
    return "{}:{:02}".format(*divmod(int(frame * FRAME_SECONDS), 60))


class Log:
    """Rows that only grow. An earlier `rows` stays as it was, so it can be handed out without a copy."""

    def __init__(self, dtype: np.dtype) -> None:
        self._store = np.empty(1024, dtype)
        self.rows = self._store[:0]

    def extend(self, rows: np.ndarray) -> None:
        # As matrices, since numpy copies named fields one by one.
        as_matrix(self._grow(len(rows)))[:] = as_matrix(rows)

    def append(self, row: tuple[int, ...]) -> None:
        self._grow(1)[0] = row

    def _grow(self, count: int) -> np.ndarray:
        start = len(self.rows)
        if start + count > len(self._store):
            self._store = np.empty(2 * (start + count), self._store.dtype)
            as_matrix(self._store)[:start] = as_matrix(self.rows)
        self.rows = self._store[: start + count]
        return self.rows[start:]
