"""A series of games: its schedule, resuming it, and what it leaves in its folder."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from enum import StrEnum
from functools import partial
from math import ceil
from pathlib import Path
from typing import Any

from broodwar import recording
from broodwar.errors import InputError
from broodwar.files import whole_file
from training.arena.bout import play_bout
from training.arena.entrant import Entrant, Kind
from training.arena.terms import Bout, Played, Rules
from training.journal import Journal
from training.parallel import Workers

RESULTS_NAME = "results.jsonl"
RACES = ("Zerg", "Terran", "Protoss")
MAP_SUFFIXES = (".scm", ".scx")
Entry = dict[str, Any]


class AllIn(StrEnum):
    ON = "on"
    OFF = "off"
    COIN = "coin"


@dataclass(frozen=True)
class Series:
    bot: Entrant
    opponent: Entrant
    maps: Sequence[Path]
    games: int
    race: str | None = None
    """None takes the three races in turn, or Protoss for our bot."""
    opponent_race: str | None = None
    all_in: AllIn = AllIn.ON
    play_out: float = 0.1
    """The share of games that go on after the referee's verdict, to check it."""

    def bout(self, number: int) -> Bout:
        # Races turn fastest, and shift with each round of the maps, so that all pairings come up.
        turn = number + number // len(self.maps) * (len(self.maps) % len(RACES) == 0)
        races = _race(self.bot, self.race, turn // 3), _race(self.opponent, self.opponent_race, turn)
        heads = random.Random(f"{number} {self.opponent.name} {races}").random() < 0.5
        return Bout(
            number=number,
            entrants=(self.bot, self.opponent),
            races=races,
            map=self.maps[number % len(self.maps)].absolute(),
            heed_all_in=heads if self.all_in is AllIn.COIN else self.all_in is AllIn.ON,
            play_out=ceil((number + 1) * self.play_out - 1e-9) > ceil(number * self.play_out - 1e-9),
        )


def _race(entrant: Entrant, wish: str | None, turn: int) -> str:
    race = wish.title() if wish else "Protoss" if entrant.kind is Kind.OURS else RACES[turn % len(RACES)]
    if race not in RACES or (entrant.kind is Kind.OURS and race != "Protoss"):
        raise InputError(entrant.name, f"cannot play {race}", f"Choose from {', '.join(RACES)}; our bot is Protoss")
    return race


def play_series(series: Series, rules: Rules, out: Path, workers: Workers) -> Iterator[Entry]:
    """The entry of each game: first those that `out` already has, then the others as they end."""
    if rules.stop_at and not (series.bot.seated_by_arena or series.opponent.seated_by_arena):
        cause = "needs the referee to share a seat, and a game takes only one client a side"
        raise InputError("--stop-at", cause, "Make one side our bot or the idle player")
    bouts = [series.bout(number) for number in range(series.games)]
    journal = Journal(out / RESULTS_NAME)
    done = {str(entry.get("pairing")): entry for entry in journal.entries}
    todo = []
    for bout in bouts:
        if entry := done.get(str(_pairing(bout, rules))):
            yield entry
        else:
            todo.append(bout)
    for played in workers.map(partial(play_bout, rules), todo) if todo else ():
        journal.add(entry := _store(played, rules, out, len(journal.entries)))
        yield entry


def _pairing(bout: Bout, rules: Rules) -> list[object]:
    """What makes a game the same one in a later run."""
    commands = [" ".join(entrant.command) or entrant.name for entrant in bout.entrants]
    settings = [rules.model, rules.profile, rules.stop_at, bout.heed_all_in]
    return [bout.number, *commands, *bout.races, bout.map.name, *settings]


def _store(played: Played, rules: Rules, out: Path, serial: int) -> Entry:
    bout, stem = played.bout, f"{serial:05}"
    files = {f"logs/{stem}-{name}": content for name, content in played.logs.items()}
    if played.replay:
        files[f"replays/{stem}.rep"] = played.replay
    for name, content in files.items():
        with whole_file(out / name) as scratch:
            scratch.write_bytes(content)
    if played.game and rules.record:
        recording.write_games(out / f"{played.game.id}{recording.SUFFIX}", [played.game])
    return {
        "bot": bout.entrants[0].name,
        "opponent": bout.entrants[1].name,
        "race": bout.races[0],
        "opponent_race": bout.races[1],
        "map": bout.map.stem,
        **asdict(played.result),
        "heed_all_in": bout.heed_all_in,
        "game": played.game and played.game.id,
        "files": list(files),
        "pairing": _pairing(bout, rules),
    }
