"""Comparing classifiers over the same splits, as the paper does."""

import warnings
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy import stats


class Pair(NamedTuple):
    first: str
    second: str
    holm: float
    """The paper's published p-values follow this correction."""
    bonferroni: float
    """Its text names this one."""


def friedman(scores: dict[str, list[float]]) -> float:
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # Equal scores give no p-value.
        return float(np.nan_to_num(stats.friedmanchisquare(*scores.values()).pvalue, nan=1))


def pairwise(scores: dict[str, list[float]]) -> list[Pair]:
    """Paired t-tests between all classifiers."""
    pairs = list(combinations(scores, 2))
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        raw = np.nan_to_num([stats.ttest_rel(scores[a], scores[b]).pvalue for a, b in pairs], nan=1)
    order = raw.argsort()
    holm = np.empty(len(raw))
    holm[order] = np.maximum.accumulate(raw[order] * np.arange(len(raw), 0, -1))
    return [Pair(a, b, min(h, 1), min(p * len(raw), 1)) for (a, b), h, p in zip(pairs, holm, raw, strict=True)]
