"""The advisor: an observation in; a probability, an action and a reason out."""

import os
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from broodwar.errors import InputError
from broodwar.files import StrPath
from broodwar.logs import CHECKPOINT_FRAMES, distinct
from broodwar.observation import Observation, View
from broodwar.start import unusual_start
from predictor.features import TRACKED
from predictor.model import Model, load_model
from predictor.policy import STEP_FRAMES, Action, Policy, Profile
from predictor.tracker import Tracker

_BEHIND, _AHEAD = 0.4, 0.6
_STANDINGS = ("behind, but the game is open", "the game is even", "ahead")


class Advice(NamedTuple):
    frame: int
    p_win: float
    """From 0 to 1. In the player's view, the two players' estimates need not sum to 1."""
    action: Action
    """Compares equal to "play", "all_in" or "concede"."""
    reason: str


class Advisor:
    """Advises one player in one game, on the caller's thread.

    Observations must come in order. Frames may be skipped: the advice is the same as if none had been.
    """

    def __init__(
        self, model: Model | StrPath = "gbt", profile: Profile | str | None = None, view: View | str | None = None
    ) -> None:
        self.model = load_model(model, view)
        self._row = np.zeros(len(TRACKED[self.model.card.view]), np.float32)
        profile = profile or os.environ.get("BWADVISOR_PROFILE", Profile.TOURNAMENT)
        if profile not in list(Profile):
            raise InputError(repr(profile), "is no profile", f"Choose from {', '.join(Profile)}")
        self._thresholds = self.model.card.policy[Profile(profile)]
        self._tracker = Tracker(self.model.card.view)
        self._estimate = self.model.single()
        self._policy = Policy(self._thresholds)
        self._next_step = 0
        self._caveat = ""

    def update(self, observation: Observation) -> Advice:
        frame = observation.frame
        if not self._next_step:
            self._begin(observation, frame)
        if frame > self._next_step:
            self._catch_up(observation, np.array([frame - 1]))
        self._row = self._tracker.update(observation)
        p_win = self._estimate(self._row)
        if frame == self._next_step:
            self._step(p_win)
        return self._advice(frame, p_win)

    def features(self) -> dict[str, int]:
        """The features behind the last `update`, without the estimates of the hidden ones."""
        return dict(zip(TRACKED[self.model.card.view], map(int, self._row.tolist()), strict=True))

    def review(self, observation: Observation, frames: np.ndarray) -> list[Advice]:
        """What `update` would have said at each of the rising `frames`, all in one go."""
        if not self._next_step:
            self._begin(observation, 0)
        return self._catch_up(observation, frames)

    def _begin(self, observation: Observation, frame: int) -> None:
        oddity = unusual_start(observation)
        if oddity or frame > CHECKPOINT_FRAMES:
            self._caveat = f"; it will not concede a game unlike those it learnt from: {oddity or 'it joined late'}"
            self._policy = Policy(replace(self._thresholds, concede_below=0))

    def _catch_up(self, observation: Observation, frames: np.ndarray) -> list[Advice]:
        stops = distinct(frames, np.arange(self._next_step, frames[-1] + 1, STEP_FRAMES))
        estimates = self.model.p_win(self._tracker.table(observation, stops))
        wanted, advice = set(frames.tolist()), []
        for frame, p_win in zip(stops.tolist(), estimates.tolist(), strict=True):
            if frame == self._next_step:
                self._step(p_win)
            if frame in wanted:
                advice.append(self._advice(frame, p_win))
        return advice

    def _step(self, p_win: float) -> None:
        self._policy.step(self._next_step, p_win)
        self._next_step += STEP_FRAMES

    def _advice(self, frame: int, p_win: float) -> Advice:
        reason = self._policy.reason or _STANDINGS[(p_win >= _BEHIND) + (p_win > _AHEAD)]
        return Advice(frame, p_win, self._policy.action, reason + self._caveat)
