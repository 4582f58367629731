"""The tracker: the only feature code, for live games and training alike."""

import numpy as np

from broodwar.errors import InputError
from broodwar.logs import CHECKPOINT_FRAMES, MAX_UNITS, Side, as_matrix, distinct, rows_until
from broodwar.observation import Observation, Setup, View
from broodwar.unit_types import RACE, ROLE, Race, Role
from predictor.features import BANK, SIDE, TRACKED, matchup
from predictor.tallies import TALLIES, Tallies
from predictor.trends import TRENDS, trends

_RUNNING = {name: column for column, name in enumerate(("Frame", *BANK, *TALLIES))}
_PUBLIC = np.array([column for column, name in enumerate(TALLIES) if name in SIDE])
_BANK = slice(0, len(BANK))
_SUMS = slice(len(BANK), len(SIDE) - len(TRENDS))
_SHARED = len(TRACKED[View.PLAYER]) - len(SIDE)
_FEW = 32
_NEVER = 1 << 62


class Tracker:
    """Follows one game for one player, and gives the columns `TRACKED[view]`.

    The result depends only on the game: not on which frames were asked for before.
    """

    def __init__(self, view: View = View.PLAYER) -> None:
        self._view = view
        self._row = np.zeros(len(TRACKED[view]), np.float32)
        self._sides = [_Knowledge(part) for part in self._row[_SHARED:].reshape(-1, len(SIDE))]
        self._setup: Setup | None = None
        self._frame = 0
        self._races = [0, 0]
        self._race_known_at = _NEVER
        self._searched = 0

    def update(self, observation: Observation) -> np.ndarray:
        """The features at the observation's frame. The array is reused by the next call."""
        frame = observation.frame
        self._admit(observation, frame, frame)
        row = self._row
        row[0] = frame
        row[1] = self._races[frame >= self._race_known_at]
        self._sides[0].update(observation)
        if observation.opponent and self._view is View.OBSERVER:
            self._sides[1].update(observation.opponent)
        return row

    def table(self, observation: Observation, frames: np.ndarray) -> np.ndarray:
        """A row of features for each of the rising `frames`, none of them after the observation's."""
        self._admit(observation, int(frames[0]), int(frames[-1]))
        races = np.where(frames >= self._race_known_at, self._races[1], self._races[0])
        views = zip(self._sides, (observation, observation.opponent), strict=False)
        sides = [side.table(seen, frames) for side, seen in views if seen]
        return np.column_stack((frames, races, *sides)).astype(np.float32)

    def _admit(self, observation: Observation, first: int, last: int) -> None:
        setup = observation.setup
        if self._setup is None:
            self._begin(observation)
        elif (setup is not self._setup and setup != self._setup) or first < self._frame:
            cause = "is not the next of this player's game"
            raise InputError(f"the observation of frame {first}", cause, "Make a new Advisor for each game and player")
        self._frame = last
        if self._race_known_at == _NEVER and len(observation.sightings) > self._searched:
            self._look_for_race(observation)

    def _begin(self, observation: Observation) -> None:
        own, enemy = observation.setup.race, observation.setup.enemy_race
        if self._view is View.OBSERVER:
            if observation.opponent is None:
                remedy = 'Ask for observations with view="observer"'
                raise InputError("the observation", "lacks the opponent's knowledge", remedy)
            enemy = observation.opponent.setup.race
        self._setup = observation.setup
        self._races = [matchup(own, enemy)] * 2
        self._race_known_at = _NEVER if enemy is Race.UNKNOWN else 0

    def _look_for_race(self, observation: Observation) -> None:
        self._race_known_at, race = first_contact(observation.sightings[self._searched :])
        self._searched = len(observation.sightings)
        self._races[1] = matchup(observation.setup.race, race)


def first_contact(sightings: np.ndarray) -> tuple[int, Race]:
    """When an enemy unit first gives its race away, and that race."""
    telling = sightings[(sightings["owner"] == Side.ENEMY) & (RACE[sightings["type"]] != Race.UNKNOWN)]
    return (int(telling["frame"][0]), Race(RACE[telling["type"][0]])) if len(telling) else (_NEVER, Race.UNKNOWN)


class _Knowledge:
    """The columns `SIDE` of one player, kept up to date in `row`."""

    def __init__(self, row: np.ndarray) -> None:
        self._row = row
        self._tallies: Tallies | None = None
        self._added = np.zeros((MAX_UNITS, len(TALLIES)), np.int32)
        self._sums = np.zeros(len(TALLIES), np.int64)
        self._history = np.empty((0, len(_RUNNING)), np.int64)
        self._next_checkpoint = 0
        self._sightings_read = 0
        self._economy_read = 0

    def update(self, observation: Observation) -> None:
        if observation.frame >= self._next_checkpoint:
            self.table(observation, np.array([observation.frame]))
            return
        if len(observation.sightings) > self._sightings_read:
            self._sums += np.add.reduce(self._differences(observation.sightings))
            self._row[_SUMS] = self._sums.take(_PUBLIC)
        if len(observation.economy) > self._economy_read:
            self._economy_read = len(observation.economy)
            self._row[_BANK] = observation.economy.item(-1)[1:]

    def table(self, observation: Observation, frames: np.ndarray) -> np.ndarray:
        last = int(frames[-1])
        checkpoints = np.arange(self._next_checkpoint, last + 1, CHECKPOINT_FRAMES)
        self._next_checkpoint += len(checkpoints) * CHECKPOINT_FRAMES
        stops = distinct(checkpoints, frames)
        economy = rows_until(observation.economy, last)
        self._economy_read = len(economy)
        bank = as_matrix(economy).take(economy["frame"].searchsorted(stops, "right") - 1, 0, mode="clip")
        sums = self._sums_at(rows_until(observation.sightings, last), stops)
        running = np.concatenate((stops[:, None], bank[:, 1:], sums), 1)
        history = self._history = np.concatenate((self._history, running[stops.searchsorted(checkpoints)]))

        asked = stops.searchsorted(frames)
        slow = trends(lambda name: history[:, _RUNNING[name]], frames // CHECKPOINT_FRAMES, observation.research)
        rows = np.concatenate((bank[asked, 1:], sums[asked].take(_PUBLIC, 1), slow), 1)
        self._row[:] = rows[-1]
        return rows

    def _sums_at(self, sightings: np.ndarray, stops: np.ndarray) -> np.ndarray:
        ends = sightings["frame"][self._sightings_read :].searchsorted(stops, "right")
        starts = np.concatenate(([0], ends[:-1]))
        busy = ends > starts
        steps = np.zeros((len(stops), len(TALLIES)), np.int64)
        if ends[-1]:
            steps[busy] = np.add.reduceat(self._differences(sightings), starts[busy], dtype=np.int64)
        sums: np.ndarray = self._sums + steps.cumsum(0)
        self._sums = sums[-1].copy()
        return sums

    def _differences(self, sightings: np.ndarray) -> np.ndarray:
        """For each unread sighting, by how much it changes each sum."""
        rows = sightings[self._sightings_read :]
        self._sightings_read = len(sightings)
        self._tallies = self._tallies or Tallies(_home(rows))
        units = rows["unit"]
        new = self._tallies.of(rows)
        old = self._added.take(units, 0)
        if len(rows) > _FEW or len(set(units.tolist())) < len(rows):  # A unit may follow itself.
            order = units.argsort(kind="stable")
            again = units[order[1:]] == units[order[:-1]]
            old[order[1:][again]] = new[order[:-1][again]]
        self._added[units] = new
        new -= old
        return new


def _home(sightings: np.ndarray) -> tuple[int, int]:
    """The tile of the player's first base."""
    bases = sightings[(sightings["owner"] == Side.OWN) & (ROLE[sightings["type"]] == Role.BASE)]
    return (int(bases["x"][0]), int(bases["y"][0])) if len(bases) else (0, 0)
