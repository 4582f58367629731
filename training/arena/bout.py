"""One game between two entrants: waiting for its end, and finding out what became of it."""

import resource
import tempfile
import time
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from bot.game_log import WRITE_FOLDER
from broodwar.errors import AdvisorError
from broodwar.replay.file import Replay
from training.arena.entrant import Kind
from training.arena.side import POLL_SECONDS, Side, lobby_name, start_side
from training.arena.terms import Bout, Ending, Played, Result, Rules
from training.extraction.simulation import simulate

_CLOSING_SECONDS = 10


def play_bout(rules: Rules, bout: Bout) -> Played:
    with tempfile.TemporaryDirectory(prefix="bwadvisor-") as name:
        before = _children_cpu_seconds()
        with ExitStack() as stack:
            # Who hosts takes turns, and with it the lower slot.
            order = (0, 1) if bout.number % 2 == 0 else (1, 0)
            started = {index: start_side(stack, rules, bout, index, Path(name)) for index in order}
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


def _await_ending(sides: list[Side], bout: Bout, max_seconds: float) -> Result:
    deadline = time.monotonic() + max_seconds
    while True:
        finished = [side.replay.exists() for side in sides]
        for side, entrant in zip(sides, bout.entrants, strict=True):
            if (report := side.report()) and report.won is None:
                stopped = report.early_frame is not None and not bout.play_out
                return Result(Ending.STOPPED) if stopped else Result(Ending.TIME_OUT, detail="the frame limit")
            if cause := side.breakdown():
                return Result(Ending.CRASH, detail=f"{entrant.name}: {cause}")
        if all(side.over for side in sides):
            return Result(Ending.PLAYED)
        if any(finished):
            deadline = min(deadline, time.monotonic() + _CLOSING_SECONDS)
        if time.monotonic() > deadline:
            return Result(Ending.PLAYED) if any(finished) else Result(Ending.TIME_OUT, detail="the time limit")
        time.sleep(POLL_SECONDS)


def _read_reports(result: Result, sides: list[Side]) -> None:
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


def _settle(played: Played, rules: Rules, sides: list[Side]) -> None:
    """Keep the replay and make its recording, which also names the winner where no seat reported."""
    result, names = played.result, [lobby_name(played.bout, index) for index in (0, 1)]
    try:
        saved = [Replay(side.replay) for side in sides if side.replay.exists()]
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
