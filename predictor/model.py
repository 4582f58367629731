"""The model file: one ONNX graph, with all that is needed to use it in its metadata."""

import json
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, Self

import numpy as np
import onnxruntime

from broodwar.errors import InputError
from broodwar.files import StrPath
from broodwar.observation import View
from predictor.features import FEATURE_VERSION, TRACKED
from predictor.policy import Profile, Thresholds

FORMAT_VERSION = 1
MAX_MODEL_BYTES = 256 << 20
SHIPPED = ("gbt", "knn")
INPUT, P_WIN, ESTIMATES = "features", "p_win", "hidden"
_PREFIX = "bwadvisor."
_RETRAIN = "Train it again with `bwadvisor train`"


@dataclass(frozen=True)
class Card:
    """What a model file says about itself."""

    view: View
    features: tuple[str, ...]
    """The columns of its input."""
    policy: dict[Profile, Thresholds]
    training: dict[str, Any] = field(default_factory=dict)
    scores: dict[str, Any] = field(default_factory=dict)

    def to_metadata(self) -> dict[str, str]:
        entries = {"format_version": FORMAT_VERSION, "feature_version": FEATURE_VERSION, **asdict(self)}
        return {_PREFIX + key: json.dumps(value) for key, value in entries.items()}

    @classmethod
    def from_metadata(cls, metadata: dict[str, str], subject: object) -> Self:
        def entry(key: str) -> Any:
            return json.loads(metadata[_PREFIX + key])

        if f"{_PREFIX}format_version" not in metadata:
            raise InputError(subject, "is an ONNX model, but not one of bwadvisor's", "Make one with `bwadvisor train`")
        try:
            if (version := entry("format_version")) != FORMAT_VERSION:
                cause = f"has format version {version}, and this release reads version {FORMAT_VERSION}"
                raise InputError(subject, cause, "Upgrade bwadvisor")
            if (version := entry("feature_version")) != FEATURE_VERSION:
                cause = f"uses features of version {version}, and this release computes version {FEATURE_VERSION}"
                raise InputError(subject, cause, _RETRAIN)
            view, features = View(entry("view")), tuple(entry("features"))
            if features != tuple(name for name in TRACKED[view] if name in features):
                odd = next((name for name in features if name not in TRACKED[view]), "another order")
                raise InputError(subject, f"expects other features than this release computes ({odd})", _RETRAIN)
            policy = {profile: Thresholds(**entry("policy")[profile]) for profile in Profile}
            return cls(view, features, policy, entry("training"), entry("scores"))
        except InputError:
            raise
        except (KeyError, TypeError, ValueError) as error:
            raise InputError(subject, f"has damaged metadata ({error!r})", _RETRAIN) from error


def open_session(graph: bytes) -> Any:
    """An onnxruntime session that runs on the caller's thread alone."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 4
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


class Model:
    """A loaded model. Its methods take rows as the tracker gives them, and any number of games may share it."""

    def __init__(self, graph: bytes, subject: object = "the model") -> None:
        try:
            self._session = open_session(graph)
        except Exception as error:  # onnxruntime's errors have no common base.
            cause = "is cut, damaged or not an ONNX model" if graph else "is empty"
            raise InputError(subject, cause, "Copy the file again, or make one with `bwadvisor train`") from error
        self.card = Card.from_metadata(self._session.get_modelmeta().custom_metadata_map, subject)
        inputs = [(item.name, item.shape[1:]) for item in self._session.get_inputs()]
        if inputs != [(INPUT, [len(self.card.features)])]:
            raise InputError(subject, "expects other features than its metadata lists", _RETRAIN)
        self._columns = np.array([TRACKED[self.card.view].index(name) for name in self.card.features])

    def p_win(self, rows: np.ndarray) -> np.ndarray:
        return self._run(P_WIN, rows).ravel()

    def hidden(self, rows: np.ndarray) -> np.ndarray:
        """A player's estimates of the columns `HIDDEN`."""
        return self._run(ESTIMATES, rows)

    def _run(self, output: str, rows: np.ndarray) -> np.ndarray:
        # In pieces, since the KNN holds the distance from every row to every point.
        pieces = np.array_split(rows.take(self._columns, 1), len(rows) // 512 + 1)
        return np.concatenate([self._session.run([output], {INPUT: piece})[0] for piece in pieces])

    def single(self) -> Callable[[np.ndarray], float]:
        """`p_win` for one row, on buffers that are bound once, which halves onnxruntime's overhead."""
        row, result = np.zeros((1, len(self._columns)), np.float32), np.zeros((1, 1), np.float32)
        binding = self._session.io_binding()
        binding.bind_input(INPUT, "cpu", 0, np.float32, row.shape, row.ctypes.data)
        binding.bind_output(P_WIN, "cpu", 0, np.float32, result.shape, result.ctypes.data)
        run, columns, flat = self._session.run_with_iobinding, self._columns, row[0]

        def estimate(features: np.ndarray) -> float:
            features.take(columns, None, flat, "clip")
            run(binding)
            return float(result.item())

        return estimate


def load_model(model: Model | StrPath = "gbt", view: View | str | None = None) -> Model:
    """A shipped model by name, or a file. A file has its own view, which `view` may only confirm."""
    if isinstance(model, str) and model in SHIPPED:
        return _shipped(model, View(view or View.PLAYER))
    loaded = model if isinstance(model, Model) else _read(Path(model))
    if view and loaded.card.view != View(view):
        cause = f"is a model of the {loaded.card.view} view"
        raise InputError(model, cause, f"Ask for that view, or train one with --view {view}")
    return loaded


def shipped_path(name: str, view: View | str) -> Path:
    return Path(__file__).resolve().with_name("models") / f"{name}-{view}.onnx"


@cache
def _shipped(name: str, view: View) -> Model:
    return _read(shipped_path(name, view))


def _read(path: Path) -> Model:
    if not path.is_file():
        raise InputError(path, "no such model file", f"Name an .onnx file, or one of {', '.join(SHIPPED)}")
    if path.stat().st_size > MAX_MODEL_BYTES:
        raise InputError(path, f"is over the limit of {MAX_MODEL_BYTES >> 20} MB", "Name a model of bwadvisor's")
    return Model(path.read_bytes(), path)
