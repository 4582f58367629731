"""A client program for the arena: our bot, which also keeps its live features and a capture.

Arguments: the .npz file to write, and the frame at which to leave.
"""

import os
import sys
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from bot.counsel import advisor_factory
from bot.player import Bot
from broodwar.bwapi.client import connect
from predictor.tracker import Tracker
from tests.capture import Capture

last_frame = int(sys.argv[2])
with connect(int(os.environ["BWADVISOR_PID"])) as client:
    for match in client.matches():
        bot, capture = Bot(match, advisor_factory("gbt", "never")), Capture(match)
        tracker, rows = Tracker(), []
        for observation in match.observations():
            row = tracker.update(observation)
            if observation.frame % 24 == 0:
                rows.append(row.copy())
            bot.on_frame()
            if observation.frame < 7000:  # A capture has room for a short game only.
                capture.add()
            if observation.frame >= last_frame:
                match.leave()
        np.savez_compressed(sys.argv[1], features=rows, **capture.arrays("live_"))
