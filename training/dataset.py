"""Games as tables of features, kept on disk so that memory does not grow with their number."""

import tempfile
import zlib
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from broodwar.game import Game
from broodwar.observation import View
from broodwar.start import unusual_start
from broodwar.unit_types import Race
from predictor.features import TRACKED, matchup, mirrored
from predictor.policy import STEP_FRAMES
from predictor.tracker import Tracker, first_contact

COLUMNS = TRACKED[View.OBSERVER]
COLUMN = {name: index for index, name in enumerate(COLUMNS)}
FRAME, RACES = COLUMN["Frame"], COLUMN["Races"]
MIRROR = np.array([COLUMN[mirrored(name)] for name in COLUMNS])
MIRRORED_MATCHUP = np.array([matchup(enemy, own) for own in Race for enemy in Race])
RANDOM_SHARE = 0.15
"""Of training games, in which each player learns the enemy's race only on seeing a unit."""


@dataclass(frozen=True)
class Facts:
    """What is known of a game besides its features."""

    id: str
    source: str
    map: str
    names: tuple[str, str]
    winner: int
    frames: int
    races_known_at: tuple[int, int] = (0, 0)
    """When each player first saw an enemy unit."""
    paper_only: bool = False
    """It came from the paper's CSV files, and has zeros beyond the 28 features."""


class Tabulated(NamedTuple):
    facts: Facts
    rows: np.ndarray
    """The observer's columns as player 0 has them, at every step of the policy."""


def tabulate(game: Game) -> Tabulated | str:
    """The game's table, or why it is no example to learn from."""
    if game.winner is None:
        return "no known winner"
    observation = game.final_observation(0, View.OBSERVER)
    if oddity := unusual_start(observation):
        return oddity
    rows = Tracker(View.OBSERVER).table(observation, np.arange(0, game.frames + 1, STEP_FRAMES))
    first, second = (first_contact(seen.sightings)[0] for seen in (observation, observation.opponent or observation))
    return Tabulated(Facts(game.id, game.source, game.map, game.names, game.winner, game.frames, (first, second)), rows)


def mirror(rows: np.ndarray) -> np.ndarray:
    """The observer's rows from the other player's point of view."""
    flipped = rows.take(MIRROR, 1)
    flipped[:, RACES] = MIRRORED_MATCHUP[rows[:, RACES].astype(int)]
    return flipped


class Dataset:
    """Games in order of id, so that results do not depend on the order in which they were read."""

    def __init__(self, tables: Iterable[Tabulated | str]) -> None:
        self.left_out: Counter[str] = Counter()
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        self._places: dict[str, tuple[int, int]] = {}
        games = []
        for table in tables:
            if isinstance(table, str) or table.facts.id in self._places:
                self.left_out[table if isinstance(table, str) else "named twice"] += 1
            else:
                self._places[table.facts.id] = self._file.tell(), table.rows.nbytes
                self._file.write(table.rows.tobytes())
                games.append(table.facts)
        self.games = sorted(games, key=lambda facts: facts.id)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def sides(self, game: Facts, hide_races: bool = False) -> tuple[np.ndarray, np.ndarray]:
        """Each player's rows. A player's own view is their leading columns."""
        start, size = self._places[game.id]
        self._file.seek(start)
        rows = np.frombuffer(self._file.read(size), np.float32).reshape(-1, len(COLUMNS)).copy()
        sides = rows, mirror(rows)
        # Recordings do not show Random picks, so some games stand in for them.
        if hide_races and zlib.crc32(game.id.encode()) % 100 < 100 * RANDOM_SHARE:
            for side, known_at in zip(sides, game.races_known_at, strict=True):
                unseen = side[:, FRAME] < known_at
                side[unseen, RACES] = matchup(side[0, RACES] // len(Race), Race.UNKNOWN)
        return sides
