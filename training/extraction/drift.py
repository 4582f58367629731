"""Noticing that a simulation has gone out of step with the game that was played. The engine never says so."""

import struct
from collections import deque

from broodwar.bwapi.layout import Event
from broodwar.bwapi.match import Match
from broodwar.replay.commands import Action, Code

GRACE_FRAMES = 120
"""A command takes effect some frames after the click, so it may name a unit that has just died."""
GHOST_LIMIT = 3
WINDOW_FRAMES = 4320
_DISCOVER, _DESTROY = int(Event.UNIT_DISCOVER), int(Event.UNIT_DESTROY)


class DriftDetector:
    """Players select only units that exist. After a drift they select ghosts: units that the engine lacks.

    Blind spot: a drift in the last minute or so, which ends before a ghost has been selected.
    """

    def __init__(self, actions: list[Action], player_ids: list[int]) -> None:
        codes = (Code.SELECT, Code.SELECT_ADD)
        self._selections = deque(a for a in actions if a.code in codes and a.player in player_ids)
        self._valid_until: dict[int, float] = {}
        self._tags: dict[int, int] = {}
        self.ghosts: dict[int, int] = {}
        """The frame in which each ghost's tag was last selected."""

    def has_drifted(self, match: Match) -> bool:
        """Call on every frame."""
        frame = match.frame
        for kind, unit, _ in match.events:
            if kind == _DISCOVER:
                self._tags[unit] = int(match.data["units"]["replayID"][unit])
                self._valid_until[self._tags[unit]] = float("inf")
            elif kind == _DESTROY:
                self._valid_until[self._tags.pop(unit, 0)] = frame + GRACE_FRAMES
        drifted = False
        while self._selections and self._selections[0].frame < frame:
            for (tag,) in struct.iter_unpack("<H", self._selections.popleft().body[1:]):
                if self._valid_until.get(tag, -1) < frame:
                    self.ghosts[tag] = frame
                    drifted = sum(frame - at < WINDOW_FRAMES for at in self.ghosts.values()) >= GHOST_LIMIT
        return drifted
