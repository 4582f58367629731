"""Recordings: games as rows of a Parquet file. `docs/formats.md` describes the format."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from broodwar.errors import InputError
from broodwar.files import StrPath, find_files, whole_file
from broodwar.game import Game
from broodwar.logs import CHANGE, ECONOMY, MAX_FRAMES, MAX_UNITS, RESEARCH, as_matrix
from broodwar.unit_types import TYPE_COUNT, Race

SUFFIX = ".parquet"
FORMAT_VERSION = 1
MAX_GROUP_ROWS = 20_000_000
"""Of one log in one row group. Ten long games have half a million."""
_VERSION_KEY = b"bwadvisor.recording"
_RACES = {race.title_name: race for race in Race if race is not Race.UNKNOWN}
_REMEDY = "Copy the file again, or make it anew with `bwadvisor extract`"


def _fields(text: str) -> list[tuple[str, Any]]:
    pairs = (pair.split(":") for pair in text.split())
    return [(name, pa.type_for_alias(alias)) for name, alias in pairs]


_LOGS = {
    "units": "frame:int32 unit:int32 owner:int8 type:uint8 alive:bool completed:bool burrowed:bool "
    "cloaked:bool hallucination:bool seen_by:uint8 x:uint8 y:uint8 health:int32 resources:int32",
    "economy": "frame:int32 player:int8 minerals:int32 gas:int32 gathered_minerals:int32 "
    "gathered_gas:int32 supply_used:int16 supply_total:int16",
    "research": "frame:int32 player:int8 is_tech:bool id:uint8 level:uint8",
}
_SCHEMA = pa.schema(
    [
        *_fields("game:string source:string year:int16 map:string map_width:int16 map_height:int16"),
        ("frames", pa.int32()),
        ("races", pa.list_(pa.string())),
        ("names", pa.list_(pa.string())),
        *_fields("winner:int8 result:string"),
        *((name, pa.list_(pa.struct(_fields(text)))) for name, text in _LOGS.items()),
    ],
    metadata={_VERSION_KEY: str(FORMAT_VERSION)},
)


@dataclass(frozen=True)
class Shard:
    """One row group of a recording: the piece that is read at a time, and handed to a worker."""

    path: Path
    group: int
    games: int

    def read(self) -> Iterator[Game]:
        with _opened(self.path) as file:
            table = file.read_row_group(self.group, _SCHEMA.names, use_threads=False)
            for row, facts in enumerate(table.drop_columns(list(_LOGS)).to_pylist()):
                yield _game(facts, *(table[name][row].values for name in _LOGS))


def find_shards(paths: Iterable[StrPath]) -> list[Shard]:
    """The shards of the named recordings and folders. A file that is no recording is refused here."""
    shards = []
    for path in find_files(paths, SUFFIX):
        with _opened(path) as file:
            groups = map(file.metadata.row_group, range(file.num_row_groups))
            sizes = [_checked_size(group) for group in groups]
        if not sum(sizes):
            raise InputError(path, "holds no game", _REMEDY)
        shards += [Shard(path, group, size) for group, size in enumerate(sizes) if size]
    return shards


def read_games(*paths: StrPath) -> Iterator[Game]:
    """The games in recordings and folders of them, a few in memory at a time."""
    return (game for shard in find_shards(paths) for game in shard.read())


def write_games(path: StrPath, games: Iterable[Game]) -> None:
    """Write a recording, whole or not at all."""
    options = {"compression": "zstd", "write_page_checksum": True}
    with whole_file(path) as scratch, pq.ParquetWriter(scratch, _SCHEMA, **options) as writer:
        for game in games:
            writer.write_table(_table(game))


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    with path.open("rb") as stream:
        if not path.stat().st_size:
            raise InputError(path, "is empty", _REMEDY)
        try:
            file = pq.ParquetFile(stream, page_checksum_verification=True)
            _check_format(path, file)
            yield file
        except InputError:
            raise
        except (pa.ArrowException, OSError, ValueError) as error:
            if path.suffix.lower() == ".rep":
                remedy = "Turn it into one with `bwadvisor extract`"
                raise InputError(path, "is a replay, not a recording", remedy) from error
            detail = str(error).split(". ")[0].strip().rstrip(".")
            raise InputError(path, f"is cut, damaged or not a recording ({detail})", _REMEDY) from error


def _check_format(path: Path, file: Any) -> None:
    version = (file.metadata.metadata or {}).get(_VERSION_KEY)
    if version is None:
        raise InputError(path, "is a Parquet file, but not a recording", "Keep it out of the folder of games")
    if int(version) != FORMAT_VERSION:
        cause = f"has format version {int(version)}, and this release reads version {FORMAT_VERSION}"
        raise InputError(path, cause, "Upgrade bwadvisor")
    schema = file.schema_arrow
    for column in _SCHEMA:
        if column.name not in schema.names or schema.field(column.name).type != column.type:
            raise ValueError(f"column {column.name} is missing or of the wrong type")


def _checked_size(group: Any) -> int:
    if any(group.column(index).num_values > MAX_GROUP_ROWS for index in range(group.num_columns)):
        raise ValueError(f"a row group has over {MAX_GROUP_ROWS:,} log rows")
    return int(group.num_rows)


def _game(facts: dict[str, Any], units: Any, economy: Any, research: Any) -> Game:
    def require(condition: object, fault: str) -> None:
        if not condition:
            raise ValueError(f"game {facts['game']}: {fault}")

    frames, races, names = facts["frames"], facts["races"] or [], facts["names"] or ["", ""]
    require(facts["game"] and None not in (frames, units, economy, research), "a value is missing")
    require(0 <= frames <= MAX_FRAMES, f"its length is not within {MAX_FRAMES:,} frames")
    require(len(races) == len(names) == 2 and set(races) <= set(_RACES), "it needs two races and two names")
    require(facts["winner"] in (0, 1, None), "the winner is not 0, 1 or null")
    changes = _rows(units, CHANGE)
    ranges = {"unit": range(MAX_UNITS), "owner": range(-1, 2), "type": range(TYPE_COUNT), "seen_by": range(4)}
    require(len(changes), "it has no units")
    for name, valid in {**ranges, "frame": range(MAX_FRAMES + 1)}.items():
        column = changes[name]
        require(valid.start <= column.min() and column.max() < valid.stop, f"a unit's {name} is out of range")
    order = changes["unit"].astype(np.int64) << 32 | changes["frame"]
    require((np.diff(order) > 0).all(), "its units are out of order")
    banks, levels = _by_player(economy, ECONOMY), _by_player(research, RESEARCH)
    require(all(len(rows) and rows["frame"][0] == 0 for rows in banks), "its economy starts after frame 0")
    return Game(
        id=facts["game"],
        source=facts["source"] or "",
        year=facts["year"],
        map=facts["map"] or "",
        map_width=facts["map_width"],
        map_height=facts["map_height"],
        frames=frames,
        races=(_RACES[races[0]], _RACES[races[1]]),
        names=(names[0] or "", names[1] or ""),
        winner=facts["winner"],
        result=facts["result"],
        units=changes,
        economy=banks,
        research=levels,
    )


def _rows(structs: Any, dtype: np.dtype) -> np.ndarray:
    rows = np.empty(len(structs), dtype)
    for name in dtype.names or ():
        column = structs.field(name)
        if column.null_count:
            raise ValueError(f"a log has a null {name}")
        rows[name] = column.to_numpy(zero_copy_only=False)
    return rows


def _by_player(structs: Any, dtype: np.dtype) -> tuple[np.ndarray, np.ndarray]:
    rows, player = _rows(structs, dtype), structs.field("player").to_numpy(zero_copy_only=False)
    order = rows["frame"].argsort(kind="stable")
    return rows.take(order[player[order] == 0]), rows.take(order[player[order] == 1])


def _table(game: Game) -> Any:
    facts = {**vars(game), "game": game.id, "races": [race.title_name for race in game.races]}
    columns = {name: pa.array([facts[name]], _SCHEMA.field(name).type) for name in _SCHEMA.names[:-3]}
    columns["units"] = _log_column("units", game.units)
    for name, logs in (("economy", game.economy), ("research", game.research)):
        rows, player = np.concatenate(logs), np.repeat([0, 1], [len(log) for log in logs])
        order = as_matrix(rows)[:, 0].argsort(kind="stable")
        columns[name] = _log_column(name, rows[order], player[order])
    return pa.table(columns, _SCHEMA)


def _log_column(name: str, rows: np.ndarray, player: np.ndarray | None = None) -> Any:
    fields = list(_SCHEMA.field(name).type.value_type)
    arrays = [pa.array(player if f.name == "player" else rows[f.name]).cast(f.type) for f in fields]
    return pa.ListArray.from_arrays([0, len(rows)], pa.StructArray.from_arrays(arrays, fields=fields))
