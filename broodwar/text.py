"""Names and chat from games, made safe to show."""

import re
import sys

# BWAPI declares no encoding. The retail game passes Korean on as CP949, and OpenBW turns it into UTF-8.
SERVER_ENCODING = "cp949" if sys.platform == "win32" else "utf-8"
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """The text without the game's colour codes, or anything else that could steer a terminal."""
    return _CONTROL.sub("", text)


def game_text(raw: bytes, encoding: str = SERVER_ENCODING) -> str:
    """A NUL-terminated string of the game."""
    return printable(raw.partition(b"\0")[0].decode(encoding, "replace")).strip()


def csv_text(text: str) -> str:
    """The text as a CSV cell that no spreadsheet takes for a formula."""
    text = printable(text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
