"""A series in figures. Crashes and time-outs are counted apart, never as wins."""

from collections import Counter
from collections.abc import Iterator
from statistics import median

from training.arena.series import Entry
from training.arena.terms import Ending
from training.intervals import difference_text, share_text


def points(entries: list[Entry]) -> tuple[float, int]:
    """The bot's total score, and the number of games that have one."""
    scores = [entry["score"] for entry in entries if entry["score"] is not None]
    return sum(scores), len(scores)


def standings(entries: list[Entry]) -> Iterator[str]:
    """Lines for people. Intervals are at 95%."""
    pairings: dict[str, list[Entry]] = {}
    for entry in entries:
        name = f"{entry['bot']} ({entry['race']}) against {entry['opponent']} ({entry['opponent_race']})"
        pairings.setdefault(name, []).append(entry)
    for name, games in [*sorted(pairings.items()), *[("All games", entries)] * (len(pairings) > 1)]:
        (won, decided), endings = points(games), Counter(game["ending"] for game in games)
        apart = f"crashes: {endings[Ending.CRASH]}, time-outs: {endings[Ending.TIME_OUT]}"
        yield f"{name}: won {round(won, 1):g} of {decided}, {share_text(won, decided)}; {apart}"

    if called := [entry for entry in entries if entry["early_frame"] is not None]:
        checked = [entry for entry in called if entry["ending"] == Ending.PLAYED]
        wrong = sum(round(entry["early_p_win"]) != entry["score"] for entry in checked)
        yield f"Stopped early and scored by the estimate: {sum(e['ending'] == Ending.STOPPED for e in called)}"
        yield f"Early verdict wrong in {wrong} of {len(checked)} played out, {share_text(wrong, len(checked))}"

    told = [entry for entry in entries if entry["all_in_frame"] is not None]
    heeded, ignored = (points([e for e in told if e["heed_all_in"] == heed]) for heed in (True, False))
    if heeded[1] and ignored[1]:
        counts = f"won {heeded[0]:g} of {heeded[1]} when heeded, {ignored[0]:g} of {ignored[1]} when ignored"
        yield f"Told to go all-in: {counts}; {difference_text(heeded, ignored)}"

    if timings := [entry["timing"] for entry in entries if entry["timing"]]:
        late = median(timing["late_median_ms"] for timing in timings)
        slowest, slow = max(t["slowest_ms"] for t in timings), sum(t["slow_frames"] for t in timings)
        working = max(timing["slowest_cpu_ms"] for timing in timings)
        yield f"Our bot's frames: late median {late:.2f} ms; {slow} over 42 ms"
        yield f"The slowest took {slowest:.0f} ms, and none took over {working:.0f} ms of processor time"
