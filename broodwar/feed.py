"""Observations from plain records, which a bot with a BWAPI client of its own writes. See `docs/protocol.md`."""

from collections.abc import Sequence

import numpy as np

from broodwar.bwapi.layout import UNIT_SLOTS
from broodwar.change_log import ChangeLog
from broodwar.errors import InputError
from broodwar.fog import Fog
from broodwar.logs import CHANGE, ECONOMY, MAX_FRAMES, NEUTRAL_OWNER, RESEARCH, Log, as_rows
from broodwar.observation import Observation, Setup
from broodwar.unit_types import INNATE_TECHS, TYPE_COUNT, Race

RECORD_WORDS = 10
UNIT_RECORD, ECONOMY_RECORD, RESEARCH_RECORD = range(3)
_FLAG_BITS = np.arange(6)[:, None]
_MUCH = (1 << 24) - 1
_HIGHEST = np.array(
    [
        # Kind, frame, id, owner, type, flags, x, y, hit points plus shields, resources.
        (2, MAX_FRAMES, UNIT_SLOTS - 1, 2, TYPE_COUNT - 1, 63, 65_535, 65_535, _MUCH, 0xFFFF_FFFF),
        (2, MAX_FRAMES, *[_MUCH] * 6, 0, 0),
        (2, MAX_FRAMES, 1, 255, 255, *[0] * 5),
    ],
    np.uint32,
)
_OWNERS = np.array([0, 1, NEUTRAL_OWNER])
_IS_INNATE = np.isin(np.arange(256), INNATE_TECHS)
_REMEDY = "See the records in docs/protocol.md"


class Feed:
    """One player's game. Races are BWAPI's ids."""

    def __init__(self, race: int, enemy_race: int, players: int) -> None:
        self.count = 0
        """Records so far."""
        self._setup = Setup(Race.of(race), Race.of(enemy_race), players, object())
        self._changes, self._economy, self._research = ChangeLog(), Log(ECONOMY), Log(RESEARCH)
        self._fog = Fog(0)
        self._last_record = self._last_observed = -1

    def add(self, records: np.ndarray | Sequence[Sequence[int]]) -> None:
        """Take the next records, or refuse them all."""
        if not len(records):
            return
        words = np.asarray(records, np.int32)
        kinds, frames = words[:, 0], words[:, 1]
        if (words.view(np.uint32) > _HIGHEST.take(kinds, 0, mode="clip")).any():
            raise InputError("a record", "has a value out of range", _REMEDY)
        if frames[0] < max(self._last_record, self._last_observed + 1) or (frames[1:] < frames[:-1]).any():
            raise InputError("a record", "is of an earlier frame than one before it", _REMEDY)
        if not self.count and kinds[0] != ECONOMY_RECORD:
            raise InputError("the first record", "is not of the economy", _REMEDY)
        self.count += len(words)
        self._last_record = int(frames[-1])
        present = set(kinds.tolist())
        if ECONOMY_RECORD in present:
            self._economy.extend(as_rows(words[kinds == ECONOMY_RECORD, 1:8].copy(), ECONOMY))
        if RESEARCH_RECORD in present:
            levels = as_rows(words[kinds == RESEARCH_RECORD, 1:5].copy(), RESEARCH)
            self._research.extend(levels[~(_IS_INNATE[levels["id"]] & (levels["is_tech"] == 1))])
        if UNIT_RECORD in present:
            looked = len(self._changes.rows)
            self._changes.add(_changes(words[kinds == UNIT_RECORD]))
            self._fog.look(self._changes.rows[looked:])

    def observe(self, frame: int) -> Observation:
        """The observation of a frame whose records are all in."""
        if not self.count or not max(self._last_record, self._last_observed) <= frame <= MAX_FRAMES:
            raise InputError(f"frame {frame}", "has no records, or lies before one that was sent", _REMEDY)
        self._last_observed = frame
        return Observation(frame, self._setup, self._fog.sightings.rows, self._economy.rows, self._research.rows)


def _changes(words: np.ndarray) -> np.ndarray:
    rows = np.empty(len(words), CHANGE)
    _, rows["frame"], rows["unit"], side, rows["type"], flags, x, y, health, rows["resources"] = words.T
    rows["owner"] = owner = _OWNERS.take(side)
    rows["x"], rows["y"], rows["health"] = x >> 5, y >> 5, health * (owner >= 0)
    bits = flags >> _FLAG_BITS & 1
    (rows["alive"], rows["seen_by"], rows["completed"], rows["burrowed"], rows["cloaked"], rows["hallucination"]) = bits
    return rows
