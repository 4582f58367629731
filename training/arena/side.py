"""Starting one side of a game: its folder, its engine, and its client or module."""

import fcntl
import json
import os
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from subprocess import TimeoutExpired

from broodwar.bwapi import table, transport
from broodwar.engine import Process, running
from training.arena.entrant import Kind
from training.arena.seat import REPORT_NAME, Orders, Report
from training.arena.terms import Bout, Rules

POLL_SECONDS = 0.05
_START_SECONDS = 60
_SAVING_SECONDS = 2
_REPLAY = "game.rep"


@dataclass
class Side:
    folder: Path
    engine: Process
    client: Process | None
    stalled: str | None = None

    def report(self) -> Report | None:
        path = self.folder / REPORT_NAME
        return Report(**json.loads(path.read_text())) if path.exists() else None

    @property
    def replay(self) -> Path:
        return self.folder / _REPLAY

    @property
    def over(self) -> bool:
        return self.engine.popen.poll() is not None

    def breakdown(self) -> str | None:
        """Why this side cannot finish its game, if it cannot."""
        status = self.client.popen.poll() if self.client else None
        if status == 0 and not self.report():
            with suppress(TimeoutExpired):  # A client may leave at MatchEnd, just before the replay is saved.
                self.engine.popen.wait(_SAVING_SECONDS)
        # Modules often abort as they exit. With the replay saved, that is no crash.
        if (status is None and not self.over) or self.report() or self.replay.exists():
            return self.stalled
        return (self.engine if self.over or not self.client else self.client).last_words()


def start_side(stack: ExitStack, rules: Rules, bout: Bout, index: int, root: Path) -> Side:
    entrant, folder, link = bout.entrants[index], root / ("bot", "opponent")[index], root / "lan"
    for part in ("read", "write"):
        (folder / "bwapi-data" / part).mkdir(parents=True)
    shutil.copyfile(bout.map, folder / f"map{bout.map.suffix}")
    menu = {
        "auto_menu": "LAN",
        "map": f"map{bout.map.suffix}",
        "race": bout.races[index],
        "character_name": lobby_name(bout, index),
        "save_replay": _REPLAY,
    }
    variables = {"OPENBW_LOCAL_PATH": str(link)}
    if entrant.kind is Kind.MODULE:
        (folder / "bwapi-data" / "AI").symlink_to(Path(entrant.command[0]).parent)
        variables |= {"BWAPI_CONFIG_AI__AI": entrant.command[0], "BWAPI_CONFIG_CONFIG__SHARED_MEMORY": "OFF"}
        side = Side(folder, stack.enter_context(rules.module_engine.start(folder, menu, variables)), None)
    else:
        with _only_waiting_engine():
            side = Side(folder, stack.enter_context(rules.engine.start(folder, menu, variables)), None)
            pid = side.engine.popen.pid
            if _wait_for(transport.socket_path(pid).exists, side):
                command = _seat_command(rules, bout, index, pid) if entrant.seated_by_arena else entrant.command
                client = running(command, folder, {"BWADVISOR_PID": str(pid)}, folder / "client.log")
                side.client = stack.enter_context(client)
                _wait_for(lambda: _was_taken(pid), side)
                table.withdraw(pid)
    _wait_for(link.exists, side)
    return side


@contextmanager
def _only_waiting_engine() -> Iterator[None]:
    """A program takes the first free game that it finds, so arenas take turns, by a lock on the table's folder."""
    folder = os.open("/dev/shm", os.O_RDONLY)
    try:
        fcntl.flock(folder, fcntl.LOCK_EX)
        yield
    finally:
        os.close(folder)


def _was_taken(pid: int) -> bool:
    """Any engine that exits removes the table of games, so a waiting one is listed again and again."""
    table.advertise(pid)
    return not transport.socket_path(pid).exists()


def _wait_for(condition: Callable[[], bool], side: Side) -> bool:
    deadline = time.monotonic() + _START_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            side.stalled = f"not ready after {_START_SECONDS} seconds (an AI module needs --module-engine)"
        if side.breakdown():
            return False
        time.sleep(POLL_SECONDS)
    return True


def lobby_name(bout: Bout, index: int) -> str:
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
