"""One game's page: the estimates, the advice, the turning points, and what each player believed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from broodwar.game import Game
from broodwar.logs import FRAMES_PER_MINUTE, clock
from predictor.advisor import Advice
from predictor.features import mirrored
from predictor.model import Model
from predictor.policy import STEP_FRAMES, Action
from training.pages.document import Chart, Document, Line, Section, Table
from training.scoring.hidden import LAST_SEEN
from training.timeline import Timeline

_TURNING_POINTS = 4
_MIN_SWING = 0.1
_NEUTRAL_COLOUR = 2
_BELIEFS = {"EnemySupply": "supply", "EnemyGroundUnitValue": "ground units", "EnemyBuildingValue": "buildings"}
_LOSSES = {"ArmyCost": "army worth {:,}", "Workers": "{:,} of its workers", "BuildingCost": "buildings worth {:,}"}
Columns = dict[str, np.ndarray]


@dataclass(frozen=True)
class Side:
    """One player's course through a game."""

    label: str
    p_win: np.ndarray
    changes: Sequence[Advice]
    """Each change of advice."""
    features: Columns
    """In the player's view, with the estimates of the hidden ones."""


def report_of_game(game: Game, model: Model, observer: Model, profile: str) -> Document:
    course = Timeline(game, STEP_FRAMES)
    labels = [game.label(player) for player in (0, 1)]
    sides = []
    for player, label in enumerate(labels):
        advice = course.advice(player, model, profile)
        changes = [now for before, now in pairwise(advice) if now.action != before.action]
        sides.append(Side(label, np.array([a.p_win for a in advice]), changes, course.features(player, model)))
    outcome = "The winner is not known" if game.winner is None else f"{labels[game.winner]} won"
    summary = f"{outcome}. {clock(game.frames)} on {game.map}. Advice by the {profile} profile."
    referee = np.array([advice.p_win for advice in course.advice(0, observer, profile)])
    return report(f"{labels[0]} against {labels[1]}", summary, course.frames, sides, referee)


def report(title: str, summary: str, frames: np.ndarray, sides: list[Side], observer: np.ndarray | None) -> Document:
    """`sides` has both players, or only the one whose log this is. `observer` is for the first."""
    minutes = frames / FRAMES_PER_MINUTE
    first = sides[0].label
    lines = [Line(f"{first}, by its own knowledge", minutes, sides[0].p_win, 0)]
    lines += [Line(f"as {other.label} sees it", minutes, 1 - other.p_win, 1) for other in sides[1:]]
    if observer is not None:
        lines.append(Line("the observer, who sees both", minutes, observer, _NEUTRAL_COLOUR, "--"))
    best = sides[0].p_win if observer is None else observer
    turns = turning_points(frames, best)
    chart = Chart(
        f"The chance that {first} wins",
        "minute",
        lines,
        (0, 1),
        marks=[((minutes[start] + minutes[end]) / 2, str(number)) for number, (start, end) in enumerate(turns, 1)],
        spans=[(*span, colour) for colour, side in enumerate(sides) for span in _advised(side, int(frames[-1]))],
        wide=True,
    )
    changes = sorted((advice, side.label) for side in sides for advice in side.changes)
    advice_rows = [
        [clock(a.frame), label, f"{a.action.replace('_', '-').capitalize()}, at {a.p_win:.0%}: {a.reason}"]
        for a, label in changes
    ]
    turn_rows = [
        [
            str(n),
            f"{clock(frames[a])} to {clock(frames[b])}",
            f"{best[a]:.0%} to {best[b]:.0%}",
            _what_changed(sides, a, b),
        ]
        for n, (a, b) in enumerate(turns, 1)
    ]
    sections = [
        Section(
            "Win probability",
            "Numbers mark turning points. Shading shows advice to go all-in, and deeper to concede.",
            charts=[chart],
        ),
        Section("Turning points", table=Table(("", "Time", "Chance", "What changed"), turn_rows, (0, 1, 2, 3)))
        if turns
        else Section("Turning points", "The estimate never moved by ten points within a minute."),
        Section("Advice", table=Table(("Time", "Player", "Advice"), advice_rows, (0, 1, 2)))
        if changes
        else Section("Advice", "It was to play on, throughout."),
        *(_beliefs(minutes, sides, player) for player in range(len(sides))),
    ]
    return Document(title, summary, sections)


def turning_points(frames: np.ndarray, p_win: np.ndarray) -> list[tuple[int, int]]:
    """The minutes with the largest swings, apart from each other, as first and last index."""
    ends = np.minimum(frames.searchsorted(frames + FRAMES_PER_MINUTE), len(frames) - 1)
    swings = abs(p_win[ends] - p_win)
    turns: list[tuple[int, int]] = []
    for start in np.argsort(-swings).tolist():
        apart = all(ends[start] <= first or last <= start for first, last in turns)
        if swings[start] >= _MIN_SWING and apart and len(turns) < _TURNING_POINTS:
            turns.append((start, int(ends[start])))
    return sorted(turns)


def _advised(side: Side, last_frame: int) -> Iterator[tuple[float, float]]:
    """Stretches of minutes with advice other than to play. Those of conceding come twice."""
    for advice, until in zip(side.changes, [*(a.frame for a in side.changes[1:]), last_frame], strict=False):
        yield from [(advice.frame / FRAMES_PER_MINUTE, until / FRAMES_PER_MINUTE)] * list(Action).index(advice.action)


def _what_changed(sides: list[Side], start: int, end: int) -> str:
    def losses(label: str, features: Columns, prefix: str) -> str:
        amounts = {name: int(features[prefix + name][end] - features[prefix + name][start]) for name in _LOSSES}
        lost = ", ".join(_LOSSES[name].format(amount) for name, amount in amounts.items() if amount > 0)
        return f"{label} lost {lost or 'nothing'}"

    sentences = []
    for side in sides:
        supply, bases = (side.features[name][[start, end]] for name in ("Supply", "Bases"))
        expanded = f", and its bases from {bases[0]} to {bases[1]}" * bool(bases[0] != bases[1])
        change = f"its supply went from {supply[0] // 2} to {supply[1] // 2}{expanded}"
        sentences.append(f"{losses(side.label, side.features, 'Lost')}; {change}.")
    if len(sides) == 1:
        sentences.append(f"{losses('In sight, the enemy', sides[0].features, 'Killed')}.")
    return " ".join(sentences)


def _beliefs(minutes: np.ndarray, sides: list[Side], player: int) -> Section:
    side, charts = sides[player], []
    for name, words in _BELIEFS.items():
        scale = 2 if name == "EnemySupply" else 1  # BWAPI doubles supply.
        lines = [
            Line("estimate", minutes, side.features[name] / scale, player),
            Line("last seen", minutes, side.features[LAST_SEEN[name]] / scale, player, ":"),
        ]
        if len(sides) == 2:
            lines.append(Line("truth", minutes, sides[1 - player].features[mirrored(name)] / scale, _NEUTRAL_COLOUR))
        charts.append(Chart(f"The enemy's {words}", "minute", lines))
    text = "" if len(sides) == 2 else "A log holds only what the bot knew. For the truth, report the game's replay."
    return Section(f"What {side.label} believed", text, charts=charts)
