"""The Windows path for real: the named mapping and pipe, onnxruntime 1.20.1, and a bundle's start."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from bot.bundle.runtime import PINS
from tests.games import DEMO, ROOT, samples


class Windows:
    def __init__(self, folder, python):
        self.python, self._packages = python, folder / "packages"
        self._variables = {**os.environ, "WINEPREFIX": str(folder / "prefix"), "WINEDEBUG": "-all"}
        # Later releases of Typer need a DLL that Wine 8 lacks.
        wheels = [*PINS, "pyarrow", "typer==0.19.2", "colorama"]
        target = ["--platform=win_amd64", "--python-version=3.11", "--only-binary=:all:", f"--target={self._packages}"]
        subprocess.run(
            [sys.executable, "-m", "pip", "install", "--quiet", "--no-compile", *target, *wheels], check=True
        )

    def start(self, *command, cwd=None, **variables):
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        return subprocess.Popen(["wine", *command], cwd=cwd, env=self._variables | variables, text=True, **pipes)

    def run_python(self, *arguments):
        path = f"Z:{ROOT};Z:{self._packages}"
        return self.start(self.python / "python.exe", *arguments, PYTHONPATH=path).communicate(timeout=600)[0]

    def server(self, option):
        subprocess.run(["wineserver", option], env=self._variables, check=False)


@pytest.fixture(scope="module")
def windows(tmp_path_factory):
    if not shutil.which("wine"):
        pytest.skip("Wine is not installed")
    folder = tmp_path_factory.mktemp("windows")
    python = Path(os.environ.get("BWADVISOR_WINDOWS_PYTHON", folder / "python"))
    if not python.exists():
        if not shutil.which("micromamba"):
            pytest.skip("needs micromamba to fetch a Windows Python 3.11, or one in BWADVISOR_WINDOWS_PYTHON")
        subprocess.run(
            ["micromamba", "create", "-qy", "-p", python, "--platform=win-64", "-c", "conda-forge", "python=3.11"],
            check=True,
        )
    system = Windows(folder, python)
    yield system
    system.server("-k")
    shutil.rmtree(folder, ignore_errors=True)


def test_the_demo_says_the_same_on_windows(windows, cli):
    def told(output):
        return [(line.split()[0], line.split()[4]) for line in output.splitlines() if "% to win" in line]

    output = windows.run_python("-m", "bwadvisor", "demo")
    assert told(output) == told(cli("demo").stdout), output
    assert told(output)[-1][1] == "concede"


@pytest.mark.parametrize(("model", "view"), [("knn", "player"), ("knn", "observer"), ("gbt", "observer")])
def test_the_other_models_run_in_onnxruntime_1_20_1(windows, cli, model, view):
    arguments = ("advise", str(DEMO), "--model", model, "--view", view)
    there, here = windows.run_python("-m", "bwadvisor", *arguments), cli(*arguments).stdout
    there, here = ([float(line.split(",")[3]) for line in text.split()[1:]] for text in (there, here))
    assert there == pytest.approx(here, abs=0.01)
    assert len(here) > 100


@pytest.mark.parametrize("own_bot", [False, True])
def test_a_bundle_starts_before_the_game_follows_it_and_keeps_the_hosts_rules(windows, cli, tmp_path, own_bot):
    (tmp_path / "BWAPI.dll").touch()
    options = ("--bot", ROOT / "examples/advised_bot.py", "--profile", "never") * own_bot
    result = cli(
        "bundle",
        "--venue",
        "basil",
        "--python",
        windows.python,
        "--bwapi-dll",
        tmp_path / "BWAPI.dll",
        "--out",
        tmp_path / "bot.zip",
        *options,
    )
    assert "only 32-bit programs" in result.stderr
    game = tmp_path / "Star Craft"
    zipfile.ZipFile(tmp_path / "bot.zip").extractall(game / "bwapi-data")
    before = set(game.rglob("*"))

    with windows.start("cmd", "/c", r"bwapi-data\AI\run_proxy.bat", cwd=game) as bot:
        try:
            served = windows.run_python(ROOT / "tests/programs/timed_playback.py", DEMO).split()
            assert bot.wait(120) == 0
        finally:
            bot.kill()
    written = set(game.rglob("*")) - before
    assert {path.parent for path in written} == {game / "bwapi-data/write"}
    assert served[:2] == ["connected", "after"]
    if own_bot:
        assert (game / "bwapi-data/write/console.txt").read_text().strip() == f"lost at frame {samples()[0].frames}"
    else:
        log = [json.loads(line) for line in next(game.rglob("write/*.jsonl")).read_text().splitlines()]
        assert "advisor" not in [entry.get("part") for entry in log]
        assert log[-1] == {"event": "end", "frame": int(served[-1]), "won": False}
        assert log[-1]["frame"] < samples()[0].frames
