"""Starting OpenBW's `BWAPILauncher`, and leaving nothing of it behind."""

import ctypes
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from broodwar.bwapi import table, transport
from broodwar.bwapi.client import Client, connect
from broodwar.errors import GameConnectionError, InputError

PATIENCE_SECONDS = 60.0
"""An engine that is silent for so long has hung."""
_ARCHIVES = ("StarDat.mpq", "BrooDat.mpq", "Patch_rt.mpq")
_PR_SET_PDEATHSIG = 1
_prctl = ctypes.CDLL(None).prctl if sys.platform == "linux" else None


def signal_when_orphaned(number: int) -> None:
    """Have Linux send this process a signal when its parent dies."""
    if _prctl:
        _prctl(_PR_SET_PDEATHSIG, number)


class EngineRefusalError(GameConnectionError):
    """The engine met something that it does not implement, and said so."""


@dataclass(frozen=True)
class Process:
    """A running program, with its output in a file."""

    popen: subprocess.Popen[bytes]
    log: Path

    def last_words(self) -> str:
        lines = self.log.read_bytes()[-2000:].decode(errors="replace").splitlines()
        return next((line for line in reversed(lines) if line.strip() not in ("", "sync_functions")), "no output")

    def check(self) -> None:
        if self.popen.poll() is not None:
            raise GameConnectionError("the engine", f"stopped ({self.last_words()})", "Check the engine and its data")

    def connect(self, patience: float = PATIENCE_SECONDS) -> Client:
        return connect(self.popen.pid, patience, patience=patience, check=self.check)


@contextmanager
def running(command: Sequence[str], folder: Path, variables: Mapping[str, str], log: Path) -> Iterator[Process]:
    """Run a program for the length of the block. It dies with this process, even at a kill."""
    if sys.platform != "linux":
        raise InputError(command[0], "can be run only on Linux", "On Windows, attach to the retail game")
    with log.open("wb") as output:  # The engine prints all the time, and would fill a pipe.
        popen = subprocess.Popen(
            command,
            cwd=folder,
            env={**os.environ, **variables},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            process_group=0,
            preexec_fn=lambda: signal_when_orphaned(signal.SIGKILL),
        )
    try:
        yield Process(popen, log)
    finally:
        with suppress(ProcessLookupError):
            os.killpg(popen.pid, signal.SIGKILL)
        popen.wait()
        transport.remove_names(popen.pid)
        table.withdraw(popen.pid)


@dataclass(frozen=True)
class Engine:
    program: Path
    game_data: Path

    @classmethod
    def locate(cls, program: Path | None = None, game_data: Path | None = None) -> Self:
        """The engine as named here, or else by BWADVISOR_ENGINE and BWADVISOR_GAME_DATA."""
        name = program or os.environ.get("BWADVISOR_ENGINE")
        data = game_data or os.environ.get("BWADVISOR_GAME_DATA")
        remedy = "Name OpenBW's BWAPILauncher with --engine or BWADVISOR_ENGINE"
        if not name:
            raise InputError("the engine", "is not named", remedy)
        if not (found := shutil.which(Path(name).absolute()) or shutil.which(name)):
            raise InputError(name, "is not a program", remedy)
        remedy = "Name the folder of the game's three MPQ files with --game-data or BWADVISOR_GAME_DATA"
        if not data:
            raise InputError("the game data", "is not named", remedy)
        if missing := [archive for archive in _ARCHIVES if not Path(data, archive).is_file()]:
            raise InputError(data, f"has no {missing[0]} (the case matters)", remedy)
        return cls(Path(found).absolute(), Path(data).absolute())

    def for_modules(self, program: Path | None = None) -> Self:
        """The launcher that hosts AI modules: as named here or by BWADVISOR_MODULE_ENGINE, or else this one."""
        name = program or os.environ.get("BWADVISOR_MODULE_ENGINE")
        return self.locate(Path(name), self.game_data) if name else self

    @contextmanager
    def start(
        self, folder: Path, menu: Mapping[str, str], variables: Mapping[str, str] | None = None
    ) -> Iterator[Process]:
        """Run the launcher in `folder`. `menu` holds keys of the `[auto_menu]` section of `bwapi.ini`."""
        keys = {"auto_menu": "SINGLE_PLAYER", "game_type": "MELEE", "auto_restart": "OFF", **menu}
        settings = {
            "OPENBW_MPQ_PATH": str(self.game_data),
            "OPENBW_ENABLE_UI": "0",
            "OPENBW_GAME_SPEED": "0",
            "OPENBW_LAN_MODE": "LOCAL",  # Its TCP mode listens on every interface.
            **{f"BWAPI_CONFIG_AUTO_MENU__{key.upper()}": value for key, value in keys.items()},
            **(variables or {}),
        }
        with running([str(self.program)], folder, settings, folder / "engine.log") as process:
            yield process

    @contextmanager
    def play_replay(self, replay: bytes, patience: float = PATIENCE_SECONDS) -> Iterator[Client]:
        """A client on a replay of the 1.16.1 format."""
        with tempfile.TemporaryDirectory(prefix="bwadvisor-") as name:
            Path(name, "game.rep").write_bytes(replay)
            with self.start(Path(name), {"map": "game.rep"}) as process, process.connect(patience) as client:
                try:
                    yield client
                except GameConnectionError as error:
                    with suppress(subprocess.TimeoutExpired):
                        process.popen.wait(1)  # Its output is buffered until it exits.
                    words = process.last_words()
                    kind = EngineRefusalError if words.startswith("Error: ") else GameConnectionError
                    raise kind("the engine", f"{error.cause} ({words})", "Try another replay") from error
