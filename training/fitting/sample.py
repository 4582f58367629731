"""The rows that a model is fitted on. Rows of one game are nearly copies, so every game gives equally many."""

import zlib
from dataclasses import dataclass

import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from broodwar.observation import View
from predictor.policy import STEP_FRAMES
from training.dataset import COLUMNS, FRAME, Dataset
from training.fitting.inputs import Basis, Inputs

MAX_ROWS = 80_000
_STEPS_PER_GAME = range(4, 49)
_HORIZON_FRAMES = (1440, 4320)
_HINDSIGHT_FRAMES = 8000
_TEACHER_C = 0.02


@dataclass(frozen=True)
class Sample:
    """Arrays by game, point of view and step."""

    rows: np.ndarray
    won: np.ndarray
    leads: np.ndarray
    """Now, and one and three minutes later or at the end."""

    @property
    def steps(self) -> int:
        return int(self.rows.shape[2])

    def of(self, games: np.ndarray) -> "Sample":
        return Sample(self.rows[games], self.won[games], self.leads[games])


def flat(array: np.ndarray) -> np.ndarray:
    """One row for each game, point of view and step."""
    return array.reshape(-1, *array.shape[3:])


def draw(dataset: Dataset, inputs: Inputs) -> Sample:
    games = dataset.games
    steps = int(np.clip(MAX_ROWS // (2 * len(games)), _STEPS_PER_GAME[0], _STEPS_PER_GAME[-1]))
    rows = np.empty((len(games), 2, steps, len(COLUMNS)), np.float32)
    leads = []
    for index, game in enumerate(games):
        sides = dataset.sides(game, hide_races=inputs.view is View.PLAYER)
        length, offset = len(sides[0]), zlib.crc32(game.id.encode()) / 2**32
        picks = ((np.arange(steps) + offset) * length / steps).astype(int)
        rows[index] = [side[picks] for side in sides]
        lead = inputs.leads(sides[0])
        later = [lead[np.minimum(picks + frames // STEP_FRAMES, length - 1)] for frames in (0, *_HORIZON_FRAMES)]
        leads.append([np.hstack(later), -np.hstack(later)])
    won = np.array([[[game.winner == player] * steps for player in (0, 1)] for game in games])
    return Sample(rows, won, np.array(leads, np.float32))


def hindsight(sample: Sample, inputs: Inputs) -> np.ndarray:
    """Each row's chance to win, judged by the minutes that followed it, and in the end by the result.

    The result alone is one bit for a whole game. This target also tells a narrow loss from a rout.
    """
    observer = Inputs(View.OBSERVER, inputs.features)
    encoded = observer.encode(flat(sample.rows))
    basis = Basis(observer, encoded).transform(encoded).reshape(*sample.won.shape, -1)
    gaps = flat(basis - basis[:, ::-1])
    design = np.hstack((gaps, gaps * flat(basis)[:, :1] / 2))
    teacher = LogisticRegression(C=_TEACHER_C / sample.steps, fit_intercept=False, max_iter=300)
    judged = expit(teacher.fit(design, flat(sample.won)).decision_function(design)).reshape(sample.won.shape)

    frames = sample.rows[..., FRAME]
    kept = np.exp(-(frames[..., -1] - frames[..., 0]) / (sample.steps - 1) / _HINDSIGHT_FRAMES)
    target, later = np.empty_like(judged), sample.won[..., 0].astype(float)
    for step in reversed(range(sample.steps)):
        target[..., step] = later = kept * later + (1 - kept) * judged[..., step]
    return flat(target)
