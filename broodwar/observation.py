"""What one player may know in one frame."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from broodwar.logs import Status, rows_until
from broodwar.unit_types import Race


class View(StrEnum):
    PLAYER = "player"
    OBSERVER = "observer"


@dataclass(frozen=True)
class Setup:
    """What a player knows as the game starts."""

    race: Race
    enemy_race: Race
    """UNKNOWN against a Random pick."""
    players: int = 2
    seat: object = None
    """Tells one player's game from another's, so that a tracker is not fed two."""


class Observation(NamedTuple):
    """One player's knowledge at `frame`.

    The three logs run from the start of the game and are shared between observations, so one costs
    nothing to make, and a reader that skips some loses nothing.
    """

    frame: int
    setup: Setup
    sightings: np.ndarray
    economy: np.ndarray
    research: np.ndarray
    opponent: "Observation | None" = None
    """The other player's knowledge. Only the observer's view has it."""

    @property
    def units(self) -> np.ndarray:
        """The units in sight, each as last read."""
        newest_first = self.sightings[::-1]
        latest = newest_first[np.unique(newest_first["unit"], return_index=True)[1]]
        return np.compress(latest["status"] == Status.IN_SIGHT, latest)

    @property
    def deaths(self) -> np.ndarray:
        """The units seen to die in this frame."""
        rows = self.sightings
        return np.compress((rows["frame"] == self.frame) & (rows["status"] == Status.DEAD), rows)

    def at(self, frame: int) -> "Observation":
        """What was known at an earlier frame."""
        logs = (rows_until(log, frame) for log in (self.sightings, self.economy, self.research))
        sightings, economy, research = logs
        opponent = self.opponent and self.opponent.at(frame)
        return Observation(int(frame), self.setup, sightings, economy, research, opponent)
