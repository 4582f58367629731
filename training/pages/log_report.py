"""One game's page from the bot's own log."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from bot.game_log import LOG_VERSION
from broodwar.errors import InputError
from broodwar.logs import clock
from broodwar.observation import View
from predictor.advisor import Advice
from predictor.features import HIDDEN, TRACKED
from predictor.model import Model
from predictor.policy import Action
from training.pages.document import Document
from training.pages.game_report import Side, report

MAX_LOG_BYTES = 64 << 20
_REMEDY = "Name a recording, a replay, or a log from bwapi-data/write"


def report_of_log(path: Path, model: Model) -> Document:
    if path.stat().st_size > MAX_LOG_BYTES:
        raise InputError(path, f"is over the limit of {MAX_LOG_BYTES >> 20} MB for a log", _REMEDY)
    events: dict[str, list[dict[str, Any]]] = {"start": [], "estimate": [], "advice": [], "end": [], "fault": []}
    lines = list(filter(str.strip, path.read_text("utf-8-sig", "replace").splitlines()))
    try:
        entries = list(map(json.loads, lines[:-1]))
        with suppress(ValueError):  # A host may kill the bot in the middle of a line.
            entries += map(json.loads, lines[-1:])
        for entry in entries:
            events[entry["event"]].append(entry)
        (start,) = events["start"]
        if start["version"] != LOG_VERSION:
            cause = f"has log version {start['version']!r}, and this release reads version {LOG_VERSION}"
            raise InputError(path, cause, "Upgrade bwadvisor")
        if not events["estimate"]:
            raise InputError(path, "has no estimate, since the advisor did not run", "Report the game's replay")
        return _report(start, events, model)
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise InputError(path, f"is not a log of the bot's ({error!r})", _REMEDY) from error


def _report(start: dict[str, Any], events: dict[str, list[dict[str, Any]]], model: Model) -> Document:
    names, estimates = TRACKED[View.PLAYER], sorted(events["estimate"], key=lambda entry: entry["frame"])
    rows = np.array([[entry["features"][name] for name in names] for entry in estimates], np.int32)
    features = dict(zip((*names, *HIDDEN), (*rows.T, *model.hidden(rows.astype(np.float32)).T), strict=True))
    changes = [Advice(e["frame"], e["p_win"], Action(e["advice"]), e["reason"]) for e in events["advice"]]
    own, enemy = (f"{name} ({race})" for name, race in zip(start["names"], start["races"], strict=True))
    side = Side(own, np.array([entry["p_win"] for entry in estimates], float), changes, features)
    end = events["end"][0] if events["end"] else None
    outcome = "The log stops before the end" if end is None else f"{own} {'won' if end['won'] else 'did not win'}"
    summary = f"{outcome}. {clock((end or estimates[-1])['frame'])} on {start['map']}. From the bot's own log."
    return report(f"{own} against {enemy}", summary, features["Frame"], [side], None)
