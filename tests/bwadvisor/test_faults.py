"""Full disks, kills, Ctrl-C, closed pipes and old consoles."""

import os
import resource
import signal
import subprocess
from functools import partial
from pathlib import Path

import pytest

from broodwar.recording import write_games
from tests.games import DEMO, SAMPLES, samples
from tests.processes import descendants, leftovers, started, wait_until
from tests.replays import replay_bytes

WRITERS = [("advise", SAMPLES), ("features", SAMPLES), ("report", DEMO), ("evaluate", SAMPLES), ("train", SAMPLES)]


@pytest.mark.parametrize("arguments", WRITERS, ids=lambda arguments: arguments[0])
def test_a_full_disk_is_one_line_and_the_old_file_stays(cli, tmp_path, arguments):
    (tmp_path / "out").write_text("precious")
    limit = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (4096, 4096))
    # Under the limit, Python would leave cut caches of its modules for later runs to trip over.
    variables = {**os.environ, "PYTHONDONTWRITEBYTECODE": "1"}
    result = cli(*arguments, "--out", tmp_path / "out", preexec_fn=limit, env=variables)
    assert (result.returncode, "Traceback" in result.stderr) == (1, False)
    assert "out: cannot be written" in result.stderr.splitlines()[-1]
    assert [file.read_text() for file in tmp_path.iterdir()] == ["precious"]


def test_a_kill_during_a_write_leaves_the_old_file(tmp_path):
    (tmp_path / "out.csv").write_text("precious")
    with started("features", SAMPLES, "--every", 1, "--out", tmp_path / "out.csv"):
        wait_until(lambda: any(file.stat().st_size > 1000 for file in tmp_path.iterdir()))
    assert (tmp_path / "out.csv").read_text() == "precious"


def test_a_damaged_game_after_good_ones_leaves_no_half_table(cli, tmp_path):
    write_games(tmp_path / "a.parquet", samples())
    data = bytearray((tmp_path / "a.parquet").read_bytes())
    data[-30_000:-29_000] = bytes(1000)
    (tmp_path / "a.parquet").write_bytes(data)
    assert cli("advise", tmp_path, "--out", tmp_path / "out.csv").returncode == 1
    assert [file.name for file in tmp_path.iterdir()] == ["a.parquet"]


def _writing(process, folder):
    return any(folder.iterdir())


def _spoke(words):
    return lambda process, folder: words in process.stderr.readline()


@pytest.mark.parametrize(
    ("arguments", "is_busy"),
    [
        (("demo", "--speed", 1), lambda process, folder: process.stdout.readline()),
        (("play", "--pid", 1 << 28), _spoke("Waiting")),
        (("serve", "--bind", "tcp://127.0.0.1:*"), _spoke("Serving")),
        (("features", SAMPLES, "--every", 1, "--out", "out"), _writing),
        (("advise", SAMPLES, "--every", 1, "--model", "knn", "--out", "out"), _writing),
        (("evaluate", SAMPLES, "--out", "out"), _writing),
        (("train", SAMPLES, "--out", "out"), _spoke("fold 2")),
        (("study", SAMPLES, "--out", "out", "--jobs", 2), lambda process, folder: len(descendants(process)) > 2),
    ],
    ids=lambda value: value[0] if isinstance(value, tuple) else "",
)
def test_ctrl_c_is_quiet_and_leaves_nothing(tmp_path, arguments, is_busy):
    with started(*arguments, cwd=tmp_path) as process:
        wait_until(lambda: is_busy(process, tmp_path))
        family = descendants(process)
        os.killpg(process.pid, signal.SIGINT)
        assert "Traceback" not in process.communicate(timeout=60)[1]
    assert process.returncode == (0 if arguments[0] == "serve" else 130)
    assert not list(tmp_path.iterdir())
    wait_until(lambda: not leftovers(family), 20)


@pytest.mark.parametrize(
    "arguments", [("demo",), ("advise", DEMO), ("features", DEMO), ("evaluate", DEMO)], ids=lambda a: a[0]
)
def test_a_closed_pipe_is_quiet(arguments):
    reader, writer = os.pipe()
    os.close(reader)
    with started(*arguments, stdout=writer) as process:
        assert process.communicate(timeout=120)[1] == ""
    os.close(writer)


def test_a_full_standard_output_is_one_line():
    with Path("/dev/full").open("w") as full, started("advise", DEMO, stdout=full, stderr=subprocess.PIPE) as process:
        message = process.communicate(timeout=120)[1]
    assert (process.returncode, message.count("\n")) == (1, 1)


@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
def test_a_console_that_is_not_utf_8_gets_escapes(cli, tmp_path, encoding):
    (tmp_path / "경기.rep").write_bytes(replay_bytes(title="투혼"))
    variables = {**os.environ, "PYTHONIOENCODING": encoding}
    assert "\\ud22c\\ud63c" in cli("info", tmp_path, env=variables).stdout
    assert "Brier score" in cli("evaluate", DEMO, env=variables).stdout
