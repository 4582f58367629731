import json
import sys
from functools import partial

import numpy as np
import pytest

from bot.counsel import advisor_factory
from bot.economy.construction import Construction
from bot.economy.workers import Workers
from bot.map.grid import UNREACHABLE, fits, walking_distances
from bot.player import Bot
from bot.strategy.plan import Plan
from bot.strategy.stance import Stance
from bot.world import World
from broodwar.bwapi.layout import Command, UnitCommand
from broodwar.playback import serve_match
from broodwar.unit_types import UnitType as T
from predictor.advisor import Advisor
from tests.games import Story, samples, shortened
from tests.servers import client_of, server_running

OPENING = shortened(samples()[0], 300)


def play(make_advisor, folder, game=OPENING, player=1):
    """The bot's log, and the kinds of order that it gave, in a game that is played back."""
    with client_of(partial(serve_match, game=game, player=player)) as client:
        match = next(client.matches())
        bot, orders = Bot(match, make_advisor, log_folder=folder), set()
        for frame in match.frames():
            bot.on_frame()
            if frame > 0:
                orders |= set(match.data["unitCommands"][: match.data["unitCommandCount"], 0].tolist())
        bot.on_end()
    return [json.loads(line) for line in bot.log.path.read_text().splitlines()] if folder.is_dir() else [], orders


class Delirious(Advisor):
    def update(self, observation):
        return super().update(observation)._replace(p_win=float("nan"), action="concede")


class Raising(Advisor):
    def update(self, observation):
        raise RuntimeError("no idea")


def _without_onnxruntime():
    with pytest.MonkeyPatch.context() as patch:
        patch.delitem(sys.modules, "predictor.advisor")
        patch.delitem(sys.modules, "predictor.model")
        patch.setitem(sys.modules, "onnxruntime", None)
        return advisor_factory("gbt", "tournament")


@pytest.mark.parametrize(
    "factory",
    [lambda: advisor_factory("missing.onnx", "tournament"), lambda: Delirious, lambda: Raising, _without_onnxruntime],
)
def test_a_failing_advisor_is_logged_once_and_the_bot_plays_on(tmp_path, factory):
    log, orders = play(factory(), tmp_path)
    assert [entry["part"] for entry in log if entry["event"] == "fault"] == ["advisor"]
    assert log[-1]["frame"] == OPENING.frames
    assert UnitCommand.GATHER in orders


def test_a_fault_in_one_manager_does_not_stop_the_others(tmp_path, monkeypatch):
    monkeypatch.setattr(Construction, "act", lambda self: 1 / 0)
    log, orders = play(Advisor, tmp_path)
    assert [entry["part"] for entry in log if entry["event"] == "fault"] == ["construction"]
    assert {UnitCommand.GATHER, UnitCommand.TRAIN} <= orders


def test_a_log_that_cannot_be_written_does_not_stop_the_bot(tmp_path):
    (tmp_path / "file").touch()
    assert UnitCommand.GATHER in play(Advisor, tmp_path / "file")[1]


def test_play_says_gg_leaves_and_logs_why_and_the_log_makes_a_report(cli, tmp_path):
    said, drawn = [], set()

    def script(server):
        commands = server.commands

        def listening():
            said.extend(server.data["strings"][c[1]] for c in commands() if c[0] == Command.SEND_TEXT)
            drawn.add(int(server.data["shapeCount"]))
            return commands()

        server.commands = listening
        serve_match(server, samples()[0], 1)

    with server_running(script) as pid:
        assert "Did not win" in cli("play", "--pid", pid, cwd=tmp_path).stderr
    (path,) = (tmp_path / "bwapi-data/write").iterdir()
    log = [json.loads(line) for line in path.read_text().splitlines()]
    changes = [entry for entry in log if entry["event"] == "advice"]
    assert (said, drawn) == ([b"gg"], {3})
    assert [entry["advice"] for entry in changes] == ["all_in", "concede"]
    assert all(entry["reason"] for entry in changes)
    assert log[-1] == {"event": "end", "frame": changes[-1]["frame"] + 24, "won": False}
    assert cli("report", path, "--out", tmp_path / "game.html").returncode == 0
    assert changes[-1]["reason"] in (tmp_path / "game.html").read_text()


def test_all_in_wants_nothing_but_army_and_what_it_takes():
    story = Story()
    for kind in (T.PYLON, T.GATEWAY):
        story.add(0, 0, kind)
    with client_of(partial(serve_match, game=story.game(1), player=0)) as client:
        world = World(next(client.matches()))
        world.supply = 60
        normal, all_in = (
            {want.what for want in Plan(world, Workers(world)).wants(s)} for s in (Stance.NORMAL, Stance.ALL_IN)
        )
    assert all_in == {T.PYLON, T.GATEWAY, T.ZEALOT}
    assert {T.PROBE, T.NEXUS, T.CYBERNETICS_CORE} <= normal


def test_walking_goes_around_walls_and_buildings_keep_their_margin():
    ground = np.ones((6, 6), bool)
    ground[2, :5] = False
    distances = walking_distances(ground, (0, 0))
    assert (distances[3, 0], distances[2, 0]) == (13, UNREACHABLE)
    assert np.argwhere(fits(ground, (1, 3), margin=1)).tolist() == [[4, 1], [4, 2]]
