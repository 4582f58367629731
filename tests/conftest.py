"""Fixtures for all tests: the command line, the real engine, and material kept outside the project."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

ROOT = Path(__file__).resolve().parent.parent

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def cli():
    """Run `bwadvisor` as a user would, and return the finished process."""

    def run(*arguments, **options):
        command = [sys.executable, "-m", "bwadvisor", *map(str, arguments)]
        return subprocess.run(command, capture_output=True, text=True, **{"timeout": 900, **options})

    return run


@pytest.fixture(scope="session")
def shared():
    """The folder with the corpus, real replays, maps and BWAPI's reference tables."""
    folder = Path(os.environ.get("BWADVISOR_SHARED", ROOT.parent / "shared"))
    if not (folder / "corpus").is_dir():
        pytest.skip("the corpus and replays are absent; BWADVISOR_SHARED names their folder")
    return folder


@pytest.fixture(scope="session")
def engine():
    from broodwar.engine import Engine

    if not os.environ.get("BWADVISOR_ENGINE"):
        pytest.skip("BWADVISOR_ENGINE is not set")
    return Engine.locate(Path(os.environ["BWADVISOR_ENGINE"]), Path(os.environ["BWADVISOR_GAME_DATA"]))
