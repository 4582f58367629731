"""What each tournament expects of a ZIP, and what it can run."""

from collections.abc import Iterator
from dataclasses import dataclass

BWAPI_440_MD5 = "cf7a19fe79fad87f88177c6e327eaedc"
_MB = 10**6


@dataclass(frozen=True)
class Venue:
    name: str
    ai_folder: str
    """Where in the ZIP the files lie that end up in `bwapi-data/AI/`. It may name the {bot}."""
    takes_bwapi_dll: bool
    max_zip_bytes: int | None = None
    max_disk_bytes: int | None = None
    only_32_bits: bool = False
    windows_7: bool = False
    placeholder_dll: bool = False
    """The tournament manager copies a DLL named after the bot, even for a client."""

    def doubts(self, bits: int) -> Iterator[str]:
        if self.only_32_bits and bits == 64:
            yield f"{self.name} is known to run only 32-bit programs, and this Python has 64 bits."
        if self.windows_7:
            yield f"{self.name}'s rules name Windows 7, where no Python after 3.8 starts. Ask the organisers."


VENUES = {
    "sscait": Venue("SSCAIT", "", True, max_zip_bytes=100 * _MB, only_32_bits=True, windows_7=True),
    # Bots reach BASIL through SSCAIT's upload. What its limit on disk covers is not stated.
    "basil": Venue("BASIL", "AI", True, max_zip_bytes=100 * _MB, max_disk_bytes=100 * _MB, only_32_bits=True),
    "aiide": Venue("AIIDE", "{bot}/AI", False, placeholder_dll=True),
}
