"""Assembling one ONNX graph from plain operators and from estimators that skl2onnx converts."""

from itertools import count
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, compose, helper, numpy_helper
from skl2onnx import to_onnx

from predictor.model import INPUT

# Well within onnxruntime 1.20.1, the last build for 32-bit Windows.
_IR_VERSION = 8
_OPSETS = {"": 17, "ai.onnx.ml": 3}


class Graph:
    """Values are known by their names, which `op` and `estimator` return.

    For a single row, the time goes by the number of operators and hardly by their size.
    """

    def __init__(self, width: int) -> None:
        self._width = width
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []
        self._outputs: list[onnx.ValueInfoProto] = []
        self._names = (f"v{number}" for number in count())

    def op(self, kind: str, *inputs: str | np.ndarray | float, **attributes: Any) -> str:
        """An operator's result. Inputs that are not names become constants."""
        result = next(self._names)
        self._nodes.append(helper.make_node(kind, list(map(self._value, inputs)), [result], **attributes))
        return result

    def _value(self, value: str | np.ndarray | float) -> str:
        if isinstance(value, str):
            return value
        array = np.asarray(value)
        array = array.astype(np.float32 if array.dtype.kind == "f" else np.int64)
        self._constants.append(numpy_helper.from_array(array, next(self._names)))
        return self._constants[-1].name

    def columns(self, value: str, columns: Any) -> str:
        return self.op("Gather", value, np.asarray(columns), axis=1)

    def estimator(self, fitted: Any, value: str, **options: Any) -> str:
        """A scikit-learn regressor's prediction for `value`, with a column for each of its outputs."""
        sample = np.zeros((1, fitted.n_features_in_), np.float32)
        converted = to_onnx(fitted, sample, target_opset=_OPSETS, options=options or None)
        part = compose.add_prefix(converted, f"{next(self._names)}_").graph
        nodes, result = list(part.node), part.output[0].name
        # skl2onnx ends a network by flattening its outputs into one column.
        if getattr(fitted, "n_outputs_", 1) > 1:
            result = nodes.pop().input[0]
        self._nodes += [helper.make_node("Identity", [value], [part.input[0].name]), *nodes]
        self._constants += part.initializer
        return str(result)

    def output(self, name: str, value: str, width: int) -> None:
        self._nodes.append(helper.make_node("Identity", [value], [name]))
        self._outputs.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, ["rows", width]))

    def serialise(self, metadata: dict[str, str]) -> bytes:
        rows = helper.make_tensor_value_info(INPUT, TensorProto.FLOAT, ["rows", self._width])
        graph = helper.make_graph(self._nodes, "bwadvisor", [rows], self._outputs, self._constants)
        domains = sorted({node.domain for node in self._nodes})
        opsets = [helper.make_opsetid(domain, _OPSETS.get(domain, 1)) for domain in domains]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=_IR_VERSION, producer_name="bwadvisor")
        helper.set_model_props(model, metadata)
        return bytes(model.SerializeToString())
