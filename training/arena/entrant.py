"""Who can play in the arena."""

import re
import shlex
import shutil
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import Self

from broodwar.errors import InputError

OUR_NAME = "bwadvisor"
_NAME_LETTERS = 20


class Kind(Enum):
    OURS = auto()
    IDLE = auto()
    PROGRAM = auto()
    MODULE = auto()


@dataclass(frozen=True)
class Entrant:
    kind: Kind
    name: str
    command: tuple[str, ...] = ()
    """A program's command line, or a module's file."""

    @property
    def seated_by_arena(self) -> bool:
        return self.kind in (Kind.OURS, Kind.IDLE)

    @classmethod
    def parse(cls, text: str) -> Self:
        """From `self`, `idle`, the file of an AI module, or a client's command line."""
        if text in ("self", OUR_NAME):
            return cls(Kind.OURS, OUR_NAME)
        if text == "idle":
            return cls(Kind.IDLE, text)
        remedy = "Give idle, self, an AI module (.so), or a client's command line"
        if text.endswith(".so"):
            if not Path(text).is_file():
                raise InputError(text, "no such AI module", remedy)
            return cls(Kind.MODULE, _name(text), (str(Path(text).resolve()),))
        try:
            words = [text] if Path(text).is_file() else shlex.split(text)
        except ValueError as error:
            raise InputError(text, f"is no command line ({error})", remedy) from error
        program = shutil.which(words[0]) if words else None
        if not program:
            raise InputError(text, "no such program", remedy)
        # Each game runs in a folder of its own, from which relative paths would not be found.
        files = [word for word in words[1:] if Path(word).exists()]
        arguments = (str(Path(word).absolute()) if word in files else word for word in words[1:])
        return cls(Kind.PROGRAM, _name((files or words)[0]), (str(Path(program).absolute()), *arguments))


def _name(file: str) -> str:
    return re.sub(r"[^\w-]", "_", Path(file).stem.removeprefix("lib"), flags=re.ASCII)[:_NAME_LETTERS]
