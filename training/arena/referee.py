"""Calling a game early, once the observer's model is sure."""

from collections import deque

from broodwar.bwapi.match import Match
from broodwar.logs import CHECKPOINT_FRAMES
from broodwar.observation import View

SURE_CHECKPOINTS = 2
"""In a row, so that the middle of one battle does not decide."""


class Referee:
    def __init__(self, model: str, stop_at: float) -> None:
        from predictor.advisor import Advisor

        self._advisor = Advisor(model, "never", View.OBSERVER)
        self._stop_at = stop_at
        self._recent: deque[float] = deque([0.5] * SURE_CHECKPOINTS, SURE_CHECKPOINTS)

    def verdict(self, match: Match) -> float | None:
        """The client's chance to win, if that is sure enough either way."""
        # Complete information starts at frame 1, so frame 0 cannot be judged.
        if match.reader.frame % CHECKPOINT_FRAMES or not match.frame:
            return None
        self._recent.append(self._advisor.update(match.reader.observe(0, View.OBSERVER)).p_win)
        sure = min(self._recent) >= self._stop_at or max(self._recent) <= 1 - self._stop_at
        return self._recent[-1] if sure else None
