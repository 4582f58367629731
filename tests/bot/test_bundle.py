"""Bundles around a made-up 32-bit Python. `test_wine.py` runs a real one."""

import json
import struct
import zipfile
from dataclasses import replace

import pytest

from bot.bundle import venues
from bot.bundle.archive import Recipe, write_bundle
from broodwar.errors import InputError
from predictor.model import shipped_path


@pytest.fixture
def recipe(tmp_path):
    with zipfile.ZipFile(tmp_path / "python.zip", "w") as python:
        python.writestr("python.exe", bytes(0x3C) + struct.pack("<I4sH", 0x40, b"PE\0\0", 0x14C))
        python.writestr("python311.dll", "")
    for name, version in (("numpy", "2.2.1"), ("onnxruntime", "1.20.1")):
        with zipfile.ZipFile(tmp_path / f"{name}-{version}-cp311-cp311-win32.whl", "w") as wheel:
            wheel.writestr(f"{name}/__init__.py", "")
            info = f"{name}-{version}.dist-info"
            wheel.writestr(f"{info}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n")
            wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: false\nTag: cp311-cp311-win32\n")
            wheel.writestr(f"{info}/RECORD", "")
    (tmp_path / "BWAPI.dll").write_text("not the real one")
    return Recipe("sscait", tmp_path / "python.zip", tmp_path / "BWAPI.dll", wheels=tmp_path)


@pytest.mark.parametrize(
    ("venue", "ai", "others"),
    [
        ("sscait", "", {"BWAPI.dll", "bot.json"}),
        ("basil", "AI/", {"BWAPI.dll", "bot.json", "read/", "write/"}),
        (
            "aiide",
            "bwadvisor/AI/",
            {"bwadvisor/AI/bwadvisor.dll", "bwadvisor/read/", "bwadvisor/write/", "bwadvisor/README.txt"},
        ),
    ],
)
def test_each_venue_gets_its_layout(recipe, tmp_path, venue, ai, others):
    warnings = write_bundle(replace(recipe, venue=venue), tmp_path / "bot.zip")
    archive = zipfile.ZipFile(tmp_path / "bot.zip")
    names = set(archive.namelist())
    assert {*others, f"{ai}run_proxy.bat", f"{ai}packages/numpy/__init__.py", f"{ai}packages/bot/player.py"} <= names
    assert {name for name in names if name.endswith(".exe")} == {f"{ai}bwadvisor.exe", f"{ai}python/python.exe"}
    assert ("BWAPI.dll" in names) == (venue != "aiide")
    launcher = archive.read(f"{ai}bwadvisor.exe")
    assert launcher[int.from_bytes(launcher[0x3C:0x40], "little") :][:6] == b"PE\0\0\x4c\x01"
    assert "not the BWAPI.dll of 4.4.0" in warnings[0]
    assert any("Windows 7" in warning for warning in warnings) == (venue == "sscait")


def test_a_users_bot_model_and_profile_go_in(recipe, tmp_path):
    (tmp_path / "mine.py").write_text("print('mine')")
    write_bundle(
        replace(recipe, script=tmp_path / "mine.py", name="Mine", race="Zerg", model="knn", profile="never"),
        tmp_path / "bot.zip",
    )
    archive = zipfile.ZipFile(tmp_path / "bot.zip")
    assert json.loads(archive.read("bot.json")) == {"name": "Mine", "race": "Zerg", "botType": "EXE"}
    assert b"Mine.exe" in archive.read("run_proxy.bat")
    assert archive.read("packages/predictor/models/gbt-player.onnx") == shipped_path("knn", "player").read_bytes()
    assert json.loads(zipfile.ZipFile(archive.open("Mine.exe")).read("settings.json")) == {
        "profile": "never",
        "script": "source/mine.py",
    }


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda r: replace(r, name="a & del *"), "cannot name a bot"),
        (lambda r: replace(r, bwapi_dll=None), "needs BWAPI.dll"),
        (lambda r: replace(r, python=r.bwapi_dll), "neither a folder nor"),
        (lambda r: replace(r, python=r.wheels), "has no python.exe"),
        (lambda r: replace(r, model=str(shipped_path("gbt", "observer"))), "observer view"),
        (lambda r: replace(r, requirements=["absent"]), "pip could not"),
        (lambda r: replace(r, venue="basil"), "takes under"),
    ],
)
def test_a_bundle_that_breaks_a_rule_is_not_written(recipe, tmp_path, monkeypatch, change, cause):
    monkeypatch.setitem(venues.VENUES, "basil", replace(venues.VENUES["basil"], max_zip_bytes=1000))
    with pytest.raises(InputError, match=cause):
        write_bundle(change(recipe), tmp_path / "bot.zip")
    assert not list(tmp_path.glob("*bot.zip*"))
