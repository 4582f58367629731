"""The games that are timed, and the shape of a result."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from broodwar.files import INSTALL_FOLDER
from broodwar.game import Game
from broodwar.recording import read_games

SAMPLES = INSTALL_FOLDER / "replays"
CROWD_UNITS = 400


class Timing(NamedTuple):
    what: str
    measured: str
    beside: str = ""


def spread(seconds: "list[float] | np.ndarray") -> str:
    median, mean, tail = np.median(seconds), np.mean(seconds), np.percentile(seconds, 99.9)
    return f"median {1e6 * median:.0f} µs, mean {1e6 * mean:.0f}, 99.9% {1e6 * tail:.0f}"


def crowded_game() -> Game:
    """The sample games laid over each other, twice: real units and real rates of change, but more of them."""
    games = list(read_games(SAMPLES))
    frames, logs, next_id = min(game.frames for game in games), [], 0
    for copy, game in enumerate(games * 2):
        units = game.units[game.units["frame"] <= frames]
        units["unit"] += next_id
        # The second copy changes one frame later, so that it adds busy frames as well as units.
        later = (copy >= len(games)) & (units["frame"] % 240 != 0)
        units["frame"] += later
        logs.append(units[np.append((np.diff(units["frame"]) != 0) | (np.diff(units["unit"]) != 0), True)])
        next_id = units["unit"].max() + 1
    return replace(games[0], id="crowded", frames=frames, units=np.concatenate(logs))
