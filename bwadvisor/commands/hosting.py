"""`serve` and `bundle`: the commands that take the advisor to other bots and other machines."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from bwadvisor.commands.options import ModelName, ProfileName, not_a_game
from bwadvisor.console import say


def serve(
    bind: Annotated[str, Option(help="Where to listen. Requests are not authenticated.")] = "tcp://127.0.0.1:5757",
    publish: Annotated[str | None, Option(metavar="ADDRESS", help="Also publish the estimates here.")] = None,
    model: ModelName = "gbt",
    profile: ProfileName = "tournament",
    max_games: Annotated[int, Option(min=1, help="Games at once.")] = 64,
    idle_seconds: Annotated[float, Option(min=0.1, help="Forget a game that is silent for so long.")] = 120,
) -> None:
    """Serve the advisor over ZeroMQ, for bots in other languages."""
    from predictor.advisor import Advisor
    from predictor.model import load_model
    from predictor.service.sockets import serve

    loaded = load_model(model, "player")
    with suppress(KeyboardInterrupt):  # That is how a service is meant to end.
        serve(lambda: Advisor(loaded, profile), bind, publish, max_games, idle_seconds, say)


def bundle(
    venue: Annotated[Literal["sscait", "basil", "aiide"], Option()],
    python: Annotated[Path, Option(metavar="ZIP_OR_FOLDER", help="A Python 3.11 or 3.12 for Windows.")],
    out: Annotated[Path, Option(help="The .zip file to write.", callback=not_a_game)],
    bwapi_dll: Annotated[Path | None, Option(help="BWAPI.dll of 4.4.0. AIIDE takes none.")] = None,
    bot: Annotated[Path | None, Option(help="Your script, or a folder with main.py.", show_default="ours")] = None,
    name: Annotated[str, Option(help="The bot's name.")] = "bwadvisor",
    race: Literal["Protoss", "Terran", "Zerg", "Random"] = "Protoss",
    model: ModelName = "gbt",
    profile: ProfileName = "tournament",
    require: Annotated[list[str] | None, Option(help="A further package that your bot needs.")] = None,
    wheels: Annotated[Path | None, Option(help="Take wheels from this folder, not from the index.")] = None,
) -> None:
    """Write the ZIP for a tournament: Python, the wheels, the bot and its model."""
    from bot.bundle.archive import Recipe, write_bundle

    recipe = Recipe(venue, python, bwapi_dll, name, race, bot, model, profile, require or (), wheels)
    for warning in write_bundle(recipe, out):
        say(f"Warning: {warning}")
    say(f"Wrote {out}, {out.stat().st_size / 1e6:.0f} MB.")


COMMANDS = (serve, bundle)
