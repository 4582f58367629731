"""Results that tournament hosts keep beside a replay: sc-docker's, and the tournament manager's."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from broodwar.errors import InputError
from broodwar.replay.file import Replay

MAX_RESULT_BYTES = 256 << 20
_MANAGER_DEPTH = 4
"""The manager files replays under `replays/BOT/ROUND/`, beside its `results.txt`."""
_SLOW_FRAME_LIMITS = {55: 320, 85: 320, 1000: 10, 10_000: 1}
"""By milliseconds: how many such frames lose the game."""
_Report = dict[str, Any]


class HostResult(NamedTuple):
    winner: str | None
    ruling: str | None
    """Why the host decided, if the game was not simply played to its end."""


def host_result(replay: Replay) -> HostResult | None:
    """What the host says of this replay's game, if a result file that names its players is at hand."""
    names = {player.name for player in replay.contestants}
    path = replay.path.resolve().with_name("result.json")
    try:
        if path.is_file() and (result := _sc_docker(json.loads(_text(path)), names)):
            return result
        if number := re.match(r"\d+", replay.path.name):
            for folder in path.parents[:_MANAGER_DEPTH]:
                if (path := folder / "results.txt").is_file():
                    reports = _manager_reports(path, path.stat().st_mtime_ns).get(int(number[0]), [])
                    return _merge([r for r in reports if {r["reportingBot"], r["opponentBot"]} == names])
    except InputError:
        raise
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        cause = f"is not a result file as the hosts write them ({error!r})"
        raise InputError(path, cause, "Mend it, or move it away from the replays") from error
    return None


def _text(path: Path) -> bytes:
    if path.stat().st_size > MAX_RESULT_BYTES:
        raise InputError(path, f"is over the limit of {MAX_RESULT_BYTES >> 20} MB", "Split it")
    return path.read_bytes()


def _sc_docker(result: _Report, names: set[str]) -> HostResult | None:
    bots = result.get("bots") or [result.get("winner"), result.get("loser")]
    if set(bots) != names and any(bots):
        return None
    if result.get("is_crashed"):
        return HostResult(None, "crash")
    if result.get("is_gametime_outed") or result.get("is_realtime_outed"):
        return HostResult(None, "time_limit")
    return HostResult(result["winner"], None) if result.get("winner") else None


@lru_cache(maxsize=4)
def _manager_reports(path: Path, _modified: int) -> dict[int, list[_Report]]:
    data = _text(path)
    games: dict[int, list[_Report]] = {}
    for line in data.decode(json.detect_encoding(data)).splitlines():
        if line.strip():
            report = json.loads(line)
            games.setdefault(int(report["gameID"]), []).append(report)
    return games


def _merge(reports: list[_Report]) -> HostResult | None:
    """Each player reports for itself. The frame limit overrides slow frames, and those a crash."""
    if not reports:
        return None
    reports = list({report["reportingBot"]: report for report in reports}.values())
    if any(report.get("gameTimeout") for report in reports):
        top = max(report["score"] for report in reports)
        behind = [report for report in reports if report["score"] < top]
        return HostResult(_only(_opponents(behind)), "time_limit")
    if slow := list(filter(_too_slow, reports)):
        return HostResult(_only(_opponents(slow)), "slow_frames")
    if crashed := [r for r in reports if r.get("crash") or r.get("gameEndType", "NORMAL") != "NORMAL"]:
        return HostResult(_only(_opponents(crashed)), "crash")
    winner = _only(report["reportingBot" if report["won"] else "opponentBot"] for report in reports)
    return HostResult(winner, None if winner else "conflict")


def _too_slow(report: _Report) -> bool:
    limits = ((_SLOW_FRAME_LIMITS.get(t["timeInMS"]), t["frameCount"]) for t in report.get("timers") or ())
    return any(limit is not None and count >= limit for limit, count in limits)


def _opponents(reports: list[_Report]) -> Iterator[str]:
    return (report["opponentBot"] for report in reports)


def _only(names: Iterator[str]) -> str | None:
    distinct = set(names)
    return distinct.pop() if len(distinct) == 1 else None
