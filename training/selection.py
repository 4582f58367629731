"""From the files that a user names to a dataset: which games count, and why the others do not."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

from broodwar import recording
from broodwar.files import find_files
from broodwar.game import Game
from training import paper_csv
from training.dataset import Dataset, Facts, Tabulated, tabulate
from training.parallel import Workers

Progress = Callable[[Iterable[Any], str, int | None], Iterable[Any]]
_PARALLEL_FROM_GAMES = 200


@dataclass(frozen=True)
class Filter:
    """Names games by bot, by map, or by the first digit of their id."""

    bots: Sequence[str] = ()
    maps: Sequence[str] = ()
    digits: str = ""

    def __bool__(self) -> bool:
        return bool(self.bots or self.maps or self.digits)

    def matches(self, game: Game | Facts) -> bool:
        on_map = any(name.casefold() in game.map.casefold() for name in self.maps)
        return on_map or game.id[0] in self.digits or not set(self.bots).isdisjoint(game.names)


def game_files(paths: Iterable[Path]) -> tuple[list[Path], list[Path]]:
    """Recordings, and the paper's CSV files. In a folder with recordings, CSV files are something else."""
    recordings, tables = [], []
    for path in paths:
        files = find_files([path], recording.SUFFIX, paper_csv.SUFFIX)
        found = [file for file in files if file.suffix.lower() != paper_csv.SUFFIX]
        recordings += found
        tables += [] if found else files
    return recordings, tables


def build_dataset(
    paths: Iterable[Path], workers: Workers, excuse: Callable[[Game | Facts], str | None], progress: Progress
) -> Dataset:
    """`excuse` gives the reason to leave a game out, if there is one."""
    recordings, tables = game_files(paths)
    shards = recording.find_shards(recordings)
    total = sum(shard.games for shard in shards)
    if total < _PARALLEL_FROM_GAMES and not workers.scheduler:
        workers = Workers(1)  # Starting processes would take longer than the work.
    excused: list[str] = []

    def wanted() -> Iterator[Game]:
        for game in progress((game for shard in shards for game in shard.read()), "Reading games", total):
            if reason := excuse(game):
                excused.append(reason)
            else:
                yield game

    def from_tables() -> Iterator[Tabulated | str]:
        for path in tables:
            yield from (excuse(game.facts) or game.tabulate() for game in paper_csv.read_paper_games(path))

    return Dataset(chain(from_tables(), workers.map(tabulate, wanted()), excused))
