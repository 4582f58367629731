"""Extracting many replays into a folder: choosing among copies, resuming, and accounting for every file."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from broodwar import recording
from broodwar.bwapi.client import Client
from broodwar.engine import Engine
from broodwar.errors import AdvisorError, GameConnectionError
from broodwar.game import Game
from broodwar.replay.file import Format, Kind, Replay
from broodwar.replay.result_files import HostResult, host_result
from broodwar.replay.rewrite import runnable_actions
from broodwar.replay.winner import judge
from training.extraction.simulation import Simulated, UnusableGameError, follow, simulate
from training.journal import Journal
from training.parallel import Workers

JOURNAL_NAME = "extracted.jsonl"
KEPT = "kept"
COPY = "a copy of another replay"


class Outcome(NamedTuple):
    file: Path
    status: str
    """KEPT, or why not, in words that are the same for all files of its kind."""
    detail: str = ""
    failed: bool = False
    """The file or the engine is at fault, and a later run tries again."""


@dataclass(frozen=True)
class Candidate:
    path: Path
    id: str
    fingerprint: str
    frames: int
    host: HostResult | None

    @property
    def key(self) -> str:
        """Changes if a result file turns up later, which earns the replay another try."""
        return f"{self.id} {self.host and tuple(self.host)}"


Result = tuple[Candidate, Game | Outcome]
Runner = Callable[[list[Candidate]], Iterator[Result]]


def extract(files: Iterable[Path], out: Path, source: str, runner: Runner) -> Iterator[Outcome]:
    """One outcome for every file. Each kept game is written at once, as a recording of its own."""
    journal = Journal(out / JOURNAL_NAME)
    copies: dict[str, list[Candidate]] = {}
    for file in files:
        if isinstance(found := _examine(file), Outcome):
            yield found
        else:
            copies.setdefault(found.fingerprint, []).append(found)

    def recording_of(game_id: str) -> Path:
        return out / f"{game_id}{recording.SUFFIX}"

    kept = {e["fingerprint"]: e["game"] for e in journal.entries if recording_of(e["game"]).exists()}
    refused = {e["key"]: e for e in journal.entries if e["status"] != KEPT}
    todo = []
    for fingerprint, group in copies.items():
        # The copy of the player who stayed is the longer one, and shows who left.
        best = max(group, key=lambda c: (c.id == kept.get(fingerprint), c.host is not None, c.frames, c.id))
        yield from (Outcome(other.path, COPY, best.path.name) for other in group if other is not best)
        if fingerprint in kept:
            yield Outcome(best.path, KEPT if best.id == kept[fingerprint] else COPY, kept[fingerprint])
        elif earlier := refused.get(best.key):
            yield Outcome(best.path, earlier["status"], earlier["detail"])
        else:
            todo.append(best)

    for candidate, result in runner(todo) if todo else ():
        outcome = result if isinstance(result, Outcome) else Outcome(candidate.path, KEPT, candidate.id)
        if not outcome.failed:
            names = {"game": candidate.id, "key": candidate.key, "fingerprint": candidate.fingerprint}
            journal.add({"file": candidate.path.name, "status": outcome.status, "detail": outcome.detail, **names})
        if isinstance(result, Game):
            recording.write_games(recording_of(candidate.id), [replace(result, source=source)])
        yield outcome


def _examine(file: Path) -> Candidate | Outcome:
    try:
        replay = Replay(file)
        host = host_result(replay)
        if replay.kind is not Kind.DUEL or (host and host.ruling):
            return Outcome(file, judge(replay, host).doubt or "")
        return Candidate(file, replay.id, replay.fingerprint, replay.frames, host)
    except (AdvisorError, OSError) as error:
        return Outcome(file, "unreadable", _cause(file, error), failed=True)


def _cause(file: Path, error: Exception) -> str:
    return str(error).removeprefix(f"{file}: ")


def _attempt(candidate: Candidate, run: Callable[[], Simulated]) -> Result:
    try:
        simulated = run()
    except UnusableGameError as error:
        return candidate, Outcome(candidate.path, error.kind, error.cause.removeprefix(error.kind).strip(" ()"))
    except AdvisorError as error:
        status = "the engine failed" if isinstance(error, GameConnectionError) else "unreadable"
        return candidate, Outcome(candidate.path, status, _cause(candidate.path, error), failed=True)
    doubt = simulated.verdict.doubt
    return candidate, Outcome(candidate.path, doubt) if doubt else simulated.game


def _simulate(engine: Engine, patience: float, job: tuple[Candidate, Replay]) -> Result:
    candidate, replay = job
    return _attempt(candidate, lambda: simulate(engine, replay, candidate.host, patience))


def on_openbw(engine: Engine, workers: Workers, patience: float, todo: list[Candidate]) -> Iterator[Result]:
    """A runner that starts an engine for each replay."""
    jobs = ((candidate, Replay(candidate.path)) for candidate in todo)
    return workers.map(partial(_simulate, engine, patience), jobs)


def on_running_game(attach: Callable[[], Client], todo: list[Candidate]) -> Iterator[Result]:
    """A runner that follows whichever of the replays a running game plays, until all have been seen."""
    waiting = []
    for candidate in todo:
        if Replay(candidate.path).format is Format.LEGACY:
            waiting.append(candidate)
        else:
            yield candidate, Outcome(candidate.path, "too new for StarCraft 1.16.1", failed=True)
    if not waiting:
        return
    with attach() as client:
        for match in client.matches():
            frames = int(match.data["replayFrameCount"])
            named = [c for c in waiting if (c.path.name, c.frames) == (match.map_file, frames)]
            for candidate in named[:1]:
                waiting.remove(candidate)
                replay = Replay(candidate.path)
                yield _attempt(candidate, partial(follow, match, replay, runnable_actions(replay), candidate.host))
            if not waiting:
                return
            match.leave()
    yield from ((c, Outcome(c.path, "the game closed before playing it", failed=True)) for c in waiting)
