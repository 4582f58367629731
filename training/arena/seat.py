"""A side that the arena plays itself, in a process of its own: our bot or an idle player, and the referee."""

import json
import sys
import time
from dataclasses import asdict, dataclass, field
from pathlib import Path

import numpy as np

from bot.counsel import advisor_factory
from bot.player import Bot
from broodwar.bwapi.client import connect
from broodwar.files import whole_file
from training.arena.referee import Referee

REPORT_NAME = "seat.json"
SLOW_FRAME_SECONDS = 0.042
_LATE_FRAMES = 2000


@dataclass(frozen=True)
class Orders:
    pid: int
    plays: bool
    model: str
    profile: str
    heed_all_in: bool
    max_frames: int
    stop_at: float | None
    """If set, this seat is also the referee."""
    referee_model: str
    play_out: bool


@dataclass
class Report:
    frames: int = 0
    won: bool | None = None
    """None if the seat stopped the game, at the frame limit or at the referee's word."""
    early_frame: int | None = None
    early_p_win: float | None = None
    all_in_frame: int | None = None
    timing: dict[str, float] = field(default_factory=dict)


def take_seat(orders: Orders) -> Report:
    report, seconds, cpu_clock = Report(), [], []
    make_advisor = advisor_factory(orders.model, orders.profile) if orders.plays else None
    referee = Referee(orders.referee_model, orders.stop_at) if orders.stop_at else None
    with connect(orders.pid) as client:
        cpu_clock.append(time.thread_time())
        match = next(client.matches())
        if referee:
            match.request_complete_information()
        bot = Bot(match, make_advisor, orders.heed_all_in) if make_advisor else None
        for report.frames in match.frames():
            if bot:
                bot.on_frame()
                seconds.append(time.perf_counter() - match.frame_arrived)
                cpu_clock.append(time.thread_time())
            if referee and report.early_frame is None and (p_win := referee.verdict(match)) is not None:
                report.early_frame, report.early_p_win = match.frame, p_win
                if not orders.play_out:
                    break
            if match.frame >= orders.max_frames:
                break
        report.won = match.won
        if bot:
            bot.on_end()
            report.all_in_frame = bot.counsel.first_all_in
            report.timing = {
                "late_median_ms": round(1000 * float(np.median(seconds[-_LATE_FRAMES:])), 3),
                "slowest_ms": round(1000 * max(seconds), 1),
                # On a busy machine a frame also waits for a core, which this leaves out.
                "slowest_cpu_ms": round(1000 * float(np.diff(cpu_clock).max()), 1),
                "slow_frames": sum(s > SLOW_FRAME_SECONDS for s in seconds),
            }
        with whole_file(Path(REPORT_NAME)) as scratch:
            scratch.write_text(json.dumps(asdict(report)))
        if match.won is not None:
            for _ in client.matches():  # The engine saves its replay only if it is answered to the end.
                pass
    return report


if __name__ == "__main__":
    take_seat(Orders(**json.loads(sys.argv[1])))
