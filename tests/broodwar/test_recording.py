from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from broodwar.errors import InputError
from broodwar.recording import read_games, write_games
from tests.games import DEMO, Story, samples


def test_games_come_back_as_they_were_written(tmp_path):
    games = [*samples(), Story().game(winner=None, result=None, names=("한글", ""))]
    write_games(tmp_path / "games.parquet", games)
    for before, after in zip(games, read_games(tmp_path), strict=True):
        np.testing.assert_equal(vars(after), vars(before))


def test_the_corpus_is_rewritten_value_for_value(shared, tmp_path):
    path = shared / "corpus/ladder-03.parquet"
    write_games(tmp_path / "again.parquet", read_games(path))
    ours, theirs = pq.read_table(tmp_path / "again.parquet"), pq.read_table(path)
    assert ours.schema.metadata == theirs.schema.metadata
    assert ours.drop_columns("research").equals(theirs.drop_columns("research"))


def _with_version(path, version):
    pq.write_table(pq.read_table(DEMO).replace_schema_metadata({"bwadvisor.recording": version}), path)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: None, "no such file"),
        (lambda path: path.touch(), "is empty"),
        (lambda path: path.write_bytes(DEMO.read_bytes()[:9000]), "cut"),
        (lambda path: path.write_text("a,b\n1,2\n"), "not a recording"),
        (lambda path: pq.write_table(pa.table({"a": [1]}), path), "not a recording"),
        (lambda path: _with_version(path, "2"), "version 2.*Upgrade"),
        (lambda path: write_games(path, []), "holds no game"),
        (lambda path: write_games(path, [Story().game(10**8)]), "length"),
        (lambda path: write_games(path, [replace(samples()[0], units=samples()[0].units[::-1])]), "out of order"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(tmp_path, make, cause):
    make(tmp_path / "bad.parquet")
    with pytest.raises(InputError, match=f"bad.parquet: .*{cause}"):
        list(read_games(tmp_path / "bad.parquet"))


@given(st.integers(0, DEMO.stat().st_size - 1), st.binary(min_size=1, max_size=8))
def test_a_damaged_recording_is_refused_or_gives_the_same_units(tmp_path_factory, at, junk):
    path, data = tmp_path_factory.getbasetemp() / "fuzz.parquet", DEMO.read_bytes()
    path.write_bytes(data[:at] + junk + data[at + len(junk) :])
    try:
        (game,) = read_games(path)
    except InputError as error:
        assert "fuzz.parquet" in str(error)
    else:
        assert np.array_equal(game.units, samples()[0].units)


def test_a_failed_write_leaves_the_old_file(tmp_path):
    path = tmp_path / "games.parquet"
    path.write_bytes(b"precious")

    def games():
        yield samples()[0]
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write_games(path, games())
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"precious"]
