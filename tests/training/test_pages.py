import json
import shutil
from dataclasses import replace

import numpy as np
import pytest

from broodwar.recording import write_games
from tests.games import DEMO, SAMPLES, samples
from training.pages.game_report import turning_points

HOSTILE = "<script>document.title='owned'</script>"


def test_turning_points_are_the_largest_swings_and_do_not_overlap():
    frames = np.arange(0, 12_000, 120)
    p_win = np.interp(frames, [2400, 3840, 7200, 8640], [0.5, 0.8, 0.8, 0.1])
    assert turning_points(frames, p_win) == [(20, 32), (60, 72)]
    assert turning_points(frames, np.full(100, 0.5)) == []


@pytest.fixture
def hostile_page(cli, tmp_path):
    write_games(
        tmp_path / "game.parquet",
        [replace(samples()[0], names=(HOSTILE, "$\\frac{$ 이영호"), map="</title><img src=x>")],
    )
    assert cli("report", tmp_path / "game.parquet", "--out", tmp_path / "game.html").returncode == 0
    return tmp_path / "game.html"


def test_a_report_is_self_contained_and_has_its_parts(hostile_page):
    page = hostile_page.read_text()
    for part in ("Turning points", "concede", "believed", "truth", "the observer", "&lt;script&gt;"):
        assert part in page
    assert not [tag for tag in ("<script", "<img", "<link", 'href="http') if tag in page]


@pytest.mark.parametrize("width", [1280, 360])
def test_in_a_browser_names_stay_text_and_nothing_overflows(hostile_page, width):
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not installed")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=chromium) as browser:
        page = browser.new_page(viewport={"width": width, "height": 800})
        page.goto(hostile_page.as_uri())
        assert page.title().startswith(HOSTILE)
        assert page.inner_text("h1").startswith(HOSTILE)
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        charts = [chart.bounding_box() for chart in page.query_selector_all("svg") if chart.is_visible()]
        assert len(charts) == 7
        assert all(box["width"] > 250 and box["height"] > 150 for box in charts)


def test_evaluate_writes_its_tables_and_charts(cli, tmp_path):
    result = cli("evaluate", SAMPLES, "--out", tmp_path / "scores.html")
    page = (tmp_path / "scores.html").read_text()
    for part in ("3 games that the model never saw", "5-10 min", "PvP", "supply rule", "last seen"):
        assert part in result.stdout
        assert part in page
    assert page.count("<svg") == 3


def test_a_report_takes_a_replay(cli, engine, shared, tmp_path):
    assert cli("report", shared / "replays/melee-3.rep", "--out", tmp_path / "game.html").returncode == 0
    assert "Player 0 (Terran) won" in (tmp_path / "game.html").read_text()


@pytest.mark.parametrize(
    ("content", "cause"), [("", "not a log"), (json.dumps({"event": "start", "version": 2}), "version 2")]
)
def test_a_bad_log_or_id_is_named(cli, tmp_path, content, cause):
    (tmp_path / "log.jsonl").write_text(content)
    assert cause in cli("report", tmp_path / "log.jsonl", "--out", tmp_path / "a.html").stderr
    assert "no game whose id" in cli("report", DEMO, "--id", "zz", "--out", tmp_path / "a.html").stderr
    assert not (tmp_path / "a.html").exists()
