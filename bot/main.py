"""Running the bot, match after match. Needs numpy alone, and onnxruntime for the advice."""

from collections.abc import Iterator
from pathlib import Path

from bot.counsel import advisor_factory
from bot.game_log import WRITE_FOLDER
from bot.player import Bot
from broodwar.bwapi.client import connect
from broodwar.bwapi.match import Match
from broodwar.errors import InputError
from broodwar.unit_types import Race


def play(
    model: str = "gbt",
    profile: str = "tournament",
    pid: int | None = None,
    wait: float = float("inf"),
    heed_all_in: bool = True,
    log_folder: Path = WRITE_FOLDER,
) -> Iterator[Match]:
    """Wait for a game and play until it closes, yielding each match as it ends."""
    with connect(pid, wait) as client:
        # Only now: a host gives a bot little time to connect, but the game waits in its menu.
        make_advisor = advisor_factory(model, profile)
        for match in client.matches():
            if match.is_replay or match.reader.races[0] is not Race.PROTOSS:
                cause = "is a replay" if match.is_replay else f"has the bot as {match.reader.races[0].title_name}"
                raise InputError("the match", cause, "Start a game with race = Protoss")
            bot = Bot(match, make_advisor, heed_all_in, log_folder)
            for _ in match.frames():
                bot.on_frame()
            bot.on_end()
            yield match
