"""BWAPI's table of running games, through which a client finds a server."""

import time
from contextlib import suppress

import numpy as np

from broodwar.bwapi.layout import TABLE_ROW, TABLE_ROWS
from broodwar.bwapi.transport import TABLE, map_memory


def _table(create: bool = False) -> np.ndarray:
    return np.ndarray(TABLE_ROWS, TABLE_ROW, map_memory(TABLE, TABLE_ROWS * TABLE_ROW.itemsize, create))


def free_games() -> list[int]:
    """Process ids of servers without a client, oldest first. Dead servers stay listed."""
    try:
        rows = _table()
    except OSError:
        return []
    free = rows[(rows["serverProcessID"] != 0) & ~rows["isConnected"]]
    return list(free["serverProcessID"][free["lastKeepAliveTime"].argsort()].tolist())


def advertise(pid: int) -> np.ndarray:
    """List a server as free. On Windows the table lasts only while the result is kept."""
    rows = _table(create=True)
    listed = np.flatnonzero(rows["serverProcessID"] == pid)
    row = listed[0] if len(listed) else rows["lastKeepAliveTime"].argmin()
    rows[row] = pid, False, int(time.monotonic())
    return rows


def withdraw(pid: int) -> None:
    """Take a server off the list, since other clients would try its row for ever."""
    with suppress(OSError):
        rows = _table()
        rows[rows["serverProcessID"] == pid] = 0, False, 0
