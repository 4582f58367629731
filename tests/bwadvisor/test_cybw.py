"""The adapter against a stand-in. That proves its logic, and not that it works with the real CyBW."""

import ast
import json
import os
import shutil
import subprocess
import sys
from functools import cache

import numpy as np
import pytest

from broodwar.logs import Status
from bwadvisor.cybw_adapter import Observer, RemoteAdvisor
from predictor.advisor import Advisor
from tests import cybw
from tests.games import ROOT, followed, samples, table
from tests.processes import service

GAME = samples()[1]
LOSER = 1 - GAME.winner
FILES = (ROOT / "bwadvisor/cybw_adapter.py", ROOT / "examples/cybw_bot.py")


@cache
def script():
    frames, read = [], 0
    for seen in GAME.observations(LOSER):
        news, read = seen.sightings[read:], len(seen.sightings)
        shown = news[(news["status"] == Status.IN_SIGHT) | (seen.frame == 0)]
        shown = shown[["unit", "owner", "type", "status", "completed", "x", "y", "health", "resources"]].tolist()
        gone = news["unit"][(news["status"] == Status.HIDDEN) & (seen.frame > 0)].tolist()
        if seen.frame == 1:
            gone += sorted({row[0] for row in frames[0][2] if not row[3]} - {row[0] for row in shown})
        research = [row[1:] for row in seen.research.tolist() if row[0] == seen.frame]
        dead = news["unit"][news["status"] == Status.DEAD].tolist()
        frames.append((seen.economy.item(-1)[1:], research, shown, gone, dead))
    return {"frames": frames, "races": [GAME.races[p].title_name for p in (LOSER, 1 - LOSER)]}


@pytest.fixture
def broodwar(monkeypatch):
    monkeypatch.setitem(sys.modules, "cybw", cybw)
    return cybw.Game(script())


def frames_of(broodwar):
    while broodwar.isInGame():
        yield broodwar.frame
        broodwar.advance()


def expected(frame):
    return Advisor().update(GAME.final_observation(LOSER).at(frame)).p_win


def test_observations_from_cybw_give_the_features_of_the_recording(broodwar):
    observer = Observer(broodwar)
    assert np.array_equal(followed(observer.observe() for _ in frames_of(broodwar)), table(GAME, LOSER))


def test_a_missing_getter_is_named(broodwar):
    del broodwar.player.gatheredGas
    with pytest.raises(AttributeError, match="gatheredGas"):
        Observer(broodwar)


def test_the_service_may_start_late_be_killed_and_start_again(broodwar, tmp_path):
    address, frames = f"ipc://{tmp_path}/s", frames_of(broodwar)
    advisor = RemoteAdvisor(broodwar, address)

    def play_until(last):
        while next(frames) < last:
            advisor.update()
        return advisor.update(wait=30 * service_is_up)

    service_is_up = False
    assert play_until(1000).frame == -1
    with service(bind=address):
        service_is_up = True
        assert play_until(3000)[:2] == (3000, pytest.approx(expected(3000), abs=1e-5))
    service_is_up = False
    assert play_until(GAME.frames - 500).frame == 3000
    with service(bind=address):
        service_is_up = True
        assert play_until(GAME.frames)[1:3] == (pytest.approx(expected(GAME.frames), abs=1e-5), "concede")
    advisor.close()


@pytest.mark.parametrize("path", FILES)
def test_the_files_for_old_bots_are_in_python_3_5_syntax(path):
    tree = ast.parse(path.read_text(), feature_version=(3, 5))
    assert not [node for node in ast.walk(tree) if isinstance(node, ast.JoinedStr | ast.AnnAssign)]


def test_the_example_bot_concedes_through_the_service(tmp_path):
    for file in (*FILES, cybw.__file__):
        shutil.copy(file, tmp_path)
    (tmp_path / "script.json").write_text(json.dumps(script()))
    python = os.environ.get("BWADVISOR_OLD_PYTHON", sys.executable)
    with service() as server:
        output = subprocess.check_output(
            [python, "cybw_bot.py", *server.addresses],
            cwd=tmp_path,
            env={**os.environ, "CYBW_SCRIPT": "script.json"},
            text=True,
        )
    due = next(
        a.frame
        for a in Advisor().review(GAME.final_observation(LOSER), np.arange(0, GAME.frames, 120))
        if a.action == "concede"
    )
    assert output.startswith("said gg\nleft at ")
    assert due <= int(output.split()[-1]) <= GAME.frames
