"""One replay through an engine, to a labelled game or to the reason why there is none."""

from dataclasses import dataclass, replace

from broodwar.bwapi.capture import captured_game, eliminated_player, someone_is_out
from broodwar.bwapi.layout import Command
from broodwar.bwapi.match import Match
from broodwar.engine import PATIENCE_SECONDS, Engine, EngineRefusalError
from broodwar.errors import InputError
from broodwar.game import Game
from broodwar.logs import clock
from broodwar.replay.commands import Action
from broodwar.replay.file import Replay
from broodwar.replay.result_files import HostResult
from broodwar.replay.rewrite import rewrite, runnable_actions
from broodwar.replay.winner import Verdict, judge
from broodwar.start import unusual_start
from broodwar.unit_types import Race
from training.extraction.drift import DriftDetector


class UnusableGameError(InputError):
    """The replay is sound, but its game cannot be kept. Running it again would change nothing."""

    @property
    def kind(self) -> str:
        """The cause without its particulars."""
        return self.cause.split(" (")[0]


def unusable(replay: Replay, cause: str) -> UnusableGameError:
    return UnusableGameError(replay.path, cause, "Use another replay")


@dataclass(frozen=True)
class Simulated:
    game: Game
    verdict: Verdict


def simulate(
    engine: Engine, replay: Replay, host: HostResult | None = None, patience: float = PATIENCE_SECONDS
) -> Simulated:
    actions = runnable_actions(replay)
    try:
        with engine.play_replay(rewrite(replay, actions), patience) as client:
            return follow(next(client.matches()), replay, actions, host)
    except EngineRefusalError as error:
        raise unusable(replay, f"OpenBW cannot run it ({error.cause.partition('(')[2]}") from error


def follow(match: Match, replay: Replay, actions: list[Action], host: HostResult | None) -> Simulated:
    """Follow a replay that an engine is playing, until it ends or a player is out."""
    _check_start(match, replay)
    match.command(Command.SET_LOCAL_SPEED, 0)
    match.command(Command.SET_GUI, 0)
    detector = DriftDetector(actions, [player.id for player in replay.contestants])
    last_frame = 0
    for frame in match.frames():
        if frame > replay.frames or someone_is_out(match):
            break
        match.reader.units.check()
        if detector.has_drifted(match):
            raise unusable(replay, f"the simulation drifts (noticed at {clock(frame)})")
        last_frame = frame
    game = captured_game(match, last_frame, replay.id)
    verdict = judge(replay, host, eliminated_player(game))
    by_bots = replay.saved_by_openbw or host is not None
    first, second = (player.name if by_bots else "" for player in replay.contestants)
    labelled = replace(
        game,
        year=replay.year,
        map=replay.map,
        names=(first, second),
        winner=None if verdict.doubt else verdict.winner,
        result=next((kind for kind in verdict.evidence if kind != "result_file" and not verdict.doubt), None),
    )
    return Simulated(labelled, verdict)


def _check_start(match: Match, replay: Replay) -> None:
    for player in (0, 1):
        if cause := unusual_start(match.reader.observe(player)):
            raise unusable(replay, cause)
    listed = [player.race for player in replay.contestants]
    if len(listed) != 2 or any(a not in (b, Race.UNKNOWN) for a, b in zip(listed, match.reader.races, strict=True)):
        raise unusable(replay, "the engine shows other players than the header")
