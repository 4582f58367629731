"""A whole game with complete information, and the players' views of it."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from broodwar.errors import InputError
from broodwar.fog import Fog
from broodwar.logs import CHECKPOINT_FRAMES
from broodwar.observation import Observation, Setup, View
from broodwar.unit_types import Race


@dataclass(frozen=True, eq=False)
class Game:
    """One row of a recording. Player 0 is the one in the lower slot."""

    id: str
    source: str
    year: int | None
    map: str
    map_width: int
    map_height: int
    frames: int
    """The last frame."""
    races: tuple[Race, Race]
    names: tuple[str, str]
    winner: int | None
    result: str | None
    units: np.ndarray = field(repr=False)
    """Changes, sorted by unit and then by frame."""
    economy: tuple[np.ndarray, np.ndarray] = field(repr=False)
    research: tuple[np.ndarray, np.ndarray] = field(repr=False)

    def label(self, player: int) -> str:
        """How to call a player in front of people."""
        name = self.names[player]
        if not name or name == self.names[1 - player]:
            name = f"{name or 'Player'} {player}"
        return f"{name} ({self.races[player].title_name})"

    def final_observation(self, player: int, view: View | str = View.PLAYER) -> Observation:
        """All that a player has learnt by the last frame."""
        if player not in (0, 1):
            raise InputError(f"player {player!r}", "is not in the game", "Choose 0 or 1")
        fog = Fog(player)
        fog.look(self._changes_with_checkpoints())
        setup = Setup(self.races[player], self.races[1 - player], seat=(self.id, player))
        opponent = self.final_observation(1 - player) if View(view) is View.OBSERVER else None
        economy, research = self.economy[player], self.research[player]
        return Observation(self.frames, setup, fog.sightings.rows, economy, research, opponent)

    def observations(self, player: int = 0, view: View | str = View.PLAYER, every: int = 1) -> Iterator[Observation]:
        """The player's observations at frames 0, `every`, 2 * `every`, and so on."""
        if every < 1:
            raise InputError(f"every={every}", "is not a number of frames", "Choose 1 or more")
        return _unfold(self.final_observation(player, view), range(0, self.frames + 1, every))

    def _changes_with_checkpoints(self) -> np.ndarray:
        """The changes, with those rows said again that still hold at the next checkpoint.

        A recording leaves such a row out, but it is the checkpoint at which a player reads it.
        """
        frame, unit = self.units["frame"], self.units["unit"]
        checkpoint = frame + -frame % CHECKPOINT_FRAMES
        holds_until = np.full(len(frame), self.frames + 1)
        np.copyto(holds_until[:-1], frame[1:], where=unit[1:] == unit[:-1])
        again = (frame < checkpoint) & (checkpoint < holds_until) & (self.units["alive"] == 1)
        changes = self.units.repeat(1 + again)
        changes["frame"][np.cumsum(1 + again)[again] - 1] = checkpoint[again]
        return changes


def _unfold(final: Observation, frames: range) -> Iterator[Observation]:
    logs = final.sightings, final.economy, final.research
    ends = [log["frame"].searchsorted(frames, "right").tolist() for log in logs]
    opponents = _unfold(final.opponent, frames) if final.opponent else None
    for frame, sightings, economy, research in zip(frames, *ends, strict=True):
        opponent = next(opponents) if opponents else None
        yield Observation(frame, final.setup, logs[0][:sightings], logs[1][:economy], logs[2][:research], opponent)
