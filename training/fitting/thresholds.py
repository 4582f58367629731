"""Fitting the policy's thresholds on out-of-fold estimates, counted per game."""

from dataclasses import dataclass, replace
from math import ceil

import numpy as np

from predictor.policy import STEP_FRAMES, Policy, Profile, Thresholds


@dataclass(frozen=True)
class _Aim:
    rules: Thresholds
    """With the cautious threshold, which stands if there are too few games."""
    wrong_share: float
    """Of games. It lies under the promise (1% and 5%), since new games differ from old ones."""
    ceiling: float


_AIMS = {
    Profile.TOURNAMENT: _Aim(Thresholds(0.005, 3, 5040, 0.15, 4320), wrong_share=0.0075, ceiling=0.1),
    Profile.TESTING: _Aim(Thresholds(0.03, 2, 4320, 0.15, 4320), wrong_share=0.0425, ceiling=0.25),
}
_ALL_IN_WINNERS, _ALL_IN_CEILING = 0.1, 0.35
"""The share of eventual winners who may be told to go all-in."""


def fit_thresholds(winners: list[np.ndarray]) -> tuple[dict[Profile, Thresholds], list[str]]:
    """From the estimates of each game's eventual winner at every step. Also notes for the user."""
    fitted, notes = {}, []
    for profile, aim in _AIMS.items():
        concede, all_in = np.sort([_lowest_levels(aim.rules, series) for series in winners], 0).T
        below = _quantile(concede, aim.wrong_share)
        if below is None:
            below = min(aim.rules.concede_below, float(concede[0]))
            needed = ceil(1 / aim.wrong_share) - 1
            notes.append(
                f"Too few games to fit the {profile} threshold ({len(winners)} of {needed}): "
                f"it stays at a cautious {below:.2%}."
            )
        rush = min(_quantile(all_in, _ALL_IN_WINNERS) or aim.rules.all_in_below, _ALL_IN_CEILING)
        below = min(below, aim.ceiling)
        fitted[profile] = replace(aim.rules, concede_below=below, all_in_below=max(rush, 1.3 * below))
    fitted[Profile.NEVER] = replace(fitted[Profile.TOURNAMENT], concede_below=0)
    return fitted, notes


def _quantile(rising: np.ndarray, share: float) -> float | None:
    """The level below which a new game falls with a chance of at most `share`, if the games can tell."""
    rank = int(share * (len(rising) + 1))
    return float(rising[rank - 1]) if rank else None


def _lowest_levels(rules: Thresholds, estimates: np.ndarray) -> tuple[float, float]:
    policy, concede, all_in = Policy(rules), 1.0, 1.0
    for step, p_win in enumerate(estimates.tolist()):
        policy.step(step * STEP_FRAMES, p_win)
        concede, all_in = min(concede, policy.concede_level), min(all_in, policy.all_in_level)
    return concede, all_in
