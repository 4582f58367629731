"""A file of JSON lines that only grows, from which long commands resume."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from broodwar.errors import InputError


class Journal:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.entries: list[dict[str, Any]] = []
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch()
        except OSError as error:
            raise InputError(path.parent, f"cannot be written ({error.strerror})", "Choose another --out") from error
        data = path.read_bytes()
        self._open_line = bool(data) and not data.endswith(b"\n")
        for line in data.splitlines():
            with suppress(ValueError):  # A line that a kill cut short: its work is done again.
                self.entries.append(json.loads(line))

    def add(self, entry: dict[str, Any]) -> None:
        with self.path.open("a", encoding="utf-8") as file:
            file.write("\n" * self._open_line + json.dumps(entry) + "\n")
        self._open_line = False
        self.entries.append(entry)
