"""Reading a replay: its header, players, commands, chat and map."""

import hashlib
import struct
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from broodwar.errors import InputError
from broodwar.files import StrPath
from broodwar.logs import MAX_FRAMES
from broodwar.replay.commands import Action, Code, actions
from broodwar.replay.container import DamageError, Sections
from broodwar.text import game_text
from broodwar.unit_types import Race

SUFFIX = ".rep"
MAX_FILE_BYTES = 32 << 20
HEADER_BYTES = 633
LEGACY_MAGIC, _MODERN_MAGIC = b"reRS", b"seRS"
CLASSIC_UNIT_SLOTS = 1700
USE_MAP_SETTINGS = 10

_SLOT = struct.Struct("<4xB3xBBB25s")
_SLOTS_AT, _PLAYER_SLOTS = 0xA1, 8
_COMPUTER, _HUMAN = 1, 2
_OPENING_FRAMES = 1440
_MIN_PRODUCTION = 5
"""Orders to build or train that mark a player. An observer's 50 minerals pay for one."""


class Format(StrEnum):
    LEGACY = "legacy"
    REMASTERED = "1.18-1.20"
    WIDE = "1.21+"


class Kind(StrEnum):
    DUEL = "one against one"
    TEAM = "more than two players"
    COMPUTER = "against the computer"
    ALONE = "no opponent"


@dataclass(frozen=True)
class Player:
    slot: int
    id: int
    name: str
    race: Race
    team: int
    computer: bool


class Chat(NamedTuple):
    frame: int
    slot: int
    text: str


class Replay:
    """A `.rep` file. The header is read at once, and the rest when it is asked for."""

    def __init__(self, path: StrPath) -> None:
        self.path = Path(path)
        size = self.path.stat().st_size
        if not 0 < size <= MAX_FILE_BYTES:
            cause = f"is over the limit of {MAX_FILE_BYTES >> 20} MB" if size else "is empty"
            raise InputError(path, cause, "Name a StarCraft replay")
        self._data = self.path.read_bytes()
        magic = self._data[12:16]
        if magic not in (LEGACY_MAGIC, _MODERN_MAGIC):
            raise InputError(path, "is not a Brood War replay", "Name a .rep file that the game saved")
        sections = Sections(self._data, 16 if magic == LEGACY_MAGIC else 20)
        with self.reading():
            self.header = sections.section(HEADER_BYTES)
            self.frames, self.seed = struct.unpack_from("<I3xI", self.header, 1)
            if self.frames > MAX_FRAMES:
                raise DamageError(f"it claims {self.frames:,} frames, and the limit is {MAX_FRAMES:,}")
        self._header_end = sections.position
        modern = Format.REMASTERED if sections.saw_zlib else Format.LEGACY
        self.format = Format.WIDE if magic == _MODERN_MAGIC else modern
        self.map_width, self.map_height, self.game_type = struct.unpack_from("<HH4xH", self.header, 0x34)
        slots = list(_SLOT.iter_unpack(self.header[_SLOTS_AT : _SLOTS_AT + _PLAYER_SLOTS * _SLOT.size]))
        # The retail game fills these bytes in every game between people. OpenBW leaves them at zero.
        self.saved_by_openbw = not any(self.header[0x0C:0x14]) and all(s[1] != _COMPUTER for s in slots)
        self.map = self._text(self.header[0x61:0x7B])
        self.players = tuple(
            Player(slot, player_id, self._text(name), Race.of(race), team, control == _COMPUTER)
            for slot, (player_id, control, race, team, name) in enumerate(slots)
            if control in (_COMPUTER, _HUMAN)
        )
        """Everyone in a slot, observers too."""

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Report damage that is found in the block as a fault of this file."""
        try:
            yield
        except DamageError as error:
            raise InputError(self.path, f"is cut or damaged: {error}", "Copy the file again") from error

    def _text(self, raw: bytes) -> str:
        # The game cuts long names at a byte, even within a letter.
        classic = self.format is Format.LEGACY and not self.saved_by_openbw
        return game_text(raw, "cp949" if classic else "utf-8").rstrip("\ufffd")

    @cached_property
    def id(self) -> str:
        return hashlib.sha1(self._data).hexdigest()[:16]

    @property
    def fingerprint(self) -> str:
        """Equal in the copies of one game that different players saved."""
        with self.reading():
            opening = takewhile(lambda action: action.frame < _OPENING_FRAMES, actions(self._commands[0]))
            orders = [tuple(action) for action in opening if action.code not in (Code.CHAT, Code.LEAVE)]
        names = [player.name for player in self.players]
        return hashlib.sha1(repr((self.seed, self.map, names, orders)).encode()).hexdigest()[:16]

    @property
    def year(self) -> int | None:
        """The game seeds its random numbers with the time. OpenBW does not, and gives no year."""
        return None if self.saved_by_openbw else datetime.fromtimestamp(self.seed, UTC).year

    @cached_property
    def _commands(self) -> tuple[bytes, int]:
        sections = Sections(self._data, self._header_end)
        with self.reading():
            return sections.sized_section(), sections.position

    @cached_property
    def _scenario(self) -> tuple[bytes, int]:
        sections = Sections(self._data, self._commands[1])
        with self.reading():
            return sections.sized_section(), sections.position

    @property
    def scenario(self) -> bytes:
        """The map, in the CHK format."""
        return self._scenario[0]

    def check_length(self) -> None:
        """Refuse a file that is cut within its map, which nothing but an engine needs to unpack."""
        with self.reading():
            Sections(self._data, self._commands[1]).skip_sized_section()

    @cached_property
    def unit_slots(self) -> int:
        """How many units the game had room for, which decides how a unit's tag is laid out."""
        at = self._data.find(b"LMTS", self._scenario[1])
        if at < 0:
            return CLASSIC_UNIT_SLOTS
        with self.reading():
            return int.from_bytes(Sections(self._data, at + 8).section(28)[12:16], "little")

    def actions(self, only: Collection[int] | None = None) -> list[Action]:
        with self.reading():
            return list(actions(self._commands[0], only))

    @cached_property
    def talk_and_leaves(self) -> list[Action]:
        return self.actions((Code.CHAT, Code.LEAVE))

    @property
    def chat(self) -> list[Chat]:
        said = (action for action in self.talk_and_leaves if action.code == Code.CHAT)
        return [Chat(action.frame, action.body[0], self._text(action.body[1:])) for action in said]

    @cached_property
    def contestants(self) -> tuple[Player, ...]:
        """The players without the observers, who are known by producing next to nothing.

        In a game of more than two, a player who is beaten before a fifth order passes for an observer.
        """
        if len(self.players) <= 2:
            return self.players
        made = Counter(action.player for action in self.actions((Code.BUILD, Code.TRAIN, Code.MORPH)))
        humans = [p for p in self.players if not p.computer and made[p.id] >= _MIN_PRODUCTION]
        # Maps for observers keep a computer in a slot to run their triggers.
        scripted = self.game_type == USE_MAP_SETTINGS and len(humans) == 2
        playing = tuple(p for p in self.players if p in humans or (p.computer and not scripted))
        return playing if len(playing) >= 2 else self.players

    @property
    def kind(self) -> Kind:
        if len(self.contestants) < 2:
            return Kind.ALONE
        if any(player.computer for player in self.contestants):
            return Kind.COMPUTER
        return Kind.DUEL if len(self.contestants) == 2 else Kind.TEAM
