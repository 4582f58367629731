"""How results are counted: over rows every 240 frames, both players, with intervals by resampling games."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from broodwar.logs import CHECKPOINT_FRAMES, FRAMES_PER_MINUTE
from predictor.policy import STEP_FRAMES, Action, Policy, Profile, Thresholds
from training.dataset import Facts

PERIODS = ("0-5 min", "5-10 min", "10-15 min", "15+ min")
SCORED_STEPS = slice(None, None, CHECKPOINT_FRAMES // STEP_FRAMES)
BINS = 10
_RESAMPLES = 500


def period_of(frames: np.ndarray) -> np.ndarray:
    return np.asarray(np.minimum(frames // (5 * FRAMES_PER_MINUTE), len(PERIODS) - 1).astype(int))


class Estimate(NamedTuple):
    """A figure with its 95% interval."""

    value: float
    low: float
    high: float

    def text(self, spec: str) -> str:
        return f"{self.value:{spec}} ({self.low:{spec}} to {self.high:{spec}})"


def resampled(per_game: np.ndarray, statistic: Callable[[np.ndarray], Any]) -> Estimate:
    """A statistic of the totals over games. It must accept a leading axis of resamples."""
    count = len(per_game)
    draws = np.random.default_rng(0).multinomial(count, np.full(count, 1 / count), _RESAMPLES)
    with np.errstate(invalid="ignore", divide="ignore"):
        low, high = np.nanpercentile(statistic(np.tensordot(draws, per_game, 1)), (2.5, 97.5))
    return Estimate(float(statistic(per_game.sum(0))), float(low), float(high))


_ROWS, _RIGHT, _SQUARED, _P_WIN, _WON = range(5)


@dataclass(frozen=True)
class Scored:
    facts: Facts
    p_win: np.ndarray
    """By player and step of the policy."""

    @cached_property
    def totals(self) -> np.ndarray:
        """By period and bin of the estimate: rows, right calls, squared error, estimates and wins."""
        p_win = self.p_win[:, SCORED_STEPS].astype(float)
        won = np.broadcast_to(np.arange(2)[:, None] == self.facts.winner, p_win.shape)
        right = np.where(np.isclose(p_win, 0.5), 0.5, (p_win > 0.5) == won)
        periods = period_of(np.arange(p_win.shape[1]) * CHECKPOINT_FRAMES)
        cells = (periods * BINS + np.minimum(p_win * BINS, BINS - 1).astype(int)).ravel()
        columns = np.ones_like(p_win), right, (p_win - won) ** 2, p_win, won
        sums = [np.bincount(cells, column.ravel(), len(PERIODS) * BINS) for column in columns]
        return np.stack(sums, 1).reshape(len(PERIODS), BINS, -1)

    def concessions(self, rules: Thresholds) -> list[int | None]:
        """The frame in which each player is first told to concede."""

        def first(estimates: list[float]) -> int | None:
            policy = Policy(rules)
            for step, p_win in enumerate(estimates):
                policy.step(step * STEP_FRAMES, p_win)
                if policy.action is Action.CONCEDE:
                    return step * STEP_FRAMES
            return None

        return list(map(first, self.p_win.tolist()))


class Quality(NamedTuple):
    games: int
    accuracy: Estimate
    brier: Estimate
    calibration_error: Estimate


def quality(games: Iterable[Scored], period: int | None = None) -> Quality | None:
    """None if no game lasts into the period."""
    totals = [game.totals.sum(0) if period is None else game.totals[period] for game in games]
    per_game = np.array([bins for bins in totals if bins.any()])
    if not len(per_game):
        return None

    def per_row(amount: Callable[[np.ndarray], np.ndarray]) -> Estimate:
        return resampled(per_game, lambda sums: amount(sums).sum(-1) / sums[..., _ROWS].sum(-1))

    return Quality(
        len(per_game),
        per_row(lambda sums: sums[..., _RIGHT]),
        per_row(lambda sums: sums[..., _SQUARED]),
        per_row(lambda sums: np.abs(sums[..., _P_WIN] - sums[..., _WON])),
    )


def reliability(games: Iterable[Scored]) -> tuple[np.ndarray, np.ndarray]:
    """For each bin that has rows: the mean estimate, and the share that won."""
    bins = np.sum([game.totals.sum(0) for game in games], 0)
    bins = bins[bins[:, _ROWS] > 0]
    return bins[:, _P_WIN] / bins[:, _ROWS], bins[:, _WON] / bins[:, _ROWS]


class Conceding(NamedTuple):
    games: int
    wrong: int
    """Games in which the eventual winner is ever told to concede."""
    time_saved: Estimate
    """Frames after a game's first concession, over all frames."""


def conceding(games: Iterable[tuple[Facts, list[int | None]]]) -> Conceding:
    wrong, frames = 0, []
    for facts, firsts in games:
        wrong += firsts[facts.winner] is not None
        end = min((frame for frame in firsts if frame is not None), default=facts.frames)
        frames.append((facts.frames - end, max(facts.frames, 1)))
    return Conceding(len(frames), wrong, resampled(np.array(frames), lambda sums: sums[..., 0] / sums[..., 1]))


def summary(games: list[Scored], policy: dict[Profile, Thresholds]) -> dict[str, Any]:
    """The main figures for each source, as a model's card keeps them."""
    figures: dict[str, Any] = {}
    for source in sorted({game.facts.source for game in games}):
        chosen = [game for game in games if game.facts.source == source]
        if found := quality(chosen):
            figures[source] = {"games": found.games}
            figures[source] |= {name: round(getattr(found, name).value, 4) for name in Quality._fields[1:]}
        for profile in (Profile.TOURNAMENT, Profile.TESTING):
            result = conceding((game.facts, game.concessions(policy[profile])) for game in chosen)
            figures[source][profile] = {"wrong": result.wrong, "time_saved": round(result.time_saved.value, 4)}
    return {"sources": figures}
