"""The players' commands in a replay."""

import re
import struct
from collections.abc import Collection, Iterator
from enum import IntEnum
from typing import NamedTuple

from broodwar.replay.container import DamageError


class Code(IntEnum):
    SELECT = 0x09
    SELECT_ADD = 0x0A
    SELECT_REMOVE = 0x0B
    BUILD = 0x0C
    RIGHT_CLICK = 0x14
    TARGETED_ORDER = 0x15
    TRAIN = 0x1F
    MORPH = 0x23
    UNLOAD = 0x29
    LEAVE = 0x57
    CHAT = 0x5C
    WIDE_RIGHT_CLICK = 0x60
    WIDE_TARGETED_ORDER = 0x61
    WIDE_UNLOAD = 0x62
    WIDE_SELECT = 0x63
    WIDE_SELECT_ADD = 0x64
    WIDE_SELECT_REMOVE = 0x65


SELECTIONS = (Code.SELECT, Code.SELECT_ADD, Code.SELECT_REMOVE)
WIDE_SELECTIONS = (Code.WIDE_SELECT, Code.WIDE_SELECT_ADD, Code.WIDE_SELECT_REMOVE)
"""From 1.21, a unit tag has four bytes."""

_CODES_BY_LENGTH = {
    0: "05 08 10 11 18 19 1b 1c 1d 27 2a 2e 31 33 34 36 38 39 3c 54 5a 5b",
    1: "0f 1a 1e 21 22 25 26 28 2b 2c 2d 30 32 3a 3b 3d 42 43 55 57",
    2: "0d 13 1f 20 23 29 35 41 44 45",
    4: "0e 12 2f 58 62",
    5: "3e",
    6: "37",
    7: "0c 3f",
    9: "14 56",
    10: "15",
    11: "60",
    12: "48 61",
    17: "40",
    81: "5c",
}
_LENGTHS = {code: length for length, codes in _CODES_BY_LENGTH.items() for code in bytes.fromhex(codes)}
_TAG_BYTES = {**dict.fromkeys(SELECTIONS, 2), **dict.fromkeys(WIDE_SELECTIONS, 4)}
_BLOCK = struct.Struct("<IB")


class Action(NamedTuple):
    frame: int
    player: int
    """The `id` of a player in the header."""
    code: int
    body: bytes


def actions(stream: bytes, only: Collection[int] | None = None) -> Iterator[Action]:
    """The commands, in order. One of unknown length hides the rest of its block, as it does in the game."""
    # Most blocks lack the wanted bytes altogether, and are passed over without being taken apart.
    wanted = re.compile(b"(?s)." if only is None else b"[%s]" % re.escape(bytes(only)))
    position, size = 0, len(stream)
    while hit := wanted.search(stream, position):
        try:
            while (end := position + _BLOCK.size + stream[position + 4]) <= hit.start():
                position = end
        except IndexError:
            end = size + 1
        if end > size:
            raise DamageError("its commands end in the middle of a block")
        frame = _BLOCK.unpack_from(stream, position)[0]
        position += _BLOCK.size
        while position + 1 < end:
            code, start = stream[position + 1], position + 2
            length = _LENGTHS.get(code)
            if length is None and code in _TAG_BYTES and start < end:
                length = 1 + stream[start] * _TAG_BYTES[Code(code)]
            if length is None or start + length > end:
                break
            if only is None or code in only:
                yield Action(frame, stream[position], code, stream[start : start + length])
            position = start + length
        position = end


def encode(action: Action) -> bytes:
    """One command as a block of its own."""
    return _BLOCK.pack(action.frame, 2 + len(action.body)) + bytes((action.player, action.code)) + action.body
