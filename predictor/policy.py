"""From probabilities to advice, with an earliest time, persistence and hysteresis."""

from collections import deque
from dataclasses import dataclass
from enum import StrEnum

from broodwar.logs import FRAME_SECONDS

STEP_FRAMES = 120
"""The policy looks at the estimate at multiples of this, and nowhere else."""
_TREND_STEPS = 12
_ALL_IN_STEPS = 3
_HOLD_STEPS = 12
"""Advice other than `play` stands for at least so long, unless it is to concede instead."""
_RECOVERED = 0.5
_WORSENING = 0.05


class Action(StrEnum):
    PLAY = "play"
    ALL_IN = "all_in"
    CONCEDE = "concede"


class Profile(StrEnum):
    TOURNAMENT = "tournament"
    TESTING = "testing"
    NEVER = "never"


@dataclass(frozen=True)
class Thresholds:
    """One profile's rules. `train` fits the probabilities, and stores all in the model file."""

    concede_below: float
    concede_steps: int
    """For how many steps in a row the estimate must stay below."""
    concede_from_frame: int
    all_in_below: float
    all_in_from_frame: int


class Policy:
    """One player's advice in one game."""

    def __init__(self, thresholds: Thresholds) -> None:
        self.action = Action.PLAY
        self.reason = ""
        self.concede_level = self.all_in_level = 1.0
        """The lowest thresholds that the last step would not have crossed. Fitting reads them."""
        self._rules = thresholds
        self._recent: deque[float] = deque(maxlen=max(thresholds.concede_steps, _TREND_STEPS + 1))
        self._steps_held = 0

    def step(self, frame: int, p_win: float) -> None:
        rules = self._rules
        self._recent.append(p_win)
        recent = list(self._recent)
        earlier = recent[-_TREND_STEPS - 1 :][0]
        may_concede = frame >= rules.concede_from_frame and len(recent) >= rules.concede_steps
        worsening = frame >= rules.all_in_from_frame and p_win <= earlier - _WORSENING
        self.concede_level = max(recent[-rules.concede_steps :]) if may_concede else 1.0
        self.all_in_level = max(recent[-_ALL_IN_STEPS:]) if worsening else 1.0
        self._steps_held += 1
        settled = self._steps_held >= _HOLD_STEPS

        if self.concede_level < rules.concede_below:
            if self.action is not Action.CONCEDE:
                seconds = rules.concede_steps * STEP_FRAMES * FRAME_SECONDS
                limit = f"{rules.concede_below:.1%}"
                self._advise(Action.CONCEDE, f"the chance to win stayed under {limit} for {seconds:.0f} seconds")
        elif self.action is Action.PLAY:
            if self.all_in_level < rules.all_in_below:
                fall = f"from {earlier:.0%} to {p_win:.0%}"
                self._advise(Action.ALL_IN, f"behind, and waiting makes it worse: {fall} in a minute")
        elif settled and min(recent[-_ALL_IN_STEPS:]) > _RECOVERED:
            self._advise(Action.PLAY, "")

    def _advise(self, action: Action, reason: str) -> None:
        self.action, self.reason, self._steps_held = action, reason, 0
