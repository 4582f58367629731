"""One frame: the advisor beside its baselines, the client, and the service."""

import struct
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import zmq

from benchmarks.baseline import paper_predictors, time_loop
from benchmarks.inputs import CROWD_UNITS, Timing, crowded_game, spread
from broodwar.game import Game
from broodwar.logs import Status
from broodwar.playback import playback
from broodwar.recording import write_games
from predictor.advisor import Advisor


def time_advisor(game: Game, model: str = "gbt", view: str = "player") -> np.ndarray:
    update, seconds = Advisor(model, view=view).update, []
    for observation in game.observations(0, view):
        start = time.perf_counter()
        update(observation)
        seconds.append(time.perf_counter() - start)
    return np.array(seconds)


def _crowded_from(game: Game) -> int:
    return next(o.frame for o in game.observations(0, every=120) if len(o.units) >= CROWD_UNITS)


def advisor(games: list[Game]) -> Iterator[Timing]:
    smallest, largest, crowd = min(games, key=_size), max(games, key=_size), crowded_game()
    yield Timing(f"Advisor.update, the smallest game ({smallest.frames:,} frames)", spread(time_advisor(smallest)))
    baselines = paper_predictors(games)
    for label, game, start in (
        (f"the largest game's second half ({largest.frames:,})", largest, largest.frames // 2),
        (f"{CROWD_UNITS} units or more in sight", crowd, _crowded_from(crowd)),
    ):
        seconds = time_advisor(game)[start:]
        yield Timing(f"Advisor.update, {label}", spread(seconds), "target: 50 µs; 99.9% 1,000")
        yield Timing("  the observer's view", spread(time_advisor(game, view="observer")[start:]))
        yield Timing("  the KNN", spread(time_advisor(game, "knn")[start:]), "target: 1,000 µs")
        final = game.final_observation(0)
        observations = list(map(final.at, range(start, game.frames, (game.frames - start) // 1000 + 1)))
        for (library, predict), target in zip(baselines.items(), (5, 25), strict=True):
            loop = time_loop(observations, predict)
            ratio = f"{np.median(loop) / np.median(seconds):.1f} times ours; target: {target}"
            yield Timing(f"  a per-unit loop and the paper's GBT in {library}", spread(loop), ratio)


def _size(game: Game) -> int:
    return len(game.units)


def client(games: list[Game]) -> Iterator[Timing]:
    crowd = crowded_game()
    cases = (
        ("the largest game", max(games, key=_size), 0),
        (f"{CROWD_UNITS} units or more", crowd, _crowded_from(crowd)),
    )
    for label, game, start in cases:
        with tempfile.TemporaryDirectory() as folder:
            write_games(path := Path(folder, "game.parquet"), [game])
            with playback(path, 0) as connection:
                match = next(connection.matches())
                seconds = [time.perf_counter() - match.frame_arrived for _ in match.observations()]
        yield Timing(f"Shared memory to Observation, {label}", spread(seconds[start:]), "target: 50 µs")


def service(games: list[Game]) -> Iterator[Timing]:
    command = [sys.executable, "-m", "bwadvisor", "serve", "--bind", "tcp://127.0.0.1:*"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server, zmq.Context() as context:
        assert server.stderr
        with context.socket(zmq.DEALER) as socket:
            socket.connect(server.stderr.readline().split()[-1])
            cases = (("the largest game", max(games, key=_size)), ("the crowded game", crowded_game()))
            for number, (label, game) in enumerate(cases):
                seconds = []
                for request in list(_requests(game, number)):
                    start = time.perf_counter()
                    socket.send(request)
                    reply = socket.recv()
                    seconds.append(time.perf_counter() - start)
                    assert reply[16:20] == bytes(4), reply[36:]
                yield Timing(f"serve, round trip over loopback, {label}", spread(seconds), "target: 200 µs")
        server.terminate()


def _requests(game: Game, number: int) -> Iterator[bytes]:
    read = sent = 0
    for seen in game.observations(0):
        records = [(1, *seen.economy.item(-1), 0, 0)] if seen.economy.item(-1)[0] == seen.frame else []
        for frame, unit, status, owner, kind, done, _, x, y, health, resources in seen.sightings[read:].tolist():
            flags = (status != Status.DEAD) + 2 * (status != Status.HIDDEN) + 4 * done
            records.append((0, frame, unit, owner, kind, flags, 32 * x, 32 * y, health, resources))
        header = struct.pack("<4sIQiIiii", b"BWAD", 1, number, seen.frame, sent, *game.races, 2)
        yield header + np.array(records, np.int32).tobytes()
        read, sent = len(seen.sightings), sent + len(records)
