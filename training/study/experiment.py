"""One classifier on one split: choose its setting by cross-validation on 70%, and score it on the 30%."""

import warnings
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.inspection import permutation_importance
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

from training.study.rows import Rows

GRIDS: dict[str, tuple[Any, ...]] = {
    "KNN": (3, 5),
    "GBT": (5, 10),
    "RF": (5, 10),
    "MLP": ((4, 5), (10, 10)),
    "LR": (0.3, 0.5),
    "NB": (1, 2),
}
SETTING_NAMES = {"KNN": "k", "GBT": "depth", "RF": "depth", "MLP": "layers", "LR": "regularisation", "NB": "smoothing"}
RANKED_BY = "GBT"
CUTOFF_FRAMES = np.arange(4500, 45_001, 4500)
TRAINING_SHARE = 0.7
_TREES = 150
_IMPORTANCE_ROWS = 2000


class Split(StrEnum):
    ROW = "by row"
    GAME = "by game"


@dataclass(frozen=True)
class Trial:
    classifier: str
    split: Split
    repeat: int
    folds: int
    tuning_rows: int


class Outcome(NamedTuple):
    trial: Trial
    setting: Any
    accuracy: float
    accuracy_before: np.ndarray
    """Over the test rows before each of `CUTOFF_FRAMES`."""
    importance: np.ndarray | None


def _classifier(name: str, setting: Any, rows: int) -> Any:
    if name == "KNN":
        return KNeighborsClassifier(min(setting, rows))
    if name == "GBT":
        return HistGradientBoostingClassifier(
            max_iter=_TREES, max_depth=setting, max_leaf_nodes=None, max_bins=32, early_stopping=False, random_state=0
        )
    if name == "RF":
        return RandomForestClassifier(_TREES, max_depth=setting, random_state=0)
    if name == "MLP":
        network = MLPClassifier(setting, activation="logistic", solver="lbfgs", max_iter=100, random_state=0)
        return make_pipeline(StandardScaler(), network)
    if name == "LR":  # The paper's strength is for the mean loss, and scikit-learn's C for the sum.
        return make_pipeline(StandardScaler(), LogisticRegression(C=1 / (setting * rows), max_iter=150))
    return MultinomialNB(alpha=setting)


def _fitted(name: str, setting: Any, rows: Rows) -> Any:
    if len(set(rows.a_won)) < 2:  # A few games can all have the same winner.
        return KNeighborsClassifier(1).fit(rows.features[:1], rows.a_won[:1])
    return _classifier(name, setting, len(rows.game)).fit(rows.features, rows.a_won)


def _shuffled_ranks(rows: Rows, split: Split, random: np.random.Generator) -> np.ndarray:
    """For each row, the place of its row or its game in a random order."""
    units = np.unique(rows.game, return_inverse=True)[1] if split is Split.GAME else np.arange(len(rows.game))
    return random.permutation(units.max() + 1)[units]


def run_trial(rows: Rows, trial: Trial) -> Outcome:
    """`rows` are in random order. All classifiers get the same split, so that their scores can be paired."""
    random = np.random.default_rng(trial.repeat)
    ranks = _shuffled_ranks(rows, trial.split, random)
    is_training = ranks < round(TRAINING_SHARE * (ranks.max() + 1))
    training, test = rows.of(is_training), rows.of(~is_training)
    tuning = training.of(np.arange(len(training.game))[: trial.tuning_rows])
    folds = _shuffled_ranks(tuning, trial.split, random) % trial.folds

    def cross_validated(setting: Any) -> float:
        parts = ((tuning.of(folds != fold), tuning.of(folds == fold)) for fold in np.unique(folds))
        return float(np.mean([_fitted(trial.classifier, setting, a).score(b.features, b.a_won) for a, b in parts]))

    with threadpool_limits(1), warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # The paper fixes the number of iterations.
        setting = max(GRIDS[trial.classifier], key=cross_validated)
        model = _fitted(trial.classifier, setting, training)
        right = model.predict(test.features) == test.a_won
        importance = None
        if trial.classifier == RANKED_BY:
            some = test.features[:_IMPORTANCE_ROWS], test.a_won[:_IMPORTANCE_ROWS]
            importance = permutation_importance(model, *some, n_repeats=1, random_state=0).importances_mean
    before = test.features[:, :1] < CUTOFF_FRAMES
    return Outcome(
        trial, setting, float(right.mean()), right.astype(float) @ before / before.sum(0).clip(1), importance
    )
