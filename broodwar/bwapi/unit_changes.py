"""Finding the units that changed in BWAPI's memory, without a Python step for each unit."""

import numpy as np

from broodwar.bwapi.layout import UNIT, UNIT_SLOTS, Event
from broodwar.change_log import ChangeLog
from broodwar.errors import GameConnectionError
from broodwar.logs import CHANGE, CHECKPOINT_FRAMES, distinct

_DISCOVER, _EVADE = int(Event.UNIT_DISCOVER), int(Event.UNIT_EVADE)
_WORDS_PER_UNIT = UNIT.itemsize // 8
_NO_IDS = np.empty(0, np.intp)


class UnitChanges:
    """Follows which units are accessible, and compares the fields that make a change between frames."""

    def __init__(self, slots: np.ndarray, owners: np.ndarray, watchers: tuple[int, int]) -> None:
        """`owners` maps BWAPI's player ids to 0, 1 or -1. `watchers` are the ids whose sight counts."""
        self.ids = _NO_IDS
        self._words: np.ndarray
        self.log = ChangeLog()
        self._overflowed = False
        self._slots = slots
        self._owners = owners
        self._watchers = watchers
        self._accessible = np.zeros(UNIT_SLOTS, bool)

        # The fields lie in a few 64-bit words of a slot, which are gathered in one step.
        marked = np.zeros(1, UNIT)
        marked["player"] = marked["type"] = -1
        for flag in ("isBurrowed", "isCloaked", "isCompleted", "isHallucination"):
            marked[flag] = True
        marked["isVisible"][0, list(watchers)] = True
        mask = marked.view(np.int64)
        self._columns = mask.nonzero()[0]
        self._mask = mask[self._columns]
        self._memory = slots.view(np.int64)
        self._last_words = np.zeros((UNIT_SLOTS, len(self._columns)), np.int64)
        self._aim()

    def read(self, frame: int, events: list[list[int]]) -> None:
        """Add this frame's changes to the log."""
        ids = self._changed(frame, events)
        if len(ids):
            self.log.add(self._decode(frame, ids))

    def check(self) -> None:
        """BWAPI has no slot for units past its last id. A bot can play on without them, but a log would lie."""
        if self._overflowed:
            cause = f"has made more than the {UNIT_SLOTS:,} units that BWAPI can show"
            raise GameConnectionError("the match", cause, "It cannot be observed any further")

    def _changed(self, frame: int, events: list[list[int]]) -> np.ndarray:
        """Ids of the units that need a row in this frame: all of them, at a checkpoint."""
        crossed = self._follow(events) if len(events) > 1 else _NO_IDS
        words = self._memory.take(self._addresses)
        words &= self._masks
        before, self._words = self._words, words
        if frame % CHECKPOINT_FRAMES == 0:
            changed = self.ids
        elif words.tobytes() == before.tobytes():
            return crossed
        else:
            changed = self.ids.take((words != before).nonzero()[0] // len(self._columns))
        return distinct(changed, crossed)

    def _decode(self, frame: int, ids: np.ndarray) -> np.ndarray:
        slots = self._slots.take(ids)
        rows = np.empty(len(ids), CHANGE)
        rows["frame"] = frame
        rows["unit"] = ids
        rows["alive"] = slots["exists"]
        rows["owner"] = owner = self._owners.take(slots["player"])
        rows["type"] = slots["type"]
        rows["completed"] = slots["isCompleted"]
        rows["hallucination"] = slots["isHallucination"]
        rows["x"] = slots["positionX"] >> 5
        rows["y"] = slots["positionY"] >> 5
        rows["health"] = (slots["hitPoints"] + slots["shields"]) * (owner >= 0)
        rows["resources"] = slots["resources"]
        rows["burrowed"] = slots["isBurrowed"]
        rows["cloaked"] = slots["isCloaked"]
        visible = slots["isVisible"]
        rows["seen_by"] = visible[:, self._watchers[0]] + 2 * visible[:, self._watchers[1]]
        return rows

    def _follow(self, events: list[list[int]]) -> np.ndarray:
        # Slots keep stale units, even of earlier matches, so only events tell which can be read.
        crossed = set()
        for kind, unit, _ in events:
            if kind in (_DISCOVER, _EVADE):
                if unit < UNIT_SLOTS:
                    self._accessible[unit] = kind == _DISCOVER
                    crossed.add(unit)
                else:
                    self._overflowed = True
        if not crossed:
            return _NO_IDS
        self._last_words[self.ids] = self._words.reshape(-1, len(self._columns))
        self.ids = self._accessible.nonzero()[0]
        self._aim()
        return np.array(sorted(crossed))

    def _aim(self) -> None:
        self._addresses = (self.ids[:, None] * _WORDS_PER_UNIT + self._columns).ravel()
        self._masks = self._mask[None].repeat(len(self.ids), 0).ravel()
        self._words = self._last_words.take(self.ids, 0).ravel()
