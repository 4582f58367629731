"""What a game is played under, and what can come of it."""

from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from broodwar.engine import Engine
from broodwar.game import Game
from training.arena.entrant import Entrant


class Ending(StrEnum):
    PLAYED = "played"
    STOPPED = "stopped"
    CRASH = "crash"
    TIME_OUT = "time_out"


@dataclass(frozen=True)
class Rules:
    engine: Engine
    module_engine: Engine
    model: str = "gbt"
    profile: str = "never"
    stop_at: float | None = None
    referee_model: str = "gbt"
    max_frames: int = 86_400
    max_seconds: float = 1800
    record: bool = True
    source: str = "arena"


@dataclass(frozen=True)
class Bout:
    number: int
    entrants: tuple[Entrant, Entrant]
    races: tuple[str, str]
    map: Path
    heed_all_in: bool = True
    play_out: bool = True


@dataclass
class Result:
    """Seen from the first entrant, the bot."""

    ending: Ending
    score: float | None = None
    """1 for a win and 0 for a loss, or the estimate at which the game was stopped."""
    frames: int | None = None
    detail: str = ""
    early_frame: int | None = None
    early_p_win: float | None = None
    all_in_frame: int | None = None
    timing: dict[str, float] = field(default_factory=dict)
    cpu_seconds: float = 0
    """Of both engines and both bots, without the making of the recording."""


@dataclass
class Played:
    bout: Bout
    result: Result
    replay: bytes | None = None
    game: Game | None = None
    logs: dict[str, bytes] = field(default_factory=dict)
