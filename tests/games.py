"""Small made-up games, and the bundled real ones."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from broodwar.game import Game
from broodwar.logs import CHANGE, ECONOMY, RESEARCH
from broodwar.observation import View
from broodwar.recording import read_games
from broodwar.unit_types import Race
from broodwar.unit_types import UnitType as T
from predictor.features import MATCHUPS, TRACKED
from predictor.tracker import Tracker

ROOT = Path(__file__).resolve().parent.parent
SAMPLES = ROOT / "replays"
DEMO = SAMPLES / "demo.parquet"
BOTH = 3
_STARTS = {Race.PROTOSS: (T.NEXUS, T.PROBE), Race.TERRAN: (T.COMMAND_CENTER, T.SCV), Race.ZERG: (T.HATCHERY, T.DRONE)}


@cache
def samples():
    return list(read_games(SAMPLES))


def shortened(game, frames, **changes):
    """The game as if it had ended at that frame."""
    units = game.units[game.units["frame"] <= frames]
    logs = {name: tuple(log[log["frame"] <= frames] for log in getattr(game, name)) for name in ("economy", "research")}
    return replace(game, frames=frames, units=units, **logs, **changes)


class Story:
    """A game told change by change. Each player starts with a base and four workers."""

    def __init__(self, races=(Race.PROTOSS, Race.ZERG), minerals=1500):
        self.races = races
        self._rows = []
        self._states = []
        self.patch = self.add(0, -1, T.MINERAL_FIELD, resources=minerals, seen_by=1)
        for player, race in enumerate(races):
            base, worker = _STARTS[race]
            for kind in (base, *[worker] * 4):
                self.add(0, player, kind, x=10 + 100 * player)

    def add(self, frame, owner, kind, **fields):
        unit = len(self._states)
        start = dict.fromkeys(CHANGE.names, 0) | {"unit": unit, "alive": 1, "completed": 1, "x": 60, "y": 10}
        self._states.append(start | {"health": T(kind).health if kind in list(T) else 1, "seen_by": owner + 1})
        self.change(frame, unit, owner=owner, type=kind, **fields)
        return unit

    def change(self, frame, unit, **fields):
        self._states[unit] |= {"frame": frame, **fields}
        self._rows.append(tuple(self._states[unit][name] for name in CHANGE.names))

    def game(self, frames=1000, **changes):
        economy = np.array([(0, 50, 0, 8, 50, 0, 18)], ECONOMY)
        game = Game(
            id="f" * 16,
            source="made up",
            year=None,
            map="Nowhere",
            map_width=128,
            map_height=128,
            frames=frames,
            races=self.races,
            names=("A", "B"),
            winner=0,
            result="left",
            units=np.sort(np.array(self._rows, CHANGE), order=["unit", "frame"]),
            economy=(economy, economy),
            research=(np.empty(0, RESEARCH),) * 2,
        )
        return replace(game, **changes)

    def features(self, frame, player=0, view=View.PLAYER):
        observation = self.game(frame).final_observation(player, view).at(frame)
        return named(Tracker(view).update(observation), view)


def named(row, view=View.PLAYER):
    features = dict(zip(TRACKED[view], map(int, row), strict=True))
    return features | {"Races": MATCHUPS[features["Races"]]}


def table(game, player=0, view=View.PLAYER, every=24):
    return Tracker(view).table(game.final_observation(player, view), np.arange(0, game.frames + 1, every))


def followed(observations, view=View.PLAYER, every=24):
    """Features from updating a tracker on every frame."""
    tracker = Tracker(view)
    rows = ((o.frame, tracker.update(o)) for o in observations)
    return np.array([row.copy() for frame, row in rows if frame % every == 0])
