"""Our own server on a thread, under a process id that no process has."""

import itertools
import os
import threading
from contextlib import contextmanager, suppress

from broodwar.bwapi.client import connect
from broodwar.bwapi.server import serving

_pids = itertools.count((1 << 30) + 1000 * (os.getpid() % 100_000))


@contextmanager
def server_running(script):
    """Yield the process id of a server on which `script(server)` runs."""

    def run():
        with suppress(ConnectionError):
            script(server)
        server.close()

    with serving(next(_pids)) as server:
        thread = threading.Thread(target=run, daemon=True)
        thread.start()
        yield server.pid
        thread.join(5)


@contextmanager
def client_of(script):
    with server_running(script) as pid, connect(pid, 10, patience=60) as client:
        yield client
