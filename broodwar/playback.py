"""Serving a recorded game over the BWAPI protocol, as one of its players saw it. Commands change nothing."""

import os
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np

from broodwar.bwapi import table, transport
from broodwar.bwapi.client import Client, connect
from broodwar.bwapi.layout import UNKNOWN_POSITION, UNKNOWN_RACE, Command, Event
from broodwar.bwapi.server import EventRow, Server, serving
from broodwar.engine import signal_when_orphaned
from broodwar.errors import GameConnectionError
from broodwar.game import Game
from broodwar.logs import Side, Status
from broodwar.observation import Observation
from broodwar.recording import read_games
from broodwar.text import SERVER_ENCODING
from broodwar.unit_types import UnitType

_HUMAN, _NEUTRAL_TYPE = 2, 7
_START_SECONDS = 60


def serve_match(server: Server, game: Game, player: int, hide_race: bool = False) -> None:
    """One whole match. BWAPI's player ids are those of `Side`."""
    _describe(server.data, game, player, hide_race)
    accessible: set[int] = set()
    unseen: list[int] = []
    read = 0
    for observation in game.observations(player):
        events: list[EventRow] = [] if observation.frame else [(Event.MATCH_START, 0, 0)]
        news, read = observation.sightings[read:], len(observation.sightings)
        # The map's resources can be read in frame 0 alone, unless they are in sight.
        for unit in set(unseen) - set(news["unit"].tolist()):
            events += _conceal(server.data["units"], unit, accessible)
        unseen = [] if observation.frame else news["unit"][news["status"] == Status.HIDDEN].tolist()
        for row in news.tolist():
            events += _show(server.data["units"], row, accessible)
        _show_player(server.data, observation)
        server.exchange([*events, (Event.MATCH_FRAME, 0, 0)])
        if any(command[0] == Command.LEAVE_GAME for command in server.commands()):
            return server.end_match(won=False)
    return server.end_match(won=game.winner == player)


def _describe(data: dict[str, np.ndarray], game: Game, player: int, hide_race: bool) -> None:
    players = data["players"]
    players.view(np.uint8)[:] = 0
    for side, index in ((Side.OWN, player), (Side.ENEMY, 1 - player)):
        players["name"][side] = game.names[index].encode(SERVER_ENCODING, "replace")[:24]
        players["race"][side] = UNKNOWN_RACE if hide_race and side is Side.ENEMY else game.races[index]
        players["type"][side] = _HUMAN
        players["isEnemy"][side, 1 - side] = True
    players["type"][Side.NEUTRAL], players["isNeutral"][Side.NEUTRAL] = _NEUTRAL_TYPE, True
    facts = {
        "playerCount": len(Side),
        "self": Side.OWN,
        "enemy": Side.ENEMY,
        "neutral": Side.NEUTRAL,
        "mapName": game.map.encode(SERVER_ENCODING, "replace")[:32],
        "mapWidth": game.map_width,
        "mapHeight": game.map_height,
        "isInGame": True,
    }
    for name, value in facts.items():
        data[name][()] = value


def _show_player(data: dict[str, np.ndarray], observation: Observation) -> None:
    data["frameCount"][()] = observation.frame
    since, minerals, gas, used, gathered_minerals, gathered_gas, total = observation.economy.item(-1)
    if since == observation.frame:
        own = data["players"][Side.OWN]
        own["minerals"], own["gas"] = minerals, gas
        own["gatheredMinerals"], own["gatheredGas"] = gathered_minerals, gathered_gas
        own["supplyUsed"][observation.setup.race], own["supplyTotal"][observation.setup.race] = used, total
        for _, is_tech, research, level in observation.research.tolist():
            own["hasResearched" if is_tech else "upgradeLevel"][research] = level


def _show(slots: np.ndarray, row: tuple[int, ...], accessible: set[int]) -> list[EventRow]:
    frame, unit, status, owner, kind, completed, hallucination, x, y, health, resources = row
    if status == Status.HIDDEN and frame:
        return _conceal(slots, unit, accessible)
    slot = slots[unit]
    slot["player"], slot["type"], slot["positionX"], slot["positionY"] = owner, kind, 32 * x + 16, 32 * y + 16
    slot["isCompleted"], slot["isHallucination"] = completed, hallucination
    slot["hitPoints"], slot["resources"] = health, resources
    slot["exists"] = status != Status.DEAD
    slot["isVisible"][Side.OWN] = slot["isDetected"] = status != Status.HIDDEN
    events: list[EventRow] = [] if unit in accessible else [(Event.UNIT_DISCOVER, unit, 0)]
    accessible.add(unit)
    if status == Status.DEAD:
        accessible.remove(unit)
        events += [(Event.UNIT_EVADE, unit, 0), (Event.UNIT_DESTROY, unit, 0)]
    return events


def _conceal(slots: np.ndarray, unit: int, accessible: set[int]) -> list[EventRow]:
    """As BWAPI does, blank the unit before the client hears that it has gone."""
    slots[unit : unit + 1].view(np.uint8)[:] = 0
    slot = slots[unit]
    slot["player"], slot["type"] = Side.NEUTRAL, UnitType.UNKNOWN
    slot["positionX"], slot["positionY"] = UNKNOWN_POSITION
    accessible.discard(unit)
    return [(Event.UNIT_EVADE, unit, 0)]


@contextmanager
def playback(recording: Path, player: int) -> Iterator[Client]:
    """A client on the first game of a recording, which another process serves."""
    command = [sys.executable, "-P", "-m", __name__, str(recording), str(player)]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as process:
        # On Windows, a virtual environment's python.exe is not the process that serves.
        pid = int((process.stdout and process.stdout.readline()) or 0)
        try:
            if not pid:
                raise GameConnectionError(recording, "the playback server did not start", "See its message above")
            with connect(pid, _START_SECONDS) as client:
                yield client
        finally:
            process.kill()
            transport.remove_names(pid)
            table.withdraw(pid)


def _main(recording: str, player: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # It ends with its client.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    signal_when_orphaned(signal.SIGTERM)
    game = next(read_games(recording))
    with serving() as server, suppress(ConnectionError):
        print(os.getpid(), flush=True)
        serve_match(server, game, int(player))


if __name__ == "__main__":
    _main(*sys.argv[1:])
