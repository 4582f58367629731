import json
import os
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
import zmq

import bwadvisor
from broodwar.errors import InputError
from broodwar.recording import read_games
from predictor.advisor import Advisor
from tests.games import ROOT, named, table
from tests.processes import descendants, leftovers, service, started, wait_until
from training.arena.entrant import Entrant
from training.arena.series import AllIn, Series
from training.arena.standings import standings
from training.journal import Journal


@pytest.fixture
def benzene(shared):
    return shared / "engine/maps/(2)Benzene.scx"


def results(folder):
    return [json.loads(line) for line in (folder / "results.jsonl").read_text().splitlines()]


@pytest.mark.parametrize("maps", [1, 3, 14])
def test_a_series_brings_every_race_to_every_map_and_plays_out_its_share(maps):
    paths = [Path(f"{number}.scx") for number in range(maps)]
    series = Series(Entrant.parse("self"), Entrant.parse("idle"), paths, 300, all_in=AllIn.COIN)
    bouts = [series.bout(number) for number in range(300)]
    assert len({(bout.map, bout.races) for bout in bouts[: 3 * maps]}) == 3 * maps
    assert sum(bout.play_out for bout in bouts) == 30
    assert bouts[0].play_out
    assert 120 < sum(bout.heed_all_in for bout in bouts) < 180


@pytest.mark.parametrize("text", ["missing.so", "no-such-program --flag", "'"])
def test_an_unknown_entrant_is_refused(text):
    with pytest.raises(InputError, match="Give idle, self"):
        Entrant.parse(text)


def test_crashes_and_time_outs_are_never_wins():
    base = {
        "bot": "a",
        "opponent": "b",
        "race": "P",
        "opponent_race": "Z",
        "early_frame": None,
        "all_in_frame": None,
        "timing": {},
    }
    games = [("played", 1), ("played", 0), ("crash", None), ("time_out", None), ("time_out", None)]
    (line,) = standings([{**base, "ending": ending, "score": score} for ending, score in games])
    assert line.endswith("won 1 of 2, 50% (9% to 91%); crashes: 1, time-outs: 2")


def test_a_journal_survives_a_line_cut_by_a_kill(tmp_path):
    (tmp_path / "j").write_text('{"n": 1}\n{"n": ')
    Journal(tmp_path / "j").add({"n": 3})
    assert Journal(tmp_path / "j").entries == [{"n": 1}, {"n": 3}]


def test_our_bot_razes_an_idle_player_and_a_second_run_plays_only_what_is_missing(cli, engine, benzene, tmp_path):
    arguments = ("arena", "--opponent", "idle", "--map", benzene, "--out", tmp_path, "--games")
    assert "won 1 of 1" in cli(*arguments, 1).stdout
    first = results(tmp_path)
    assert "won 2 of 2" in cli(*arguments, 2).stdout
    assert results(tmp_path)[:-1] == first
    for game in read_games(tmp_path):
        assert (game.names[game.winner], game.result) == ("bwadvisor", "eliminated")
        assert game.frames < 14_286
    assert len(list(tmp_path.glob("replays/*.rep"))) == 2
    assert not [log for log in tmp_path.glob("logs/*") if '"fault"' in log.read_text()]


def test_the_referee_stops_games_and_the_bot_beside_it_still_sees_through_the_fog(cli, engine, benzene, tmp_path):
    result = cli("arena", "--opponent", "idle", "--map", benzene, "--out", tmp_path, "--games", 2, "--stop-at", 0.9)
    assert "Early verdict wrong in 0 of 1" in result.stdout, result.stderr
    played, stopped = sorted(results(tmp_path), key=lambda entry: entry["ending"])
    assert (stopped["ending"], stopped["game"]) == ("stopped", None)
    assert 0.9 <= stopped["score"] < 1
    assert stopped["frames"] < played["frames"]
    (game,) = read_games(tmp_path)
    log = map(json.loads, (tmp_path / played["files"][0]).read_text().splitlines())
    live = [entry["p_win"] for entry in log if entry["event"] == "estimate"]
    fogged = Advisor().review(game.final_observation(game.winner), 240 * np.arange(len(live)))
    assert live == pytest.approx([advice.p_win for advice in fogged], abs=1e-4)


def test_fitness_scores_a_bot_from_python(engine, benzene):
    assert bwadvisor.fitness("idle", "self", maps=[benzene], games=1, stop_at=0.9) <= 0.1


@pytest.mark.parametrize("status", [0, 3])
def test_a_crash_and_a_time_out_have_no_score(cli, engine, benzene, tmp_path, status):
    dying = f"{sys.executable} -c 'import bwadvisor; next(bwadvisor.connect().matches()); raise SystemExit({status})'"
    cli("arena", "--bot", "idle", "--opponent", dying, "--map", benzene, "--out", tmp_path)
    cli("arena", "--bot", "idle", "--opponent", "idle", "--map", benzene, "--out", tmp_path, "--max-frames", 100)
    assert [(entry["ending"], entry["score"]) for entry in results(tmp_path)] == [("crash", None), ("time_out", None)]


def test_ctrl_c_stops_every_engine_and_bot(engine, benzene, tmp_path):
    with started("arena", "--opponent", "self", "--map", benzene, "--out", tmp_path, "--jobs", 2) as process:
        wait_until(lambda: Counter(child.name() for child in descendants(process))[engine.program.name[:15]] == 2)
        family = descendants(process)
        os.killpg(process.pid, 2)
        assert "Traceback" not in process.communicate(timeout=60)[1]
    wait_until(lambda: not leftovers(family), 20)


@pytest.fixture
def cpp_bot(engine, tmp_path):
    headers = os.environ.get("BWADVISOR_BWAPI_INCLUDE")
    if not (headers and shutil.which("g++") and os.environ.get("BWADVISOR_MODULE_ENGINE")):
        pytest.skip("needs g++, libzmq, BWADVISOR_BWAPI_INCLUDE and BWADVISOR_MODULE_ENGINE")
    module, libraries = tmp_path / "example.so", engine.program.parent.parent / "lib"
    flags = [
        "-std=c++11",
        "-Wall",
        "-Werror",
        "-shared",
        "-fPIC",
        "-isystem",
        headers,
        f"-L{libraries}",
        f"-Wl,-rpath,{libraries}",
    ]
    subprocess.run(
        ["g++", *flags, ROOT / "examples/cpp/example_bot.cpp", "-lBWAPILIB", "-lzmq", "-o", module], check=True
    )
    return module


def test_the_cpp_example_has_our_clients_features_and_plays_on_without_the_service(cli, cpp_bot, benzene, tmp_path):
    arguments = ("arena", "--opponent", cpp_bot, "--opponent-race", "Terran", "--map", benzene, "--out")
    with (
        service("--publish", "tcp://127.0.0.1:*") as server,
        zmq.Context() as context,
        context.socket(zmq.SUB) as listener,
    ):
        listener.subscribe("")
        listener.connect(server.addresses[0])
        variables = {**os.environ, "BWADVISOR_ADDRESS": server.addresses[1]}
        cli(*arguments, tmp_path / "served", env={**variables, "BWADVISOR_WAIT_MS": "5000"})
        news = []
        while listener.poll(200):
            news.append(json.loads(listener.recv()))
    (game,) = read_games(tmp_path / "served")
    ours = [named(row) | {"Races": 6} for row in table(game, game.names.index("example"))]
    assert len(ours) > 200
    assert [entry["features"] for entry in news[: len(ours)]] == ours
    assert (game.result, news[-1]["action"]) == ("left", "concede")

    cli(*arguments, tmp_path / "alone", env={**variables, "BWADVISOR_ADDRESS": f"ipc://{tmp_path}/nobody"})
    assert [game.result for game in read_games(tmp_path / "alone")] == ["eliminated"]
