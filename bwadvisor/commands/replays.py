"""`info` and `extract`: the commands that take replays."""

import json
import sys
from collections import Counter
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Exit, Option

from broodwar.errors import AdvisorError
from broodwar.files import find_files
from broodwar.text import printable
from bwadvisor.commands.options import EngineProgram, GameData, Jobs, OutFolder, Pid, Replays, Scheduler
from bwadvisor.console import complain, say


def info(
    replays: Replays, as_json: Annotated[bool, Option("--json", help="One JSON object a line, with the chat.")] = False
) -> None:
    """Show what replays say without an engine: map, players, winner."""
    broken = False
    for file in find_files(replays, ".rep"):
        try:
            facts = _facts(file)
        except (AdvisorError, OSError) as error:
            complain(error)
            broken = True
        else:
            print(json.dumps(facts) if as_json else _summary(facts))
    raise Exit(broken)


def _facts(file: Path) -> dict[str, Any]:
    from broodwar.replay.file import Replay
    from broodwar.replay.result_files import host_result
    from broodwar.replay.winner import judge

    replay = Replay(file)
    replay.check_length()
    verdict = judge(replay, host_result(replay))
    names = {player.slot: player.name for player in replay.players}
    return {
        "file": str(file),
        "game": replay.id,
        "format": replay.format,
        "year": replay.year,
        "frames": replay.frames,
        "map": replay.map,
        "kind": replay.kind,
        "players": [
            {
                "name": player.name,
                "race": player.race.title_name,
                "team": player.team,
                "computer": player.computer,
                "observer": player not in replay.contestants,
            }
            for player in replay.players
        ],
        "winner": None if verdict.winner is None else replay.contestants[verdict.winner].name,
        "evidence": verdict.evidence,
        "doubt": verdict.doubt,
        "chat": [{"frame": c.frame, "name": names.get(c.slot, ""), "text": c.text} for c in replay.chat],
    }


def _summary(facts: dict[str, Any]) -> str:
    from broodwar.logs import clock

    players = (f"{p['name']} ({'observer' if p['observer'] else p['race']})" for p in facts["players"])
    reasons = filter(None, [*(facts["evidence"] if facts["winner"] else ()), facts["doubt"]])
    lines = (
        f"{facts['file']}: {facts['map']}, {clock(facts['frames'])}, {facts['kind']}, format {facts['format']}",
        f"  players: {', '.join(players)}",
        f"  winner:  {facts['winner'] or 'unknown'} ({', '.join(reasons)})",
    )
    return "\n".join(map(printable, lines))


def extract(
    replays: Replays,
    out: OutFolder,
    source: Annotated[str, Option(help="A label for these games. Scores are given for each.")] = "replays",
    engine: EngineProgram = None,
    game_data: GameData = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    patience: Annotated[float, Option(min=0.1, help="Seconds of silence that mean a hung engine.")] = 30,
    attach: Annotated[
        bool, Option(help="Follow a running game as it plays the replays, and start no engine.")
    ] = sys.platform == "win32",
    pid: Pid = None,
) -> None:
    """Turn replays into recordings, through an engine."""
    from broodwar.bwapi.client import connect
    from broodwar.engine import Engine
    from training.extraction import batch
    from training.parallel import Workers

    files = find_files(replays, ".rep")
    if attach:
        say("Waiting for a game that plays these replays.")
        runner: batch.Runner = partial(batch.on_running_game, partial(connect, pid))
    else:
        runner = partial(batch.on_openbw, Engine.locate(engine, game_data), Workers(jobs, scheduler), patience)
    counts: Counter[str] = Counter()
    failed = False
    for outcome in batch.extract(files, out, source, runner):
        counts[outcome.status] += 1
        failed |= outcome.failed
        detail = f" ({outcome.detail})" if outcome.detail else ""
        say(f"[{counts.total()}/{len(files)}] {outcome.file}: {outcome.status}{detail}")
    say(f"Kept {counts.pop(batch.KEPT, 0)} of {len(files)} replays in {out}.")
    for status, count in counts.most_common():
        say(f"{count:6}  {status}")
    raise Exit(failed)


COMMANDS = (info, extract)
