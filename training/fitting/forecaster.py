"""A small network that estimates what is hidden, and how the leads will stand in a few minutes.

Every row has true values for these, so they can be learnt from far fewer games than the winner can.
"""

import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPRegressor

from broodwar.observation import View
from predictor.features import HIDDEN, mirrored
from training.dataset import COLUMN
from training.fitting.graph import Graph
from training.fitting.inputs import Inputs
from training.fitting.sample import Sample, flat
from training.scoring.hidden import LAST_SEEN

_UNITS = 48
_BATCH_ROWS = 256
_UPDATES = 2500
_MAX_LEAD = 3

_STARTING_POINTS = {
    **{
        name: mirrored(name) for name in ("EnemyTotalMinerals", "EnemySupply", "EnemyTotalSupply", "EnemyBuildingValue")
    },
    **{name: LAST_SEEN[name] for name in ("EnemyAirUnitValue", "EnemyObservedResourceValue")},
}
"""The network learns a hidden feature's distance from this known one, or else from zero."""


class Forecaster:
    def __init__(
        self, inputs: Inputs, sample: Sample, encoded: np.ndarray, basis: np.ndarray, target: np.ndarray
    ) -> None:
        leads = np.clip(flat(sample.leads), -_MAX_LEAD, _MAX_LEAD)
        wanted = np.column_stack((target, leads))
        self.forecasts = wanted.shape[1]
        """So many leading outputs bear on winning. The player's view has the hidden features after them."""
        if inputs.view is View.PLAYER:
            self._start = inputs.weights([{_STARTING_POINTS.get(name, ""): 1} for name in HIDDEN])
            rest = flat(sample.rows)[:, [COLUMN[name] for name in HIDDEN]] - encoded @ self._start
            self._unit = np.abs(rest).mean(0) / 2 + 1
            wanted = np.hstack((wanted, np.arcsinh(rest / self._unit)))
        self._mean, self._spread = wanted.mean(0), wanted.std(0) + 1e-3
        batch = min(_BATCH_ROWS, len(basis))
        epochs = min(_UPDATES * batch // len(basis) + 1, 100)
        self._network = MLPRegressor(
            hidden_layer_sizes=(_UNITS,),
            alpha=0.3,
            learning_rate_init=0.002,
            batch_size=batch,
            max_iter=epochs,
            random_state=0,
        )
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)  # Stopping early is the regulariser.
            # scikit-learn takes Ctrl-C for a wish to keep the half-trained network.
            warnings.filterwarnings("error", "Training interrupted")
            try:
                self._network.fit(basis, ((wanted - self._mean) / self._spread).astype(np.float32))
            except UserWarning:
                raise KeyboardInterrupt from None

    def predict(self, basis: np.ndarray) -> np.ndarray:
        """All outputs, standardised."""
        return np.asarray(self._network.predict(basis))

    def export(self, graph: Graph, basis: str) -> str:
        return graph.estimator(self._network, basis)

    def hidden(self, encoded: np.ndarray, outputs: np.ndarray) -> np.ndarray:
        rest = np.sinh((outputs * self._spread + self._mean)[:, self.forecasts :]) * self._unit
        return np.asarray(np.maximum(encoded @ self._start + rest, 0))

    def export_hidden(self, graph: Graph, encoded: str, outputs: str) -> str:
        unscale = np.diag(self._spread)[:, self.forecasts :]
        rest = graph.op("Sinh", graph.op("Gemm", outputs, unscale, self._mean[self.forecasts :]))
        return graph.op("Relu", graph.op("Gemm", encoded, self._start, graph.op("Mul", rest, self._unit)))
