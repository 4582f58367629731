"""Commands that run in the background of a test."""

import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import psutil


@contextmanager
def started(*arguments, **options):
    command = [sys.executable, "-m", "bwadvisor", *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    # A test run in the background ignores Ctrl-C, and its children would inherit that.
    listen = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, start_new_session=True, preexec_fn=listen, **{**pipes, **options}) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def service(*arguments, bind="tcp://127.0.0.1:*"):
    """A running `serve`. Its `addresses` are the publisher's, if there is one, and then its own."""
    with started("serve", "--bind", bind, *arguments) as process:
        process.addresses = [process.stderr.readline().split()[-1] for _ in range(1 + ("--publish" in arguments))]
        yield process


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never came to pass"
        time.sleep(0.02)
    return result


def descendants(process):
    return psutil.Process(process.pid).children(recursive=True)


def leftovers(processes):
    """What is left of these processes: themselves, their sockets, their shared memory."""

    def runs(process):
        try:
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    names = [
        Path(stem + str(p.pid)) for p in processes for stem in ("/tmp/bwapi_socket_", "/dev/shm/bwapi_shared_memory_")
    ]
    return [*filter(runs, processes), *filter(Path.exists, names)]
