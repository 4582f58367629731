"""A model's scores on a dataset, as a document."""

from collections.abc import Callable, Iterator

import numpy as np

from broodwar.logs import CHECKPOINT_FRAMES, FRAMES_PER_MINUTE
from broodwar.observation import View
from predictor.features import HIDDEN, MATCHUPS
from predictor.model import Model
from predictor.policy import Profile
from training.dataset import RACES, Dataset
from training.intervals import share_text
from training.pages.document import Chart, Document, Line, Section, Table
from training.scoring.hidden import GUESSES, HiddenErrors
from training.scoring.metrics import PERIODS, SCORED_STEPS, Scored, conceding, quality, reliability
from training.scoring.supply_rule import supply_rule

_QUALITY = ("Games", "Accuracy", "Brier score", "Calibration error")
_CHART_SOURCES = (0, 1, 3, 4, 5)
"""Colours of the palette."""


def evaluate(dataset: Dataset, model: Model, name: str) -> Document:
    hidden = HiddenErrors(model) if model.card.view is View.PLAYER else None
    games, matchups, by_supply = [], {}, {}
    for facts in dataset.games:
        sides = dataset.sides(facts)
        games.append(Scored(facts, np.array([model.p_win(side) for side in sides])))
        matchups[facts.id] = min(MATCHUPS[int(side[0, RACES])] for side in sides)
        by_supply[facts.id] = list(map(supply_rule, sides))
        if hidden:
            for side in sides:
                hidden.add(side[SCORED_STEPS])
    sources = _grouped(games, lambda game: game.facts.source or "unlabelled")
    with_all = sources | ({"all": games} if len(sources) > 1 else {})

    left_out = "".join(f" Left out {count}: {reason}." for reason, count in dataset.left_out.most_common())
    summary = (
        f"The {model.card.view} view, on {len(games)} games that the model never saw.{left_out} Rows every "
        "240 frames, both players. In brackets: 95% intervals, from resampling games."
    )
    by_period = [
        row
        for source, chosen in sources.items()
        for period, label in enumerate(PERIODS)
        for row in _quality_row(chosen, source, label, period=period)
    ]
    by_matchup = [
        row
        for source, chosen in sources.items()
        for pairing, some in _grouped(chosen, lambda game: matchups[game.facts.id]).items()
        for row in _quality_row(some, source, pairing)
    ]
    sections = [
        Section(
            "By source",
            "A Brier score of 0.25 is a coin's. Calibration error is over ten bins, and reads high on few games.",
            Table(("Source", *_QUALITY), [row for s, chosen in with_all.items() for row in _quality_row(chosen, s)]),
            _charts(sources),
        ),
        Section("By minute", table=Table(("Source", "Time", *_QUALITY), by_period, (0, 1))),
        Section("By match-up", table=Table(("Source", "Match-up", *_QUALITY), by_matchup, (0, 1))),
        Section(
            "Concessions",
            "Wrong: games in which the eventual winner is ever told to concede. Time saved: frames after a "
            "game's first concession. Human games stop when the loser gives up, so they understate both.",
            Table(
                ("Source", "Rule", "Wrong", "Share wrong", "Time saved"),
                list(_concessions(with_all, model, by_supply)),
                (0, 1),
            ),
        ),
    ]
    return Document(f"Scores of {name}", summary, sections + ([_hidden_section(hidden)] if hidden else []))


def _grouped(games: list[Scored], key: Callable[[Scored], str]) -> dict[str, list[Scored]]:
    groups: dict[str, list[Scored]] = {}
    for game in sorted(games, key=key):
        groups.setdefault(key(game), []).append(game)
    return groups


def _quality_row(games: list[Scored], *labels: str, period: int | None = None) -> Iterator[list[str]]:
    if found := quality(games, period):
        figures = found.accuracy.text(".1%"), found.brier.text(".3f"), found.calibration_error.text(".3f")
        yield [*labels, str(found.games), *figures]


def _concessions(
    sources: dict[str, list[Scored]], model: Model, by_supply: dict[str, list[int | None]]
) -> Iterator[list[str]]:
    for source, games in sources.items():
        rules = {
            str(profile): [game.concessions(model.card.policy[profile]) for game in games]
            for profile in (Profile.TOURNAMENT, Profile.TESTING)
        }
        if not any(game.facts.paper_only for game in games):
            rules["supply rule"] = [by_supply[game.facts.id] for game in games]
        for rule, firsts in rules.items():
            count, wrong, saved = conceding(zip((game.facts for game in games), firsts, strict=True))
            yield [source, rule, f"{wrong} of {count}", share_text(wrong, count, 1), saved.text(".1%")]


def _charts(sources: dict[str, list[Scored]]) -> list[Chart]:
    accuracy: list[Line] = []
    brier: list[Line] = []
    calibration = [Line("perfect", np.arange(2), np.arange(2), 2, ":")]
    for (source, games), colour in zip(sources.items(), _CHART_SOURCES, strict=False):
        misses = [abs(game.p_win[:, SCORED_STEPS] - (np.arange(2) == game.facts.winner)[:, None]) for game in games]
        minutes = np.hstack([np.arange(m.shape[1]) * CHECKPOINT_FRAMES // FRAMES_PER_MINUTE for m in misses]).astype(
            int
        )
        # Only as far as a fifth of the games last.
        shown = np.arange(int(np.percentile([g.facts.frames for g in games], 80) / FRAMES_PER_MINUTE) + 1)
        for lines, values in ((accuracy, (np.sign(0.5 - np.hstack(misses)) + 1) / 2), (brier, np.hstack(misses) ** 2)):
            means = np.bincount(minutes, values.mean(0), len(shown)) / np.bincount(minutes, None, len(shown)).clip(1)
            lines.append(Line(source, shown + 0.5, means[shown], colour))
        calibration.append(Line(source, *reliability(games), colour, "o-"))
    return [
        Chart("Accuracy", "minute", accuracy, (0.3, 1)),
        Chart("Brier score", "minute", brier),
        Chart("Share that won", "estimate", calibration, (0, 1), x_in_percent=True),
    ]


def _hidden_section(hidden: HiddenErrors) -> Section:
    rows = [
        [name, guess, *("" if np.isnan(error) else f"{error:,.0f}" for error in errors)]
        for column, name in enumerate(HIDDEN)
        for guess, errors in zip(GUESSES, hidden.means[:, :, column], strict=True)
        if not np.isnan(errors).all()
    ]
    text = "Mean absolute error. The match-up's average at that time is from the model's training games."
    return Section("Estimates of the hidden features", text, Table(("Feature", "Guess", *PERIODS), rows, (0, 1)))
