"""The arena as a fitness function, for tuning a bot."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from broodwar.engine import Engine
from broodwar.errors import AdvisorError
from broodwar.files import StrPath, find_files
from training.arena.entrant import Entrant
from training.arena.series import MAP_SUFFIXES, Series, play_series
from training.arena.standings import points
from training.arena.terms import Rules
from training.parallel import Workers


def fitness(
    bot: str = "self",
    opponent: str = "self",
    *,
    maps: Sequence[StrPath],
    games: int = 10,
    stop_at: float | None = 0.95,
    race: str | None = None,
    opponent_race: str | None = None,
    jobs: int = 1,
) -> float:
    """The bot's mean score, from 0 to 1, over games that end as soon as the observer's model is sure.

    Games that crash or time out score 0. The engine is found as for `bwadvisor arena`. With more than one
    job, the calling script needs an `if __name__ == "__main__"` guard.
    """
    engine = Engine.locate()
    rules = Rules(engine, engine.for_modules(), stop_at=stop_at, record=False)
    entrants = Entrant.parse(bot), Entrant.parse(opponent)
    series = Series(*entrants, find_files(maps, *MAP_SUFFIXES), games, race, opponent_race, play_out=0)
    with tempfile.TemporaryDirectory(prefix="bwadvisor-") as folder:
        entries = list(play_series(series, rules, Path(folder), Workers(jobs)))
    score, decided = points(entries)
    if not decided:
        raise AdvisorError(bot, f"finished no game ({entries[0]['detail']})", "Try it with `bwadvisor arena`")
    return score / games
