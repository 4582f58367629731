"""The bot's record of a game, as JSON lines under `bwapi-data/write/`."""

import json
import os
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

LOG_VERSION = 1
SUFFIX = ".jsonl"
WRITE_FOLDER = Path("bwapi-data", "write")
"""Relative, since hosts start the bot in the game's folder and forbid it to leave."""


class GameLog:
    """Every line is on disk as soon as it is written. A disk that refuses is no reason to stop playing."""

    def __init__(self, folder: Path) -> None:
        stamp = f"{time.strftime('%Y%m%d-%H%M%S')}-{time.time_ns() // 10**6 % 1000:03}"
        self.path = folder / f"bwadvisor-{stamp}-{os.getpid()}{SUFFIX}"
        self._faults: set[str] = set()
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)

    def write(self, event: str, **facts: Any) -> None:
        with suppress(OSError), self.path.open("a", encoding="ascii") as file:
            file.write(json.dumps({"event": event, **facts}) + "\n")

    def fault(self, part: str, frame: int, error: BaseException) -> None:
        """Note the first fault of each part."""
        if part not in self._faults:
            self._faults.add(part)
            place = error.__traceback__
            while place and place.tb_next:
                place = place.tb_next
            where = f"{Path(place.tb_frame.f_code.co_filename).name}:{place.tb_lineno}" if place else ""
            self.write("fault", part=part, frame=frame, error=f"{type(error).__name__}: {error}", where=where)
            with suppress(OSError):
                print(f"bwadvisor: the {part} failed, and the bot plays on: {error!a}", file=sys.stderr)
