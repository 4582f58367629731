"""`demo`, `watch`, `advise` and `features`: the commands that show advice."""

import csv
import sys
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from broodwar.files import INSTALL_FOLDER
from broodwar.text import csv_text, printable
from bwadvisor.commands.options import Games, ModelName, Pid, ProfileName, ViewName, not_a_game
from bwadvisor.console import data_output, progress, say

if TYPE_CHECKING:
    from broodwar.observation import Observation

DEMO_GAME = INSTALL_FOLDER / "replays" / "demo.parquet"
Every = Annotated[int, Option(min=1, metavar="FRAMES", help="Frames between rows. 24 are about a second.")]
OutCsv = Annotated[
    Path | None, Option("--out", help="A CSV file.", show_default="standard output", callback=not_a_game)
]
Speed = Annotated[
    float | None, Option(min=0, help="Times real time; 0 is no limit.", show_default="60 on a terminal, else 0")
]


def demo(
    player: Annotated[int | None, Option(min=0, max=1, help="Whom to advise.", show_default="the loser")] = None,
    speed: Speed = None,
    model: ModelName = "gbt",
    profile: ProfileName = "tournament",
) -> None:
    """Play a real game back over the BWAPI protocol, and advise one side. Needs no StarCraft."""
    from broodwar.playback import playback
    from broodwar.recording import read_games
    from bwadvisor.display import show_live
    from predictor.advisor import Advisor

    advisor, game = Advisor(model, profile, "player"), next(read_games(DEMO_GAME))
    player = int(game.winner == 0) if player is None else player
    speed = 60 * sys.stdout.isatty() if speed is None else speed
    with playback(DEMO_GAME, player) as client:
        match = next(client.matches())
        title = f"Advising {game.label(player)} against {game.label(1 - player)} on {game.map}"
        show_live(title, map(advisor.update, _paced(match.observations(), speed)))
        print(_ending(match.frame, f"{game.label(player)} {'won' if match.won else 'lost'}"))


def _paced(observations: Iterable["Observation"], speed: float) -> Iterator["Observation"]:
    from broodwar.logs import FRAME_SECONDS

    start = time.monotonic()
    for observation in observations:
        if speed and (early := start + observation.frame * FRAME_SECONDS / speed - time.monotonic()) > 0.01:
            time.sleep(early)
        yield observation


def _ending(frame: int, outcome: str) -> str:
    from broodwar.logs import clock

    return printable(f"{clock(frame):>6}  {outcome}.")


def watch(
    player: Annotated[int, Option(min=0, max=1, help="Whom to advise in a replay.")] = 0,
    view: ViewName = None,
    model: ModelName = "gbt",
    profile: ProfileName = "tournament",
    pid: Pid = None,
    wait: Annotated[float, Option(min=0, help="Seconds to wait for a game.")] = 5,
) -> None:
    """Attach to a game or replay before it starts, and show the estimate without playing."""
    from broodwar.bwapi.client import connect
    from broodwar.bwapi.layout import USER_INPUT, Command
    from bwadvisor.display import show_live
    from predictor.advisor import Advisor
    from predictor.model import load_model

    loaded = load_model(model, view)
    with connect(pid, wait) as client:
        say("Attached. Waiting for a match to start.")
        for match in client.matches():
            match.command(Command.ENABLE_FLAG, USER_INPUT)  # Or BWAPI would ignore the person at the mouse.
            stream = map(Advisor(loaded, profile).update, match.observations(player, loaded.card.view))
            names = match.reader.names
            show_live(f"Advising {names[player]} against {names[1 - player]} on {match.map_name}", stream)
            print(_ending(match.frame, "The replay ended" if match.is_replay else "Won" if match.won else "Not won"))


def advise(
    games: Games,
    view: ViewName = None,
    model: ModelName = "gbt",
    profile: ProfileName = "tournament",
    every: Every = 240,
    out: OutCsv = None,
) -> None:
    """Give both players' win probability and advice over recorded games."""
    from broodwar.recording import read_games
    from bwadvisor.display import timeline
    from predictor.model import load_model
    from training.timeline import Timeline

    loaded, found = load_model(model, view), read_games(*games)
    readable = out is None and sys.stdout.isatty()
    with data_output(out) as stream:
        writer = csv.writer(stream, lineterminator="\n")
        if not readable:
            writer.writerow(("game", "player", "frame", "p_win", "advice"))
        for game in progress(found, "Advising") if out else found:
            course = Timeline(game, every)
            players = [course.advice(player, loaded, profile) for player in (0, 1)]
            if readable:
                outcome = "no known winner" if game.winner is None else f"won by {game.label(game.winner)}"
                title = f"{game.id} on {game.map}, {outcome}"
                print(*timeline(title, [game.label(0), game.label(1)], players), sep="\n")
                continue
            name = csv_text(game.id)
            for player, advice in enumerate(players):
                writer.writerows((name, player, a.frame, f"{a.p_win:.6f}", a.action) for a in advice)


def features(
    games: Games, view: ViewName = None, model: ModelName = "gbt", every: Every = 240, out: OutCsv = None
) -> None:
    """Give both players' features over recorded games, as CSV."""
    from broodwar.recording import read_games
    from predictor.features import MATCHUPS
    from predictor.model import load_model
    from training.timeline import Timeline, feature_names

    loaded, found = load_model(model, view), read_games(*games)
    with data_output(out) as stream:
        writer = csv.writer(stream, lineterminator="\n")
        writer.writerow(("game", "player", "frame", *feature_names(loaded.card.view)))
        for game in progress(found, "Computing features") if out else found:
            course, name = Timeline(game, every), csv_text(game.id)
            for player in (0, 1):
                columns = {key: values.tolist() for key, values in course.features(player, loaded).items()}
                columns["Races"] = [MATCHUPS[races] for races in columns["Races"]]
                writer.writerows((name, player, row[0], *row) for row in zip(*columns.values(), strict=True))


COMMANDS = (demo, watch, advise, features)
