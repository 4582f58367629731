"""Re-simulation: the proof that features from replays and from live games cannot diverge."""

import json
import shutil
import signal
import sys
from functools import partial
from pathlib import Path

import numpy as np
import pytest

from broodwar.bwapi.capture import captured_game
from broodwar.observation import View
from broodwar.recording import read_games, write_games
from broodwar.replay.commands import Action, Code
from tests.capture import serve_capture
from tests.games import ROOT, followed, table
from tests.processes import descendants, leftovers, started, wait_until
from tests.replays import chat, leave, replay_bytes
from tests.servers import client_of
from training.extraction.drift import DriftDetector

CAPTURE = dict(np.load(ROOT / "tests/captures/game.npz"))


def captured(prefix):
    return client_of(partial(serve_capture, arrays=CAPTURE, prefix=prefix))


def test_a_real_servers_live_frames_and_replay_frames_give_the_same_features(tmp_path):
    with captured("live_") as client:
        match = next(client.matches())
        live = followed(match.observations())
    with captured("replay_") as client:
        match = next(client.matches())
        last = max(match.frames())
        write_games(tmp_path / "game.parquet", [captured_game(match, last, "abc")])
    (game,) = read_games(tmp_path)
    replayed = table(game, game.names.index("witness"))
    assert len(live) > 250
    assert live[-1, 2:].astype(bool).sum() > 35  # There was scouting and fighting to disagree about.
    assert np.array_equal(live, replayed[: len(live)])


@pytest.mark.parametrize(("ghosts", "drifted"), [(0, False), (2, False), (3, True)])
def test_selecting_units_that_never_existed_is_drift(ghosts, drifted):
    with captured("replay_") as client:
        match = next(client.matches())
        tags = [*match.data["units"]["replayID"][match.units[:9]].tolist(), *range(5, 5 + ghosts)]
        selections = [
            Action(frame, 0, Code.SELECT, b"\1" + tag.to_bytes(2, "little")) for frame, tag in enumerate(tags)
        ]
        detector = DriftDetector(selections, [0])
        assert any(detector.has_drifted(match) for _ in zip(match.frames(), range(50), strict=False)) == drifted


@pytest.fixture
def fake_engine(tmp_path):
    """Options for an engine that is a shell script."""

    def options(script):
        (tmp_path / "engine").write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / "engine").chmod(0o755)
        for archive in ("StarDat", "BrooDat", "Patch_rt"):
            (tmp_path / f"{archive}.mpq").touch()
        return "--engine", tmp_path / "engine", "--game-data", tmp_path, "--out", tmp_path / "out"

    (tmp_path / "in/a b").mkdir(parents=True)
    (tmp_path / "in/a b/경기.REP").write_bytes(replay_bytes([leave(8000, 1)]))
    return options


def test_every_file_is_accounted_for_and_a_hung_engine_is_given_up(cli, fake_engine, tmp_path):
    (tmp_path / "in/copy.rep").write_bytes(replay_bytes([chat(5, 1, "hi", saver=1)], frames=8000))
    (tmp_path / "in/cut.rep").write_bytes(replay_bytes()[:100])
    (tmp_path / "in/computer.rep").write_bytes(replay_bytes(players=(("A", 0, 2), ("B", 0, 1))))
    result = cli(
        "extract", tmp_path / "in", *fake_engine(f"echo $$ > {tmp_path}/pid; exec sleep 600"), "--patience", 0.5
    )
    assert result.returncode == 1
    for line in (
        "Kept 0 of 4",
        "1  unreadable",
        "1  a copy of another",
        "1  not one against one",
        "경기.REP: the engine failed",
    ):
        assert line in result.stderr
    assert not Path("/proc", (tmp_path / "pid").read_text().strip()).exists()


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_engine_outlives_an_extraction(fake_engine, tmp_path, how):
    with started(
        "extract", tmp_path / "in", *fake_engine(f"touch {tmp_path}/up; exec sleep 600"), "--jobs", 2
    ) as process:
        wait_until((tmp_path / "up").exists)
        family = descendants(process)
        process.send_signal(how)
        assert "Traceback" not in process.communicate(timeout=60)[1]
    wait_until(lambda: not leftovers(family), 20)


def test_the_client_follows_a_real_replay_with_the_features_of_its_recording(engine, shared):
    game = next(game for game in read_games(shared / "corpus") if game.id == "370e4be243b29c41")
    with engine.play_replay((shared / "replays/melee-3.rep").read_bytes()) as client:
        rows = followed(next(client.matches()).observations(1, "observer"), View.OBSERVER)
    assert np.array_equal(rows, table(game, 1, View.OBSERVER))


def test_the_shared_replays_equal_the_corpus_and_no_drift_is_kept_even_across_a_kill(cli, engine, shared, tmp_path):
    arguments = ("extract", shared / "replays", "--out", tmp_path, "--source", "ours")
    with started(*arguments) as process:
        first = wait_until(lambda: next(tmp_path.glob("[!.]*.parquet"), None), 300)
        family, written = descendants(process), first.stat().st_mtime_ns
    wait_until(lambda: not leftovers(family), 30)
    result = cli(*arguments)
    assert (result.returncode, first.stat().st_mtime_ns) == (0, written), result.stderr

    expected = json.loads((shared / "replays/expected.json").read_text()).values()
    ours = {game.id: game for game in read_games(tmp_path)}
    assert set(ours) == {entry["game"] for entry in expected} - {None}
    for theirs in read_games(shared / "corpus"):
        if game := ours.get(theirs.id):
            facts = ("frames", "winner", "result", "races", "map", "year", "map_width")
            assert [getattr(game, fact) for fact in facts] == [getattr(theirs, fact) for fact in facts]
            assert np.array_equal(table(game, 0, View.OBSERVER), table(theirs, 0, View.OBSERVER))


def test_extraction_can_follow_a_game_that_is_already_running(cli, engine, shared, tmp_path):
    shutil.copy(shared / "replays/melee-3.rep", tmp_path)
    with engine.start(tmp_path, {"map": "melee-3.rep"}) as process:
        result = cli("extract", tmp_path, "--attach", "--pid", process.popen.pid, "--out", tmp_path / "out")
    assert [game.id for game in read_games(tmp_path / "out")] == ["370e4be243b29c41"], result.stderr


def test_a_live_game_and_its_replay_give_the_same_features(cli, engine, shared, tmp_path):
    witness = f"{sys.executable} {ROOT / 'tests/programs/witness.py'} {tmp_path}/live.npz 9000"
    python = shared / "engine/maps/(4)Python.scx"
    result = cli(
        "arena", "--bot", witness, "--race", "Protoss", "--opponent", "self", "--map", python, "--out", tmp_path
    )
    assert result.returncode == 0, result.stderr
    (game,) = read_games(tmp_path)
    live, replayed = np.load(tmp_path / "live.npz")["features"], table(game, game.names.index("witness"))
    assert len(live) > 250
    assert np.array_equal(live[: len(replayed)], replayed[: len(live)])
