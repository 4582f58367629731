import csv
import io
import json
import os
import pty
import subprocess
import sys
from contextlib import suppress
from dataclasses import replace
from functools import partial

import pytest

from broodwar.playback import serve_match
from broodwar.recording import write_games
from predictor.advisor import Advisor
from predictor.features import HIDDEN, PAPER
from tests.games import DEMO, SAMPLES, samples, shortened
from tests.replays import chat, leave, replay_bytes
from tests.servers import server_running


def rows(result):
    assert result.returncode == 0, result.stderr
    return list(csv.DictReader(io.StringIO(result.stdout)))


def on_terminal(*arguments):
    ours, theirs = pty.openpty()
    variables = {**os.environ, "TERM": "xterm", "COLUMNS": "100", "PYTHONIOENCODING": "utf-8"}
    with subprocess.Popen([sys.executable, "-m", "bwadvisor", *arguments], stdout=theirs, env=variables):
        os.close(theirs)
        output = b""
        with suppress(OSError):
            while chunk := os.read(ours, 65_536):
                output += chunk
    os.close(ours)
    return output.decode()


def test_the_demo_tells_the_loser_to_concede_from_any_folder(cli, tmp_path):
    result = cli("demo", cwd=tmp_path)
    assert (result.returncode, result.stderr) == (0, "")
    assert " concede " in result.stdout.splitlines()[-2]
    assert result.stdout.endswith("lost.\n")
    assert "\x1b" not in result.stdout


def test_on_a_terminal_the_demo_is_a_chart_and_advise_a_timeline():
    chart = on_terminal("demo", "--speed", "0")
    assert all(part in chart for part in ("100% |", "█", "concede"))
    timeline = on_terminal("advise", DEMO)
    assert "Steamhammer 1 (Protoss): concede; the chance" in timeline
    assert "p_win" not in timeline


def test_watch_shows_each_match_of_a_running_game(cli):
    game = shortened(samples()[0], 800, names=("\x1b[31mA", "B"))
    with server_running(lambda server: [serve_match(server, game, player) for player in (0, 1)]) as pid:
        output = cli("watch", "--pid", pid).stdout
    assert (output.count("% to win"), output.count("Won."), output.count("Not won.")) == (4, 1, 1)
    assert "\x1b" not in output


def test_advise_gives_what_the_advisor_gives_live_and_every_only_chooses_rows(cli):
    table = rows(cli("advise", DEMO))
    assert list(table[0]) == ["game", "player", "frame", "p_win", "advice"]
    for player in (0, 1):
        live = list(map(Advisor().update, samples()[0].observations(player)))[::240]
        mine = [row for row in table if row["player"] == str(player)]
        assert [(int(row["frame"]), row["advice"]) for row in mine] == [(a.frame, a.action) for a in live]
        assert [float(row["p_win"]) for row in mine] == pytest.approx([a.p_win for a in live], abs=1e-5)
    sparse = rows(cli("advise", DEMO, "--every", 720))
    assert [row["advice"] for row in sparse] == [row["advice"] for row in table if int(row["frame"]) % 720 == 0]


def test_features_have_the_28_first_with_estimates_only_for_the_hidden_ones(cli):
    player, observer = (rows(cli("features", SAMPLES, "--view", view)) for view in ("player", "observer"))
    assert list(player[0])[:31] == list(observer[0])[:31] == ["game", "player", "frame", *PAPER]
    differing = {name for a, b in zip(player, observer, strict=True) for name in a if a[name] != b[name]}
    assert differing == set(HIDDEN)
    assert {row["Races"] for row in player} == {"PvP", "PvZ", "ZvP", "TvZ", "ZvT"}


def test_a_formula_stays_text_in_csv(cli, tmp_path):
    write_games(tmp_path / "game.parquet", [replace(shortened(samples()[0], 10), id="=1+1")])
    assert {row["game"] for command in ("advise", "features") for row in rows(cli(command, tmp_path))} == {"'=1+1"}


def test_info_reports_a_broken_replay_and_goes_on(cli, tmp_path):
    (tmp_path / "a.rep").write_bytes(replay_bytes()[:-3])
    (tmp_path / "b c.REP").write_bytes(replay_bytes([chat(7990, 1, "gg\x1b[2J"), leave(8000, 1)], title="투혼"))
    result = cli("info", tmp_path, "--json")
    (facts,) = map(json.loads, result.stdout.splitlines())
    assert (facts["map"], facts["winner"], facts["frames"], facts["players"][1]["race"]) == (
        "투혼",
        "Alpha",
        9000,
        "Zerg",
    )
    assert facts["chat"] == [{"frame": 7990, "name": "Beta", "text": "gg[2J"}]
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "a.rep: is cut" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("advise", "nothing.parquet"), "nothing.parquet: no such file"),
        (("features", DEMO, "--model", DEMO), "demo.parquet: is cut, damaged or not an ONNX"),
        (("advise", DEMO, "--out", "games.parquet"), "Choose another --out"),
        (("watch", "--wait", 0, "--pid", 1 << 28), "no game to attach to"),
        (("extract", DEMO, "--out", "out", "--engine", "nothing"), "nothing: is not a program"),
    ],
)
def test_bad_input_ends_in_one_line(cli, tmp_path, arguments, words):
    result = cli(*arguments, cwd=tmp_path)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert words in result.stderr


def test_a_game_in_a_tournament_imports_only_numpy_and_onnxruntime(tmp_path):
    program = (
        "import sys; from bot.main import play; list(play(pid=int(sys.argv[1])));"
        "print(*{name.split('.')[0] for name, module in sys.modules.items() if 'site-packages' in str(module)})"
    )
    with server_running(partial(serve_match, game=shortened(samples()[0], 300), player=0)) as pid:
        imported = subprocess.check_output([sys.executable, "-c", program, str(pid)], cwd=tmp_path, text=True).split()
    assert {name for name in imported if not name.startswith("_")} - {"bot", "predictor", "broodwar"} == {
        "numpy",
        "onnxruntime",
    }
