"""Running all trials of the study, and setting the two ways of splitting side by side."""

from functools import partial
from itertools import product
from statistics import mode

import numpy as np

from broodwar.errors import InputError
from broodwar.logs import FRAMES_PER_MINUTE
from predictor.features import PAPER
from training.pages.document import Chart, Document, Line, Section, Table
from training.parallel import Workers
from training.selection import Progress
from training.study.experiment import CUTOFF_FRAMES, GRIDS, RANKED_BY, SETTING_NAMES, Outcome, Split, Trial, run_trial
from training.study.rows import Rows
from training.study.statistics import friedman, pairwise

MIN_GAMES = 3
_PUBLISHED = {"KNN": 0.976, "GBT": 0.859, "RF": 0.680, "MLP": 0.626, "LR": 0.614, "NB": 0.507}
_Results = dict[tuple[Split, str], list[Outcome]]


def study(
    rows: Rows, total: int, repeats: int, folds: int, tuning_rows: int, workers: Workers, progress: Progress
) -> Document:
    games = len(set(rows.game.tolist()))
    if games < MIN_GAMES:
        cause = f"{games} have a known winner, and splitting by game takes {MIN_GAMES}"
        raise InputError("the games", cause, "Name more games")
    trials = [Trial(name, split, n, folds, tuning_rows) for name, split, n in product(GRIDS, Split, range(repeats))]
    results: _Results = {(split, name): [] for split in Split for name in GRIDS}
    outcomes = progress(workers.map(partial(run_trial, rows), trials), "Fitting", len(trials))
    for outcome in sorted(outcomes, key=lambda outcome: outcome.trial.repeat):
        results[outcome.trial.split, outcome.trial.classifier].append(outcome)
    summary = (
        f"{len(rows.game):,} of {total:,} rows, from {games} games. {repeats} random splits, 70 to 30. Settings are "
        f"chosen by {folds}-fold cross-validation on at most {tuning_rows:,} of the training rows. A split by row "
        "puts moments of one game on both sides, so a model can score by recognising the game. Only the split "
        "by game says how well it predicts."
    )
    sections = [_accuracy(results), _over_time(results), _tests(results), _importance(results)]
    return Document("The paper's experiment, by row and by game", summary, sections)


def _accuracy(results: _Results) -> Section:
    def cells(split: Split, name: str) -> list[str]:
        scores = [outcome.accuracy for outcome in results[split, name]]
        setting = mode(outcome.setting for outcome in results[split, name])
        return [f"{np.median(scores):.1%}", f"{np.std(scores, ddof=1):.1%}", f"{SETTING_NAMES[name]} {setting}"]

    header = ("Classifier", "Published", "By row", "Deviation", "Chosen", "By game", "Deviation", "Chosen")
    rows = [[name, f"{_PUBLISHED[name]:.1%}", *cells(Split.ROW, name), *cells(Split.GAME, name)] for name in GRIDS]
    return Section(
        "Accuracy", "The median over the splits, and the standard deviation.", Table(header, rows, (0, 4, 7))
    )


def _over_time(results: _Results) -> Section:
    medians = {key: np.median([o.accuracy_before for o in outcomes], 0) for key, outcomes in results.items()}
    rows = [[name, split, *(f"{share:.1%}" for share in medians[split, name])] for name in GRIDS for split in Split]
    charts = [
        Chart(
            f"Split {split}",
            "minute",
            [Line(name, CUTOFF_FRAMES / FRAMES_PER_MINUTE, medians[split, name], i) for i, name in enumerate(GRIDS)],
            (0.4, 1),
        )
        for split in Split
    ]
    table = Table(("Classifier", "Split", *(f"{frame:,}" for frame in CUTOFF_FRAMES)), rows, (0, 1))
    return Section("Accuracy over time", "Over all test rows before each frame.", table, charts)


def _tests(results: _Results) -> Section:
    by_row, by_game = ({name: [o.accuracy for o in results[split, name]] for name in GRIDS} for split in Split)
    rows = [
        [f"{a.first} and {a.second}", *(f"{p:.2g}" for p in (a.holm, a.bonferroni, b.holm, b.bonferroni))]
        for a, b in zip(pairwise(by_row), pairwise(by_game), strict=True)
    ]
    text = f"Friedman's p is {friedman(by_row):.3g} by row and {friedman(by_game):.3g} by game. Below: paired t-tests."
    header = ("Pair", "By row, Holm", "By row, Bonferroni", "By game, Holm", "By game, Bonferroni")
    return Section("Do the classifiers differ?", text, Table(header, rows))


def _importance(results: _Results) -> Section:
    by_row, by_game = (np.mean(np.array([o.importance for o in results[split, RANKED_BY]]), 0) for split in Split)
    rows = [[PAPER[i], f"{100 * by_row[i]:.1f}", f"{100 * by_game[i]:.1f}"] for i in np.argsort(-by_game)]
    text = f"Points of accuracy that the {RANKED_BY} loses on test rows when the feature is shuffled."
    return Section("Feature importance", text, Table(("Feature", "By row", "By game"), rows))
