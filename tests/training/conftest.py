from dataclasses import replace

import pytest

from broodwar.recording import write_games
from tests.games import samples, shortened


@pytest.fixture(scope="session")
def dozen(tmp_path_factory):
    """Twelve games cut from the samples. They share their beginnings, so they measure no model."""
    path = tmp_path_factory.mktemp("games") / "dozen.parquet"
    cuts = [(game, share) for game in samples() for share in (1, 0.95, 0.9, 0.85)]
    write_games(
        path, [replace(shortened(g, int(g.frames * share)), id=f"{n + 4:x}" * 16) for n, (g, share) in enumerate(cuts)]
    )
    return path
