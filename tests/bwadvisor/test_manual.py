"""The manual's examples run, its links lead somewhere, and an installed wheel works."""

import os
import re
import shlex
import subprocess
import sys
from functools import partial

import pytest
from typer.main import get_command

import bwadvisor
from broodwar.playback import serve_match
from bwadvisor.cli import app
from predictor.features import SIDE
from tests.games import ROOT, samples
from tests.servers import server_running

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(language):
    return [block for page in PAGES for block in re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL)]


def example(word):
    (code,) = (block for block in blocks("python") if word in block)
    return code


def test_every_python_example_is_run_below():
    assert sorted(blocks("python")) == sorted(map(example, ("connect", "read_games", "fitness")))


def test_the_readmes_bot_concedes_a_lost_game(monkeypatch, capsys):
    assert example("connect") in (ROOT / "examples/advised_bot.py").read_text()
    with server_running(partial(serve_match, game=samples()[0], player=1)) as pid:
        monkeypatch.setattr(bwadvisor, "connect", partial(bwadvisor.connect, pid), raising=False)
        exec(example("connect"), {})
    outcome, frame = capsys.readouterr().out.split(" at frame ")
    assert outcome == "lost"
    assert int(frame) < samples()[0].frames


def test_the_example_on_recordings_sees_the_winners_win(monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    exec(example("read_games"), {})
    assert re.findall(r"(\w{16}) (?:9\d|100)% play ahead", capsys.readouterr().out) == [game.id for game in samples()]


def test_the_fitness_example_prefers_our_bot_to_an_idle_one(engine, shared, monkeypatch, capsys):
    monkeypatch.chdir(shared / "engine")
    exec(example("fitness"), {})
    assert float(capsys.readouterr().out) > 0.9


def test_the_manuals_commands_use_options_that_exist():
    commands = get_command(app).commands
    lines = [line for block in blocks("sh") for line in block.replace("\\\n", "").splitlines()]
    calls = [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("bwadvisor ")]
    assert len(calls) > 10
    for name, *words in calls:
        known = {option for parameter in commands[name].params for option in parameter.opts}
        assert {word for word in words if word.startswith("--")} <= known


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_every_feature_is_defined():
    text = (ROOT / "docs/features.md").read_text()
    assert [
        name for name in SIDE if f"`{name}`" not in text and f"`{name.removeprefix('ObservedEnemy')}`" not in text
    ] == []


def test_every_public_name_can_be_imported():
    assert all(getattr(bwadvisor, name) for name in dir(bwadvisor))


def test_an_installed_wheel_runs_the_demo_and_writes_a_report_from_another_folder(tmp_path):
    install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", tmp_path / "site", ROOT]
    subprocess.run(install, check=True)
    run = partial(
        subprocess.check_output, cwd=tmp_path, env={**os.environ, "PYTHONPATH": str(tmp_path / "site")}, text=True
    )
    assert run([sys.executable, "-c", "import broodwar; print(broodwar.__file__)"]).startswith(str(tmp_path))
    assert " concede " in run([sys.executable, "-m", "bwadvisor", "demo"])
    run([sys.executable, "-m", "bwadvisor", "report", "site/replays/demo.parquet", "--out", "game.html"])
    assert (tmp_path / "site/bwapi_config/basil/run_proxy.bat").exists()
