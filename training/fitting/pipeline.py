"""The stages of a model in a row, in scikit-learn and as one ONNX graph."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from broodwar.errors import AdvisorError
from broodwar.observation import View
from predictor.features import HIDDEN
from predictor.model import ESTIMATES, P_WIN, Card, Model
from training.dataset import mirror
from training.fitting.forecaster import Forecaster
from training.fitting.graph import Graph
from training.fitting.heads import Head, Lesson, Stages
from training.fitting.inputs import Basis, Inputs
from training.fitting.sample import Sample, flat, hindsight

_ROUNDING = 1e-4
# Rounding can also swap two equally near neighbours, or cross a forest's split, in a rare row.
_TIE_SHARE, _TIE_SIZE = 0.01, 0.05


class Front:
    """The stages that all classifiers share."""

    def __init__(self, inputs: Inputs, sample: Sample) -> None:
        self.inputs = inputs
        encoded, self._target = inputs.encode(flat(sample.rows)), hindsight(sample, inputs)
        self.basis = Basis(inputs, encoded)
        self.forecaster = Forecaster(inputs, sample, encoded, self.basis.transform(encoded), self._target)

    def stages(self, rows: np.ndarray) -> Stages[np.ndarray]:
        encoded = self.inputs.encode(rows)
        basis = self.basis.transform(encoded)
        return Stages(encoded, basis, self.forecaster.predict(basis))

    def lesson(self, sample: Sample) -> Lesson:
        """What a head learns from, given the sample that this front was fitted on."""
        stages = self.stages(flat(sample.rows))
        return Lesson(self.inputs, stages, self.forecaster.forecasts, self._target, 1 / sample.steps)


@dataclass(frozen=True)
class Pipeline:
    front: Front
    head: Head
    slope: float = 1
    shift: float = 0

    def log_odds(self, rows: np.ndarray) -> np.ndarray:
        """Before calibration. The observer's is half the difference between the two points of view."""
        own = self.head.log_odds(self.front.stages(rows))
        if self.front.inputs.view is View.PLAYER:
            return own
        return np.asarray((own - self.head.log_odds(self.front.stages(mirror(rows)))) / 2)

    def p_win(self, rows: np.ndarray) -> np.ndarray:
        return np.asarray(expit(self.slope * self.log_odds(rows) + self.shift))

    def export(self, card: Card, test_rows: np.ndarray) -> bytes:
        """The model file, which onnxruntime has been seen to run with scikit-learn's results."""
        front = self.front
        graph = Graph(len(front.inputs.names))
        encoded = front.inputs.export(graph)
        basis = front.basis.export(graph, encoded)
        outputs = front.forecaster.export(graph, basis)
        log_odds, weights = self.head.export(graph, Stages(encoded, basis, outputs)), [[self.slope]]
        if card.view is View.OBSERVER:
            log_odds, weights = (
                graph.op("Reshape", log_odds, np.array([-1, 2])),
                [[self.slope / 2], [-self.slope / 2]],
            )
        calibrated = graph.op("Gemm", log_odds, np.array(weights, float), np.array([self.shift], float))
        # onnxruntime's sigmoid is an approximation that can stray just past 0 and 1.
        graph.output(P_WIN, graph.op("Clip", graph.op("Sigmoid", calibrated), 0.0, 1.0), 1)
        if card.view is View.PLAYER:
            graph.output(ESTIMATES, front.forecaster.export_hidden(graph, encoded, outputs), len(HIDDEN))
        data = graph.serialise(card.to_metadata())
        self._verify(Model(data), test_rows)
        return data

    def _verify(self, model: Model, rows: np.ndarray) -> None:
        gaps = np.abs(model.p_win(rows) - self.p_win(rows))
        agrees = bool(gaps.max() <= _TIE_SIZE and np.mean(gaps > _ROUNDING) <= _TIE_SHARE)
        if model.card.view is View.PLAYER:
            encoded, _, outputs = self.front.stages(rows)
            agrees &= np.allclose(model.hidden(rows), self.front.forecaster.hidden(encoded, outputs), 0.01, 1)
        if not agrees:
            cause = f"ONNX and scikit-learn disagree (the estimate by up to {gaps.max():.2%}), so nothing was written"
            raise AdvisorError("the export", cause, "Upgrade skl2onnx and onnxruntime, or try another --classifier")
