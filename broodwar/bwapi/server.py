"""The server's end of the protocol, for playing games back to a client without an engine."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from broodwar.bwapi import table, transport
from broodwar.bwapi.layout import CLIENT_VERSION, DATA_BYTES, Event, game_views

EventRow = tuple[int, int, int]


class Server:
    """Fill `data`, then `exchange`. What the client wrote can be read until the next exchange."""

    def __init__(self, pid: int) -> None:
        self.pid = pid
        self.data = game_views(transport.map_memory(pid, DATA_BYTES, create=True))
        self.data["client_version"][()] = CLIENT_VERSION
        self._table = table.advertise(pid)
        self._channel: transport.Channel | None = None

    def exchange(self, events: Sequence[EventRow]) -> None:
        """Hand a frame to the client, waiting for one to connect if need be, and wait for its answer."""
        if self._channel is None:
            self._channel = transport.accept(self.pid)
            table.withdraw(self.pid)
        for count in ("stringCount", "shapeCount", "commandCount", "unitCommandCount"):
            self.data[count][()] = 0
        self.data["eventCount"][()] = len(events)
        if len(events):
            self.data["events"][: len(events)] = events
        self._channel.send(transport.FRAME_READY)
        if not self._channel.receive():
            raise BrokenPipeError("the client has gone")

    def commands(self) -> list[list[int]]:
        return list(self.data["commands"][: self.data["commandCount"]].tolist())

    def end_match(self, won: bool) -> None:
        self.exchange([(Event.MATCH_FRAME, 0, 0), (Event.MATCH_END, won, 0)])
        self.data["isInGame"][()] = False
        self.exchange([(Event.MENU_FRAME, 0, 0)])

    def close(self) -> None:
        if self._channel:
            self._channel.close()
        transport.remove_names(self.pid)
        table.withdraw(self.pid)


@contextmanager
def serving(pid: int | None = None) -> Iterator[Server]:
    server = Server(pid or os.getpid())
    try:
        yield server
    finally:
        server.close()
