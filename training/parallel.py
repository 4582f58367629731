"""Running one function over many items: here, in local processes, or on a Dask cluster."""

import multiprocessing
import os
import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import Any, TypeVar

from joblib import cpu_count

from broodwar.engine import signal_when_orphaned
from broodwar.errors import AdvisorError, InputError

T = TypeVar("T")
R = TypeVar("R")
_CONNECT_SECONDS = 10


@dataclass(frozen=True)
class Workers:
    jobs: int | None = None
    """Local processes. None is one for each core."""
    scheduler: str | None = None
    """The address of a Dask scheduler. Items and results travel to and fro, so no disk need be shared."""

    def map(self, work: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
        """The results as they are finished. Only a few items are in memory at a time."""
        jobs = self.jobs or cpu_count()
        if jobs == 1 and not self.scheduler:
            yield from map(work, items)
            return
        pending = iter(items)
        with _cluster(self.scheduler) if self.scheduler else _processes(jobs) as (executor, width):
            running: set[Future[R]] = set()
            while True:
                room = islice(pending, max(0, 2 * width() - len(running)))
                running |= {executor.submit(_run, work, item) for item in room}
                if not running:
                    return
                done, running = wait(running, return_when=FIRST_COMPLETED)
                yield from (future.result() for future in done)


def _run(work: Callable[[T], R], item: T) -> R:
    try:
        return work(item)
    except SystemExit:  # A pool would take it for the item's result, and keep the worker alive.
        os._exit(1)


def _become_worker() -> None:
    """Leave Ctrl-C to the parent, and unwind when told to stop or orphaned, so that engines stop too."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    signal_when_orphaned(signal.SIGTERM)


@contextmanager
def _processes(jobs: int) -> Iterator[tuple[Executor, Callable[[], int]]]:
    others = set(multiprocessing.active_children())
    with ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _become_worker) as pool:
        try:
            yield pool, lambda: jobs
        except BrokenProcessPool as error:
            raise AdvisorError("a worker", "was killed", "Run the command again, with fewer --jobs") from error
        except BaseException:
            for worker in set(multiprocessing.active_children()) - others:
                worker.terminate()
            raise


@contextmanager
def _cluster(address: str) -> Iterator[tuple[Executor, Callable[[], int]]]:
    from distributed import Client

    try:
        client: Any = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise InputError(address, "no Dask scheduler answers", "Check --scheduler") from error
    with client:
        yield client.get_executor(pure=False), lambda: max(1, sum(client.nthreads().values()))
