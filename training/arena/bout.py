"""One game between two entrants: two engines on a local socket, and what became of it."""

import fcntl
import json
import resource
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import asdict, dataclass, field, replace
from enum import StrEnum
from pathlib import Path

from bot.game_log import WRITE_FOLDER
from broodwar.bwapi import table, transport
from broodwar.engine import Engine, Process, running
from broodwar.errors import AdvisorError
from broodwar.game import Game
from broodwar.replay.file import Replay
from training.arena.entrant import Entrant, Kind
from training.arena.seat import REPORT_NAME, Orders, Report
from training.extraction.simulation import simulate

_START_SECONDS = 60
_CLOSING_SECONDS = 10
_POLL_SECONDS = 0.05
_REPLAY = "game.rep"


class Ending(StrEnum):
    PLAYED = "played"
    STOPPED = "stopped"
    CRASH = "crash"
    TIME_OUT = "time_out"


@dataclass(frozen=True)
class Rules:
    engine: Engine
    module_engine: Engine
    model: str = "gbt"
    profile: str = "never"
    stop_at: float | None = None
    referee_model: str = "gbt"
    max_frames: int = 86_400
    max_seconds: float = 1800
    record: bool = True
    source: str = "arena"


@dataclass(frozen=True)
class Bout:
    number: int
    entrants: tuple[Entrant, Entrant]
    races: tuple[str, str]
    map: Path
    heed_all_in: bool = True
    play_out: bool = True


@dataclass
class Result:
    """Seen from the first entrant, the bot."""

    ending: Ending
    score: float | None = None
    """1 for a win and 0 for a loss, or the estimate at which the game was stopped."""
    frames: int | None = None
    detail: str = ""
    early_frame: int | None = None
    early_p_win: float | None = None
    all_in_frame: int | None = None
    timing: dict[str, float] = field(default_factory=dict)
    cpu_seconds: float = 0
    """Of both engines and both bots, without the making of the recording."""


@dataclass
class Played:
    bout: Bout
    result: Result
    replay: bytes | None = None
    game: Game | None = None
    logs: dict[str, bytes] = field(default_factory=dict)


@dataclass
class _Side:
    folder: Path
    engine: Process
    client: Process | None

    def report(self) -> Report | None:
        path = self.folder / REPORT_NAME
        return Report(**json.loads(path.read_text())) if path.exists() else None

    @property
    def over(self) -> bool:
        return self.engine.popen.poll() is not None

    @property
    def client_died(self) -> bool:
        return bool(self.client and self.client.popen.poll())


def play_bout(rules: Rules, bout: Bout) -> Played:
    with tempfile.TemporaryDirectory(prefix="bwadvisor-") as name:
        before = _children_cpu_seconds()
        with ExitStack() as stack:
            # Who hosts takes turns, and with it the lower slot.
            order = (0, 1) if bout.number % 2 == 0 else (1, 0)
            started = {index: _start(stack, rules, bout, index, Path(name)) for index in order}
            sides = [started[0], started[1]]
            result = _await_ending(sides, bout, rules.max_seconds)
        result.cpu_seconds = round(_children_cpu_seconds() - before, 1)
        played = Played(bout, result)
        _read_reports(result, sides)
        for side, entrant in zip(sides, bout.entrants, strict=True):
            if entrant.kind is Kind.OURS:
                played.logs |= {
                    f"{side.folder.name}.jsonl": log.read_bytes() for log in (side.folder / WRITE_FOLDER).iterdir()
                }
        if result.ending is Ending.PLAYED:
            _settle(played, rules, sides)
        return played


def _children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _start(stack: ExitStack, rules: Rules, bout: Bout, index: int, root: Path) -> _Side:
    entrant, folder, link = bout.entrants[index], root / ("bot", "opponent")[index], root / "lan"
    for part in ("read", "write"):
        (folder / "bwapi-data" / part).mkdir(parents=True)
    shutil.copyfile(bout.map, folder / f"map{bout.map.suffix}")
    menu = {
        "auto_menu": "LAN",
        "map": f"map{bout.map.suffix}",
        "race": bout.races[index],
        "character_name": _lobby_name(bout, index),
        "save_replay": _REPLAY,
    }
    variables = {"OPENBW_LOCAL_PATH": str(link)}
    if entrant.kind is Kind.MODULE:
        (folder / "bwapi-data" / "AI").symlink_to(Path(entrant.command[0]).parent)
        variables |= {"BWAPI_CONFIG_AI__AI": entrant.command[0], "BWAPI_CONFIG_CONFIG__SHARED_MEMORY": "OFF"}
        side = _Side(folder, stack.enter_context(rules.module_engine.start(folder, menu, variables)), None)
    else:
        # A program takes the first free game that it finds, so only one engine may wait at a time.
        with Path(tempfile.gettempdir(), "bwadvisor-arena.lock").open("a") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            side = _Side(folder, stack.enter_context(rules.engine.start(folder, menu, variables)), None)
            pid = side.engine.popen.pid
            if _wait_for(transport.socket_path(pid).exists, side):
                command = _seat_command(rules, bout, index, pid) if entrant.seated_by_arena else entrant.command
                client = running(command, folder, {"BWADVISOR_PID": str(pid)}, folder / "client.log")
                side.client = stack.enter_context(client)
                _wait_for(lambda: _was_taken(pid), side)
                table.withdraw(pid)
    _wait_for(link.exists, side)
    return side


def _was_taken(pid: int) -> bool:
    """Any engine that exits removes the table of games, so a waiting one is listed again and again."""
    table.advertise(pid)
    return not transport.socket_path(pid).exists()


def _wait_for(condition: Callable[[], bool], side: _Side) -> bool:
    deadline = time.monotonic() + _START_SECONDS
    while not condition():
        if side.over or side.client_died or time.monotonic() > deadline:
            return False
        time.sleep(_POLL_SECONDS)
    return True


def _lobby_name(bout: Bout, index: int) -> str:
    twins = bout.entrants[0].name == bout.entrants[1].name
    return bout.entrants[index].name + "-2" * (twins and index)


def _seat_command(rules: Rules, bout: Bout, index: int, pid: int) -> tuple[str, ...]:
    referees = index == 0 or not bout.entrants[0].seated_by_arena
    orders = Orders(
        pid=pid,
        plays=bout.entrants[index].kind is Kind.OURS,
        model=rules.model,
        profile=rules.profile,
        heed_all_in=bout.heed_all_in or index == 1,
        max_frames=rules.max_frames,
        stop_at=rules.stop_at if referees else None,
        referee_model=rules.referee_model,
        play_out=bout.play_out,
    )
    return sys.executable, "-P", "-m", "training.arena.seat", json.dumps(asdict(orders))


def _await_ending(sides: list[_Side], bout: Bout, max_seconds: float) -> Result:
    deadline = time.monotonic() + max_seconds
    while True:
        finished = [(side.folder / _REPLAY).exists() for side in sides]
        for side, entrant in zip(sides, bout.entrants, strict=True):
            if (report := side.report()) and report.won is None:
                stopped = report.early_frame is not None and not bout.play_out
                return Result(Ending.STOPPED) if stopped else Result(Ending.TIME_OUT, detail="the frame limit")
            # Modules often abort as they exit. With the replay saved, that is no crash.
            if (side.over or side.client_died) and not report and not (side.folder / _REPLAY).exists():
                culprit = side.engine if side.over or not side.client else side.client
                return Result(Ending.CRASH, detail=f"{entrant.name}: {culprit.last_words()}")
        if all(side.over for side in sides):
            return Result(Ending.PLAYED)
        if any(finished):
            deadline = min(deadline, time.monotonic() + _CLOSING_SECONDS)
        if time.monotonic() > deadline:
            return Result(Ending.PLAYED) if any(finished) else Result(Ending.TIME_OUT, detail="the time limit")
        time.sleep(_POLL_SECONDS)


def _read_reports(result: Result, sides: list[_Side]) -> None:
    for index, side in reversed(list(enumerate(sides))):
        if not (report := side.report()):
            continue
        result.frames = report.frames
        result.timing = report.timing or result.timing
        result.all_in_frame = report.all_in_frame if index == 0 else None
        if report.early_p_win is not None:
            result.early_frame, result.early_p_win = report.early_frame, abs(index - report.early_p_win)
        if result.ending is Ending.PLAYED:
            result.score = float(report.won != bool(index))
    if result.ending is Ending.STOPPED:
        result.score = result.early_p_win


def _settle(played: Played, rules: Rules, sides: list[_Side]) -> None:
    """Keep the replay and make its recording, which also names the winner where no seat reported."""
    result, names = played.result, [_lobby_name(played.bout, index) for index in (0, 1)]
    try:
        saved = [Replay(side.folder / _REPLAY) for side in sides if (side.folder / _REPLAY).exists()]
        replay = max(saved, key=lambda replay: replay.frames)
        played.replay, result.frames = replay.path.read_bytes(), replay.frames
        if rules.record or result.score is None:
            game = simulate(rules.engine, replay).game
            bot_slot = game.names.index(names[0])
            if result.score is None and game.winner is not None:
                result.score = float(game.winner == bot_slot)
            winner = None if result.score is None else bot_slot if result.score else 1 - bot_slot
            first, second = (played.bout.entrants[names.index(name)].name for name in game.names)
            played.game = replace(game, source=rules.source, names=(first, second), winner=winner)
    except (AdvisorError, ValueError) as error:
        result.detail = f"no recording: {error}"
    if result.score is None:
        result.ending, result.detail = Ending.CRASH, result.detail or "the replay shows no winner"
