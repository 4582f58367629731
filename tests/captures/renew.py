"""Make `game.npz` anew: one game as the real server showed it live, and as it showed the game's replay.

Arguments: a map, and the opponent as for `bwadvisor arena`, which plays Zerg. Needs BWADVISOR_ENGINE.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parents[1]))

from broodwar.engine import Engine  # noqa: E402
from tests.capture import Capture  # noqa: E402

with tempfile.TemporaryDirectory() as name:
    witness = f"{sys.executable} {HERE.parent / 'programs' / 'witness.py'} {name}/live.npz 6600"
    sides = ["--bot", witness, "--race", "Protoss", "--opponent", sys.argv[2], "--opponent-race", "Zerg"]
    subprocess.run(
        [sys.executable, "-m", "bwadvisor", "arena", *sides, "--map", sys.argv[1], "--out", name], check=True
    )
    with Engine.locate().play_replay(next(Path(name).rglob("*.rep")).read_bytes()) as client:
        match = next(client.matches())
        capture = Capture(match)
        for _ in match.frames():
            capture.add()
        live = {key: value for key, value in np.load(f"{name}/live.npz").items() if key.startswith("live_")}
        np.savez_compressed(HERE / "game.npz", **live, **capture.arrays("replay_"))
