"""The shared memory and the signal channel: a named mapping and pipe on Windows, shm and a socket elsewhere."""

import mmap
import socket
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

TABLE = "game_list"
"""Names the table of games, where a process id names one game's memory."""


@dataclass(frozen=True)
class Channel:
    """`receive` gives no bytes, or raises OSError, once the other end has gone."""

    send: Callable[[bytes], object]
    receive: Callable[[], bytes | None]
    close: Callable[[], None]


if sys.platform == "win32":
    FRAME_READY, FRAME_DONE = b"\2\0\0\0", b"\1\0\0\0"

    def _pipe(pid: int) -> str:
        return rf"\\.\pipe\bwapi_pipe_{pid}"

    def map_memory(name: int | str, size: int, create: bool = False) -> mmap.mmap:
        # Windows makes a missing mapping, so absence shows as zeros. The size is always the full one,
        # lest a server that starts just now inherits a mapping that is too small.
        return mmap.mmap(-1, size, tagname=rf"Local\bwapi_shared_memory_{name}")

    def dial(pid: int, patience: float | None) -> Channel:
        pipe = Path(_pipe(pid)).open("r+b", buffering=0)  # noqa: SIM115
        return Channel(pipe.write, lambda: pipe.read(4), pipe.close)

    def accept(pid: int) -> Channel:
        from multiprocessing.connection import Listener

        with Listener(_pipe(pid), "AF_PIPE") as listener:
            pipe = listener.accept()

        def receive() -> bytes:
            try:
                return pipe.recv_bytes()
            except EOFError:
                return b""

        return Channel(pipe.send_bytes, receive, pipe.close)

    def remove_names(pid: int) -> None:
        """Windows removes the names with their last handle."""

else:
    FRAME_READY, FRAME_DONE = b"\2", b"\1"

    def socket_path(pid: int) -> Path:
        return Path(f"/tmp/bwapi_socket_{pid}")

    def _memory_path(name: int | str) -> Path:
        return Path(f"/dev/shm/bwapi_shared_memory_{name}")

    def map_memory(name: int | str, size: int, create: bool = False) -> mmap.mmap:
        path = _memory_path(name)
        if create:
            path.touch(0o600)
        with path.open("r+b") as file:
            if create:
                file.truncate(size)
            if not path.stat().st_size:
                raise FileNotFoundError(path)  # Its server has not sized it yet.
            return mmap.mmap(file.fileno(), 0)

    def _channel(connection: socket.socket) -> Channel:
        return Channel(connection.send, lambda: connection.recv(1), connection.close)

    def dial(pid: int, patience: float | None) -> Channel:
        connection = socket.socket(socket.AF_UNIX)
        try:
            connection.settimeout(patience)
            connection.connect(str(socket_path(pid)))
        except OSError:
            connection.close()
            raise
        return _channel(connection)

    def accept(pid: int) -> Channel:
        with socket.socket(socket.AF_UNIX) as listener:
            socket_path(pid).unlink(missing_ok=True)
            listener.bind(str(socket_path(pid)))
            listener.listen(0)
            connection, _ = listener.accept()
        remove_names(pid)
        return _channel(connection)

    def remove_names(pid: int) -> None:
        """Remove what a server leaves behind if no client ever comes."""
        socket_path(pid).unlink(missing_ok=True)
        _memory_path(pid).unlink(missing_ok=True)
