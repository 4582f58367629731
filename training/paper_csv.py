"""The CSV files of the paper's authors, in both spellings, and as spreadsheets save them."""

import csv
import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from broodwar.errors import InputError
from broodwar.logs import MAX_FRAMES
from broodwar.unit_types import Race, UnitType
from predictor.features import PAPER, matchup
from predictor.policy import STEP_FRAMES
from training.dataset import COLUMN, COLUMNS, FRAME, RACES, Facts, Tabulated

SUFFIX = ".csv"
SOURCE = "paper"
_NUMBERS = PAPER[:-1]
_NEEDED = ("ReplayID", "Winner", *_NUMBERS)
_HEADER_WITHIN_LINES = 20
_WHOLE_NUMBER = re.compile(r"(\d+|\d{1,3}(?:[,.' \u00a0\u202f]\d{3})+)(?:[.,]0{1,2})?")
_TERRAN_SUPPLY = 20
_REMEDY = "Use the columns that `docs/formats.md` lists"


@dataclass(frozen=True)
class PaperGame:
    facts: Facts
    rows: np.ndarray
    """As in the file, one for each 24th frame with a change, in the dataset's columns."""

    def tabulate(self) -> Tabulated:
        frames = np.arange(0, self.facts.frames + 1, STEP_FRAMES)
        rows = self.rows.take(self.rows[:, FRAME].searchsorted(frames, "right") - 1, 0, mode="clip")
        rows[:, FRAME] = frames
        return Tabulated(self.facts, rows)


def read_paper_games(path: Path) -> Iterator[PaperGame]:
    games: dict[str, tuple[str, list[np.ndarray]]] = {}
    for line, (game, winner, *cells) in _records(path):
        winner = winner.upper()
        if winner not in ("A", "B") or games.setdefault(game, (winner, []))[0] != winner:
            cause = f"line {line}: the winner {winner!r} is not A or B, or differs within game {game}"
            raise InputError(path, cause, "Mend the line")
        digits = "".join(cells)
        if not (digits.isascii() and digits.isdigit() and all(cells)):
            cells = [_digits(path, line, name, cell) for name, cell in zip(_NUMBERS, cells, strict=True)]
        games[game][1].append(np.array(cells, np.float32))
    if not games:
        raise InputError(path, "has a header and no rows", "Name a file with games")
    for name, (winner, records) in games.items():
        yield _game(path, name, "AB".index(winner), np.array(records))


def _records(path: Path) -> Iterator[tuple[int, list[str]]]:
    """The cells `_NEEDED` of each row, with its line number."""
    with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        lines = enumerate(file, 1)
        start, header = next(
            (x for x in lines if "replayid" in _spelling(x[1]) or x[0] > _HEADER_WITHIN_LINES), (0, "")
        )
        if "replayid" not in _spelling(header):
            cause = "has no header with ReplayID" if header else "is empty, or has no header with ReplayID"
            raise InputError(path, cause, "Save the paper's table as CSV in UTF-8")
        delimiter = max(",;\t|", key=header.count)
        names = [_spelling(name) for name in next(csv.reader([header], delimiter=delimiter))]
        if missing := [name for name in _NEEDED if name.lower() not in names]:
            raise InputError(path, f"lacks the column {missing[0]}", _REMEDY)
        places = [names.index(name.lower()) for name in _NEEDED]
        reader = csv.reader(file, delimiter=delimiter, skipinitialspace=True)
        try:
            for row in reader:
                if len(row) > max(places):
                    cells = [row[place].strip() for place in places]
                    # Spreadsheets add rows of units and of totals, and joined files repeat the header.
                    is_game = cells[1] or cells[0].lower() not in ("", "total")
                    if is_game and cells[1].lower() != "winner":
                        yield start + reader.line_num, cells
                elif "".join(row).strip(" \x1a"):
                    raise csv.Error(f"{len(row)} cells where the header has {len(names)}")
        except csv.Error as error:
            raise InputError(path, f"line {start + reader.line_num}: {error}", "Mend or remove the line") from error


def _spelling(name: str) -> str:
    name = re.sub(r"[\W_]", "", name).lower()
    return re.sub("^aobserved", "observed", re.sub("^bobserved", "enemyobserved", name))


def _digits(path: Path, line: int, name: str, cell: str) -> str:
    """All values are whole, so a mark before three digits can only group thousands."""
    if not (number := _WHOLE_NUMBER.fullmatch(cell)):
        raise InputError(path, f"line {line}: {name} is {cell!r}, not a whole number", "Mend the cell")
    return re.sub(r"\D", "", number[1])


def _game(path: Path, name: str, winner: int, numbers: np.ndarray) -> PaperGame:
    numbers = np.unique(numbers, axis=0)  # In order of frame, whatever a spreadsheet sorted by.
    if numbers[-1, 0] > MAX_FRAMES:
        raise InputError(path, f"game {name} is longer than {MAX_FRAMES:,} frames", "Mend the Frame column")
    rows = np.zeros((len(numbers), len(COLUMNS)), np.float32)
    rows[:, [COLUMN[column] for column in _NUMBERS]] = numbers
    rows[:, RACES] = matchup(*(_starting_race(rows[0], prefix) for prefix in ("", "Enemy")))
    # Ids repeat between the files of different match-ups, so a game is known by its content.
    game_id = hashlib.sha1(numbers.tobytes()).hexdigest()[:16]
    return PaperGame(Facts(game_id, SOURCE, "", ("", ""), winner, int(rows[-1, FRAME]), paper_only=True), rows)


def _starting_race(first: np.ndarray, prefix: str) -> Race:
    """The file's `Races` does not say which is whose, but the starting base and supply do."""
    if first[COLUMN[f"{prefix}BuildingValue"]] == UnitType.HATCHERY.minerals:
        return Race.ZERG
    return Race.TERRAN if first[COLUMN[f"{prefix}TotalSupply"]] == _TERRAN_SUPPLY else Race.PROTOSS
