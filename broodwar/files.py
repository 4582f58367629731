"""Finding the files that users name, and writing files whole or not at all."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from broodwar.errors import InputError

StrPath = str | os.PathLike[str]

INSTALL_FOLDER = Path(__file__).resolve().parent.parent
"""Holds `replays/` and `bwapi_config/`, in a checkout and in an installed wheel alike."""


def find_files(paths: Iterable[StrPath], *suffixes: str) -> list[Path]:
    """The named files, and those with one of the suffixes anywhere under the named folders, each once."""
    found: dict[Path, Path] = {}
    for path in map(Path, paths):
        if not path.exists():
            raise InputError(path, "no such file or folder", "Check the path")
        files = [path]
        if path.is_dir():
            # Names with a leading dot are unfinished writes, or the sidecar files of macOS.
            files = sorted(
                file for file in path.rglob("[!.]*") if file.suffix.lower() in suffixes and not file.is_dir()
            )
        if not files:
            raise InputError(path, f"holds no {' or '.join(suffixes)} file", "Name a folder that does")
        for file in files:
            found.setdefault(file.resolve(), file)
    return list(found.values())


@contextmanager
def whole_file(path: StrPath) -> Iterator[Path]:
    """Yield a scratch path, which replaces `path` if the block succeeds and is removed if it does not.

    The scratch file is made at once, so a path that cannot be written fails before any long work.
    """
    target = Path(path)
    if target.is_dir():
        raise InputError(target, "is a folder", "Name a file")
    if target.exists() and not target.is_file():
        yield target  # A device or a pipe must be written to, not replaced.
        return
    target = target.resolve()
    scratch = target.with_name(f".{target.name}.{os.getpid()}.part")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        scratch.touch()
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        scratch.replace(target)
    except OSError as error:
        if isinstance(error, BrokenPipeError) or str(error.filename) not in _own_names(scratch):
            raise
        cause = f"cannot be written ({error.strerror or error})"
        raise InputError(path, cause, "Free some space or choose another place") from error
    finally:
        if scratch.exists():
            scratch.unlink()


def _own_names(scratch: Path) -> set[str]:
    """The names that an error in writing `scratch` can carry. A full disk gives none."""
    return {"None", str(scratch), *map(str, scratch.parents)}
