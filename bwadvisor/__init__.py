"""Live win probability and advice for StarCraft: Brood War bots.

Each name is imported when it is first used, so a bot in a tournament loads only numpy and onnxruntime.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from broodwar.bwapi.client import connect as connect
    from broodwar.bwapi.layout import UnitCommand as UnitCommand
    from broodwar.bwapi.match import Match as Match
    from broodwar.errors import AdvisorError as AdvisorError
    from broodwar.game import Game as Game
    from broodwar.observation import Observation as Observation
    from broodwar.recording import read_games as read_games
    from broodwar.recording import write_games as write_games
    from broodwar.unit_types import UnitType as UnitType
    from predictor.advisor import Advice as Advice
    from predictor.advisor import Advisor as Advisor
    from predictor.model import load_model as load_model
    from predictor.policy import Action as Action
    from training.arena.fitness import fitness as fitness

_HOMES = {
    "Action": "predictor.policy",
    "Advice": "predictor.advisor",
    "Advisor": "predictor.advisor",
    "AdvisorError": "broodwar.errors",
    "Game": "broodwar.game",
    "Match": "broodwar.bwapi.match",
    "Observation": "broodwar.observation",
    "UnitCommand": "broodwar.bwapi.layout",
    "UnitType": "broodwar.unit_types",
    "connect": "broodwar.bwapi.client",
    "fitness": "training.arena.fitness",
    "load_model": "predictor.model",
    "read_games": "broodwar.recording",
    "write_games": "broodwar.recording",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return list(_HOMES)
