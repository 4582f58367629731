"""Where output goes: data to standard output or a file, messages and progress to standard error."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO, TypeVar

from broodwar.errors import InputError
from broodwar.files import whole_file
from broodwar.text import printable

T = TypeVar("T")


def say(message: object) -> None:
    """Print one line on standard error. Names from games may be in it."""
    print(printable(str(message)), file=sys.stderr, flush=True)


def complain(error: Exception) -> None:
    """Report bad input in one line: the file, the cause and the remedy."""
    if isinstance(error, OSError):
        remedy = "Check the path, its rights and the free space"
        error = InputError(error.filename or "the output", error.strerror or str(error), remedy)
    say(f"bwadvisor: {error}")


def progress(items: Iterable[T], label: str, total: int | None = None) -> Iterable[T]:
    """The items, with a progress bar if standard error is a terminal."""
    if not sys.stderr.isatty():
        return items
    from rich.console import Console
    from rich.progress import track

    return track(items, label, total=total, console=Console(stderr=True), transient=True)


@contextmanager
def data_output(out: Path | None) -> Iterator[TextIO]:
    """Standard output, or a UTF-8 file that is written whole or not at all."""
    if out is None:
        yield sys.stdout
        return
    with whole_file(out) as scratch, scratch.open("w", encoding="utf-8", newline="") as stream:
        yield stream
