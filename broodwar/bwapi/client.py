"""The connection to a BWAPI server: finding it, and passing the frame back and forth."""

import mmap
import time
from collections.abc import Callable, Iterator
from typing import Self

from broodwar.bwapi import table, transport
from broodwar.bwapi.layout import DATA_BYTES, OLDER_VERSIONS, SUPPORTED_VERSIONS, Event, game_views
from broodwar.bwapi.match import Match
from broodwar.errors import GameConnectionError

_RETRY_SECONDS = 0.02


class Client:
    """One connection, which lasts for any number of matches."""

    def __init__(self, pid: int, memory: mmap.mmap, channel: transport.Channel) -> None:
        self._name = f"game {pid}"
        self._channel = channel
        self._data = game_views(memory)
        self._event_count = self._data["eventCount"]
        self._events = self._data["events"]
        self._holds_frame = False
        self._played = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._channel.close()

    def matches(self) -> Iterator[Match]:
        """Each match, at its first frame. Ends when the game closes after a match."""
        while True:
            try:
                events = self.exchange()
            except GameConnectionError:
                if self._played:
                    return
                raise
            if any(event[0] == Event.MATCH_START for event in events):
                self._played = True
                match = Match(self._data, events, self.exchange)
                yield match
                for _ in match.frames():  # The game stands still unless every frame is answered.
                    pass

    def exchange(self) -> list[list[int]]:
        """Hand the frame back, wait for the next, and return its events."""
        try:
            if self._holds_frame:
                self._holds_frame = False
                self._channel.send(transport.FRAME_DONE)
            while (signal := self._channel.receive()) != transport.FRAME_READY:
                if not signal:
                    raise BrokenPipeError
        except TimeoutError:
            raise GameConnectionError(self._name, "stopped answering", "Start the game again") from None
        except OSError:
            raise GameConnectionError(self._name, "closed or died", "Start the game again") from None
        self._holds_frame = True
        events: list[list[int]] = self._events[: self._event_count.item()].tolist()
        return events


def connect(
    pid: int | None = None,
    wait: float = float("inf"),
    *,
    patience: float | None = None,
    check: Callable[[], None] = lambda: None,
) -> Client:
    """Attach to the game with this process id, or else to the first free one.

    Tries for `wait` seconds, and calls `check` in between, which may raise to give up. With `patience`,
    a POSIX server that is silent for so many seconds counts as dead.
    """
    deadline = time.monotonic() + wait
    while True:
        refusal = None
        for candidate in table.free_games() if pid is None else [pid]:
            try:
                return _attach(candidate, patience)
            except GameConnectionError as error:
                refusal = error
            except OSError:
                continue
        if refusal:
            raise refusal
        if time.monotonic() >= deadline:
            remedy = "Start StarCraft with BWAPI, or BWAPILauncher, and attach before the match begins"
            raise GameConnectionError(f"game {pid}" if pid else "BWAPI", "no game to attach to", remedy)
        check()
        time.sleep(_RETRY_SECONDS)


def _attach(pid: int, patience: float | None) -> Client:
    # OpenBW removes the memory's name as it accepts a client, so the mapping comes first.
    memory = transport.map_memory(pid, DATA_BYTES)
    version = int.from_bytes(memory[:4], "little")
    if not version:
        raise FileNotFoundError(pid)
    if version not in SUPPORTED_VERSIONS or len(memory) < DATA_BYTES:
        name = OLDER_VERSIONS.get(version, f"of version number {version}")
        remedy = "Use BWAPI 4.2.0 to 4.4.0, or OpenBW"
        raise GameConnectionError(f"game {pid}", f"runs BWAPI {name}, which is not supported", remedy)
    return Client(pid, memory, transport.dial(pid, patience))
