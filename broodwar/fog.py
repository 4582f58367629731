"""The fog of war: the one place where a game's changes become what a player knows."""

import numpy as np

from broodwar.logs import CHECKPOINT_FRAMES, MAX_UNITS, NEUTRAL_OWNER, SIGHTING, Log, Side, Status, as_matrix, as_rows

_FRAME, _UNIT, _STATUS, _OWNER, _TYPE, _COMPLETED, _HALLUCINATION, _X, _Y, _HEALTH, _RESOURCES = range(11)
_WIDTH = 11
_IDENTITY = slice(_OWNER, _X)
_READINGS = slice(_X, _WIDTH)
_HIDDEN, _IN_SIGHT, _NEUTRAL = int(Status.HIDDEN), int(Status.IN_SIGHT), int(Side.NEUTRAL)
_REMEMBERED = -1
"""Stands for the frame in a row that comes from memory."""


class Fog:
    """Turns changes of units into one player's sightings.

    The sightings depend only on what the player could know: not on rows that other causes added to the
    changes, nor on how the changes were cut into batches.
    """

    def __init__(self, player: int) -> None:
        self.sightings = Log(SIGHTING)
        self._player = player
        self._memory = np.zeros((MAX_UNITS, _WIDTH), np.int32)
        self._side = np.empty(3, np.int32)
        self._side[[player, 1 - player, NEUTRAL_OWNER]] = Side.OWN, Side.ENEMY, Side.NEUTRAL
        side, alive, burrowed, seen_by = np.ix_(self._side.tolist(), range(2), range(2), range(4))
        seen = (side == Side.OWN) | (seen_by >> player & 1 == 1)
        # Replays show burrowed enemies and live games mostly do not. Their deaths show in both.
        underground = (side == Side.ENEMY) & (burrowed == 1) & (alive == 1)
        self._status = np.where(alive, Status.IN_SIGHT, Status.DEAD) * (seen & ~underground)

    def look(self, changes: np.ndarray) -> None:
        """Add to `sightings` what the player learns from later changes.

        Each unit's changes are in order of time. At a checkpoint they include every unit that has
        changed in any way since the checkpoint before.
        """
        if not len(changes):
            return
        units = np.bincount(changes["unit"]).nonzero()[0]
        rows = np.empty((len(units) + len(changes), _WIDTH), np.int32)
        known, new = rows[: len(units)], rows[len(units) :]
        known[:] = self._memory.take(units, 0)
        known[:, _FRAME] = _REMEMBERED
        known[:, _UNIT] = units

        owner = changes["owner"]
        new[:] = as_matrix(changes)[:, :_WIDTH]
        new[:, _STATUS] = self._status[owner, changes["alive"], changes["burrowed"], changes["seen_by"]]
        new[:, _OWNER] = self._side.take(owner)
        own = owner == self._player
        new[:, _HALLUCINATION] *= own
        new[:, _HEALTH] *= own >= changes["cloaked"]

        # With each unit's rows together, behind its remembered one, a row's past is the row above it.
        rows = rows.take(rows[:, _UNIT].argsort(kind="stable"), 0)
        frame, status = rows[:, _FRAME], rows[:, _STATUS]
        remembered = frame == _REMEMBERED
        given = remembered | ((frame == 0) & (rows[:, _OWNER] == _NEUTRAL))
        due = frame % CHECKPOINT_FRAMES == 0
        changed = rows[1:] != rows[:-1]
        due[1:] |= changed[:, _STATUS] | changed[:, _OWNER] | changed[:, _TYPE]
        _carry(rows, _IDENTITY, given | (status != _HIDDEN))
        _carry(rows, _READINGS, given | (due & (status == _IN_SIGHT)))

        self._memory[rows[:, _UNIT]] = rows
        news = (rows[1:, _STATUS:] != rows[:-1, _STATUS:]).any(1) > remembered[1:]
        rows = rows[1:].compress(news, 0)
        self.sightings.extend(as_rows(rows.take(rows[:, _FRAME].argsort(kind="stable"), 0), SIGHTING))


def _carry(rows: np.ndarray, columns: slice, fresh: np.ndarray) -> None:
    """Give each row the columns of the last fresh row at or above it."""
    source = np.maximum.accumulate(np.arange(len(rows)) * fresh)
    rows[:, columns] = rows.take(source, 0)[:, columns]
