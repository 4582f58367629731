"""`play` and `arena`: the commands in which the bot plays."""

from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Exit, Option

from broodwar.files import find_files
from bwadvisor.commands.options import EngineProgram, GameData, Jobs, ModelName, OutFolder, Pid, ProfileName
from bwadvisor.console import say

_BOT = "self, idle, an AI module (.so), or a client's command line."


def play(
    model: ModelName = "gbt",
    profile: ProfileName = "tournament",
    pid: Pid = None,
    wait: Annotated[float, Option(min=0, help="Seconds to wait for a game.", show_default="for ever")] = float("inf"),
    all_in: Annotated[bool, Option(help="Act on advice to go all-in.")] = True,
) -> None:
    """Run the bot, which plays Protoss and acts on the advice."""
    from bot.main import play
    from broodwar.logs import clock

    say("Waiting for a game.")
    for match in play(model, profile, pid, wait, all_in):
        say(f"{'Won' if match.won else 'Did not win'} on {match.map_name} after {clock(match.frame)}.")


def arena(
    opponent: Annotated[str, Option(help=_BOT)],
    maps: Annotated[list[Path], Option("--map", help="A map or a folder of maps. May be repeated.")],
    out: OutFolder,
    bot: Annotated[str, Option(help=_BOT)] = "self",
    games: Annotated[int | None, Option(min=1, help="Games in all.", show_default="one on each map")] = None,
    race: Annotated[str | None, Option(help="The bot's race.", show_default="each in turn")] = None,
    opponent_race: Annotated[str | None, Option(show_default="each in turn")] = None,
    model: ModelName = "gbt",
    profile: ProfileName = "never",
    all_in: Annotated[Literal["on", "off", "coin"], Option(help="Whether our bot heeds that advice.")] = "on",
    stop_at: Annotated[
        float | None, Option(min=0.501, max=1, help="End a game once the observer's model is this sure.")
    ] = None,
    play_out: Annotated[float, Option(min=0.01, max=1, help="The share of games that check --stop-at.")] = 0.1,
    referee_model: Annotated[str, Option(help="The observer's model for --stop-at.")] = "gbt",
    max_frames: Annotated[int, Option(min=1, help="A game with our bot or idle times out here.")] = 86_400,
    max_minutes: Annotated[float, Option(min=0.01, help="Any game times out after this real time.")] = 30,
    record: Annotated[bool, Option(help="Make recordings, which takes a second simulation.")] = True,
    source: Annotated[str, Option(help="The recordings' label.")] = "bot",
    engine: EngineProgram = None,
    module_engine: Annotated[
        Path | None, Option(help="A launcher that hosts AI modules.", envvar="BWADVISOR_MODULE_ENGINE")
    ] = None,
    game_data: GameData = None,
    jobs: Jobs = None,
) -> None:
    """Play matches on OpenBW, and keep results, replays and recordings."""
    from broodwar.engine import Engine
    from predictor.model import SHIPPED, load_model

    launcher = Engine.locate(engine, game_data)

    from training.arena.entrant import Entrant
    from training.arena.series import MAP_SUFFIXES, AllIn, Series, play_series
    from training.arena.standings import standings
    from training.arena.terms import Rules
    from training.parallel import Workers

    def checked(name: str, view: str) -> str:
        if name in SHIPPED:
            return name
        load_model(name, view)
        return str(Path(name).absolute())

    rules = Rules(
        engine=launcher,
        module_engine=launcher.for_modules(module_engine),
        model=checked(model, "player"),
        profile=profile,
        stop_at=stop_at,
        referee_model=checked(referee_model, "observer"),
        max_frames=max_frames,
        max_seconds=60 * max_minutes,
        record=record,
        source=source,
    )
    files, entrants = find_files(maps, *MAP_SUFFIXES), (Entrant.parse(bot), Entrant.parse(opponent))
    series = Series(*entrants, files, games or len(files), race, opponent_race, AllIn(all_in), play_out)
    entries = []
    for entry in play_series(series, rules, out, Workers(jobs)):
        entries.append(entry)
        say(f"[{len(entries)}/{series.games}] {_line(entry)}")
    print(*standings(entries), sep="\n")
    raise Exit(all(entry["ending"] == "crash" for entry in entries))


def _line(entry: dict[str, Any]) -> str:
    from broodwar.logs import clock

    score = entry["score"]
    outcome = {None: entry["ending"], 0: "lost", 1: "won"}.get(score) or f"stopped at {score:.0%}"
    length = f" after {clock(entry['frames'])}" if entry["frames"] else ""
    return f"{entry['map']}, against {entry['opponent_race']}: {outcome}{length} {entry['detail']}".rstrip()


COMMANDS = (play, arena)
