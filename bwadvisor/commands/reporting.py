"""`report`: one game as a page."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from broodwar.errors import InputError
from bwadvisor.commands.options import EngineProgram, GameData, ModelName, ProfileName, not_a_game
from bwadvisor.console import data_output, say

if TYPE_CHECKING:
    from broodwar.game import Game


def report(
    game: Annotated[Path, Argument(metavar="GAME", help="A recording, a .rep file, or a log of the bot's.")],
    out: Annotated[Path, Option(help="The .html file to write.", callback=not_a_game)],
    game_id: Annotated[str, Option("--id", help="The start of a game's id.", show_default="the first game")] = "",
    model: ModelName = "gbt",
    observer_model: Annotated[str, Option(help="gbt, knn, or an .onnx file of the observer view.")] = "gbt",
    profile: ProfileName = "tournament",
    engine: EngineProgram = None,
    game_data: GameData = None,
) -> None:
    """Write one game's page: estimates, advice, turning points, and what each player believed."""
    from bot.game_log import SUFFIX
    from predictor.model import load_model
    from training.pages.game_report import report_of_game
    from training.pages.html import render
    from training.pages.log_report import report_of_log

    player = load_model(model, "player")
    with data_output(out) as stream:
        if game.suffix.lower() == SUFFIX:
            document = report_of_log(game, player)
        else:
            observer = load_model(observer_model, "observer")
            found = _simulated(game, engine, game_data) if game.suffix.lower() == ".rep" else _chosen(game, game_id)
            document = report_of_game(found, player, observer, profile)
        stream.write(render(document))
    say(f"Wrote {out}.")


def _simulated(path: Path, engine: Path | None, game_data: Path | None) -> "Game":
    from broodwar.engine import Engine
    from broodwar.replay.file import Kind, Replay
    from broodwar.replay.result_files import host_result
    from training.extraction.simulation import simulate, unusable

    replay = Replay(path)
    if replay.kind is not Kind.DUEL:
        raise unusable(replay, f"is not one against one: {replay.kind}")
    return simulate(Engine.locate(engine, game_data), replay, host_result(replay)).game


def _chosen(path: Path, game_id: str) -> "Game":
    from broodwar.recording import find_shards

    shards = find_shards([path])
    game = next((game for shard in shards for game in shard.read() if game.id.startswith(game_id)), None)
    if game is None:
        raise InputError(path, f"has no game whose id starts with {game_id}", "See the ids with `bwadvisor advise`")
    if not game_id and (count := sum(shard.games for shard in shards)) > 1:
        say(f"{path} has {count} games. Reporting the first, {game.id}; --id chooses another.")
    return game


COMMANDS = (report,)
