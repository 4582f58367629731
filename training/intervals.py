"""95% intervals for shares."""

from math import hypot, sqrt

_Z = 1.96


def wilson(successes: float, trials: int) -> tuple[float, float]:
    if not trials:
        return 0, 1
    share, spread = successes / trials, _Z**2 / trials
    middle, half = share + spread / 2, sqrt(spread * share * (1 - share) + spread**2 / 4)
    return max((middle - half) / (1 + spread), 0), min((middle + half) / (1 + spread), 1)


def share_text(successes: float, trials: int, digits: int = 0) -> str:
    if not trials:
        return "no games"
    low, high = wilson(successes, trials)
    return f"{successes / trials:.{digits}%} ({low:.{digits}%} to {high:.{digits}%})"


def difference_text(first: tuple[float, int], second: tuple[float, int]) -> str:
    """The first share less the second, in points, with Newcombe's interval."""
    (a, (a_low, a_high)), (b, (b_low, b_high)) = ((s / n, wilson(s, n)) for s, n in (first, second))
    low, high = a - b - hypot(a - a_low, b_high - b), a - b + hypot(a_high - a, b - b_low)
    return f"{100 * (a - b):+.0f} points ({100 * low:+.0f} to {100 * high:+.0f})"
