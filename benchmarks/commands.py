"""Whole commands, from start to exit, with their peak memory."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from benchmarks.inputs import SAMPLES, Timing
from broodwar.engine import Engine
from broodwar.files import find_files
from broodwar.recording import find_shards, read_games, write_games
from broodwar.replay.file import Kind, Replay
from broodwar.replay.rewrite import rewrite, runnable_actions
from training.extraction.simulation import UnusableGameError, simulate
from training.parallel import Workers
from training.selection import build_dataset

_FIRST_ADVICE = """
from broodwar.feed import Feed
from bwadvisor import Advisor, connect
feed = Feed(2, 0, 2)
feed.add([(1, 0, 50, 0, 8, 50, 0, 18, 0, 0), (0, 0, 0, 0, 154, 7, 320, 320, 1500, 0)])
Advisor().update(feed.observe(0))
"""
# A child's peak memory starts from its parent's, so a small process starts the command and measures it.
_MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""


class Run(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:.0f} MB"


def _python(*arguments: object, repeats: int = 1) -> Run:
    command = [sys.executable, "-c", _MEASURE, sys.executable, *map(str, arguments)]
    runs = sorted(Run(*map(float, subprocess.check_output(command).split())) for _ in range(repeats))
    return runs[repeats // 2]


def _run(*arguments: object, repeats: int = 1) -> Run:
    return _python("-m", "bwadvisor", *arguments, repeats=repeats)


def start_up() -> Iterator[Timing]:
    yield Timing("--help", str(_run("--help", repeats=5)), "target: 0.3 s")
    yield Timing("Import to first advice", str(_python("-c", _FIRST_ADVICE, repeats=5)), "target: 1 s, 100 MB")
    yield Timing("demo", str(_run("demo")))
    yield Timing("advise, one game", str(_run("advise", SAMPLES / "demo.parquet", repeats=3)))
    yield Timing("report, one game", str(_run("report", SAMPLES / "demo.parquet", "--out", os.devnull)))
    yield Timing("evaluate, three games", str(_run("evaluate", SAMPLES)))


def recordings(paths: list[Path]) -> Iterator[Timing]:
    count = sum(shard.games for shard in find_shards(paths))
    for command, target in (("advise", "target: 20"), ("features", "")):
        run = _run(command, *paths)
        yield Timing(
            f"{command}, {count} games on one core", f"{count / run.seconds:.1f} games a second; {run}", target
        )
    start = time.perf_counter()
    with build_dataset(paths, Workers(), lambda game: None, lambda games, *_: games):
        yield Timing(f"The training table of {count} games", f"{time.perf_counter() - start:.1f} s", "target: 60 s")


def training(paths: list[Path]) -> Iterator[Timing]:
    yield Timing("train", str(_run("train", *paths, "--out", os.devnull)), "target: 300 s, 2,000 MB")


def growth(paths: list[Path]) -> Iterator[Timing]:
    with tempfile.TemporaryDirectory() as folder:
        for copy in range(10):
            games = (replace(game, id=f"{game.id[:15]}{copy}") for game in read_games(*paths))
            write_games(Path(folder, f"{copy}.parquet"), games)
        yield Timing("train, ten times the games", str(_run("train", folder, "--out", os.devnull)))


def study(paths: list[Path]) -> Iterator[Timing]:
    yield Timing("study", str(_run("study", *paths)))


def replays(paths: list[Path]) -> Iterator[Timing]:
    files = find_files(paths, ".rep")
    run, one = _run("info", *paths, "--json", repeats=3), _run("info", files[0], repeats=3)
    rate = f"{(len(files) - 1) / (run.seconds - one.seconds):.0f} a second after start-up; {run}"
    yield Timing(f"info, {len(files)} replays with winner and chat", rate, "target: 200")
    if not os.environ.get("BWADVISOR_ENGINE"):
        return
    engine, frames, ours, idle = Engine.locate(), 0, 0.0, 0.0
    for replay in [r for r in map(Replay, files) if r.kind is Kind.DUEL and r.frames < 20_000][:4]:
        start = time.perf_counter()
        try:
            game = simulate(engine, replay).game
        except UnusableGameError:
            continue
        write_games(os.devnull, [game])
        ours, frames = ours + time.perf_counter() - start, frames + game.frames
        content, start = rewrite(replay, runnable_actions(replay)), time.perf_counter()
        with engine.play_replay(content) as client:
            for _ in range(game.frames):
                client.exchange()
        idle += time.perf_counter() - start
    beside = f"{idle / ours:.0%} of a client that does nothing; target: 80%"
    yield Timing("extract, one engine", f"{frames / ours:,.0f} frames a second", beside)
