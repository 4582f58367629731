"""Reading a match from BWAPI's memory into logs, and from those into observations."""

import sys

import numpy as np

from broodwar.bwapi.layout import PLAYER, PLAYING_TYPES, Event, offset
from broodwar.bwapi.unit_changes import UnitChanges
from broodwar.errors import InputError
from broodwar.fog import Fog
from broodwar.logs import ECONOMY, ECONOMY_FRAMES, NEUTRAL_OWNER, RESEARCH, Log, distinct
from broodwar.observation import Observation, Setup, View
from broodwar.text import game_text
from broodwar.unit_types import INNATE_TECHS, ROLE, Race, Role

_PLAYER_WORDS = PLAYER.itemsize // 4
_UPGRADES = PLAYER["upgradeLevel"].shape[0]
_INNATE = _UPGRADES + np.array(INNATE_TECHS)
_MAYBE_OPENBW = sys.platform != "win32"
_NOBODY = 8
"""Stands for a side that has no player. It is the last id that `isVisible` covers."""


class PlayerLog:
    """One player's economy and research."""

    def __init__(self, players: np.ndarray, bwapi_id: int, race: Race) -> None:
        self.economy = Log(ECONOMY)
        self.research = Log(RESEARCH)
        words = players.view(np.int32)[bwapi_id * _PLAYER_WORDS :]
        fields = ("minerals", "gas", "supplyUsed", "gatheredMinerals", "gatheredGas", "supplyTotal")
        own_race = min(race, Race.PROTOSS)
        self._places = np.array([offset(PLAYER, f) // 4 + own_race * f.startswith("supply") for f in fields])
        self._words = words
        self._bank: list[int] = []
        self._levels = players["upgradeLevel"][bwapi_id], players["hasResearched"][bwapi_id]
        self._known_levels = np.zeros(sum(map(len, self._levels)), np.int32)

    def read(self, frame: int) -> None:
        bank = self._words.take(self._places).tolist()
        if bank != self._bank:
            self._bank = bank
            self.economy.append((frame, *bank))
        if frame % ECONOMY_FRAMES == 0:
            levels = np.concatenate(self._levels)
            levels[_INNATE] = 0
            for index in (levels != self._known_levels).nonzero()[0].tolist():
                is_tech = index >= _UPGRADES
                self.research.append((frame, is_tech, index - _UPGRADES * is_tech, levels[index]))
            self._known_levels = levels


class Reader:
    """The logs of a match. Player 0 is the client in a live game, and BWAPI's first player in a replay."""

    def __init__(self, data: dict[str, np.ndarray], events: list[list[int]]) -> None:
        players = data["players"]
        self.complete = bool(data["isReplay"])
        """Whether both players' states can be read."""
        sides = _replay_sides(data, events) if self.complete else _live_sides(data)
        player_count = sum(map(len, sides))
        first, second = ((*side, _NOBODY)[0] for side in sides)
        self.bwapi_ids = first, second
        self.names = tuple(game_text(players["name"][i]) for i in self.bwapi_ids)
        self.races = [Race.of(players["race"][i]) for i in self.bwapi_ids]
        self.players = [PlayerLog(players, i, race) for i, race in zip(self.bwapi_ids, self.races, strict=True)]
        owners = np.full(len(players) + 1, NEUTRAL_OWNER, np.int32)
        owners[first], owners[sides[1]] = 0, 1
        self.units = UnitChanges(data["units"], owners, self.bwapi_ids)
        self._setups = [Setup(self.races[p], self.races[1 - p], player_count, object()) for p in (0, 1)]
        self._fogs = Fog(0), Fog(1)
        self._looked = [0, 0]
        self._elapsed = data["elapsedTime"]
        self.read(int(data["frameCount"]), events)

    def read(self, frame: int, events: list[list[int]]) -> None:
        # Live, OpenBW shows its first frame twice, so BWAPI's count runs one ahead of the game and of its
        # replay. There, elapsedTime is the game's own frame.
        if _MAYBE_OPENBW and frame > 1 and self._elapsed.item() == frame - 1:
            frame -= 1
        self.frame = frame
        self.units.read(frame, events)
        self.players[0].read(frame)
        if self.complete:
            self.players[1].read(frame)

    def observe(self, player: int = 0, view: View = View.PLAYER) -> Observation:
        self.units.check()
        fog, log, changes = self._fogs[player], self.players[player], self.units.log.rows
        if len(changes) > self._looked[player]:
            fog.look(changes[self._looked[player] :])
            self._looked[player] = len(changes)
        opponent = self.observe(1 - player) if view is View.OBSERVER else None
        return Observation(
            self.frame, self._setups[player], fog.sightings.rows, log.economy.rows, log.research.rows, opponent
        )


def _live_sides(data: dict[str, np.ndarray]) -> tuple[list[int], list[int]]:
    """BWAPI's ids of the client and its allies, and of its enemies."""
    players, own = data["players"], int(data["self"])
    if own < 0:
        raise InputError("the match", "has no player for this client", "Join as a player, or open a replay")
    others = [i for i in range(data["playerCount"]) if i != own and players["type"][i] in PLAYING_TYPES]
    allies = [i for i in others if players["isAlly"][own, i]]
    enemies = [i for i in others if players["isEnemy"][own, i]]
    return [own, *allies], enemies


def _replay_sides(data: dict[str, np.ndarray], events: list[list[int]]) -> tuple[list[int], list[int]]:
    """BWAPI's ids of the first player and of the others. Observers have no base."""
    units = data["units"][[unit for kind, unit, _ in events if kind == Event.UNIT_DISCOVER]]
    owners = distinct(units["player"][ROLE[units["type"]] == Role.BASE]).tolist()
    playing = [i for i in owners if not data["players"]["isNeutral"][i]]
    return playing[:1], playing[1:]
