"""The bytes of requests and replies. `docs/protocol.md` is the specification."""

import struct
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from broodwar.feed import RECORD_WORDS
from predictor.advisor import Advice
from predictor.policy import Action

VERSION = 1
MAGIC = b"BWAD"
MAX_RECORDS = 10_000
"""In one request."""
MORE_TO_COME, GAME_OVER = -1, -2
"""In place of a frame."""

_REQUEST = struct.Struct("<4sIQiIiii")
_REPLY = struct.Struct("<4sIQiIifi")
_RECORD_BYTES = 4 * RECORD_WORDS
_ACTIONS = {action: number for number, action in enumerate(Action)}


class Status(IntEnum):
    OK = 0
    OUT_OF_ORDER = 1
    MALFORMED = 2
    WRONG_VERSION = 3
    TOO_LARGE = 4
    FULL = 5
    FAILED = 6


class RefusalError(ValueError):
    def __init__(self, status: Status, cause: str) -> None:
        super().__init__(cause)
        self.status = status


class Request(NamedTuple):
    game: int
    frame: int
    first: int
    """How many records of the game come before those in this request."""
    race: int
    enemy_race: int
    players: int
    records: np.ndarray


def game_of(message: bytes) -> int:
    """The game that a message seems to be about, so that even a refusal finds its way."""
    return int.from_bytes(message[8:16], "little")


def decode_request(message: bytes) -> Request:
    if message[:4] != MAGIC or len(message) < 8:
        raise RefusalError(Status.MALFORMED, "a request starts with BWAD and a version")
    if (version := int.from_bytes(message[4:8], "little")) != VERSION:
        raise RefusalError(Status.WRONG_VERSION, f"the request has version {version}, and the service {VERSION}")
    count, rest = divmod(len(message) - _REQUEST.size, _RECORD_BYTES)
    if count > MAX_RECORDS:
        raise RefusalError(Status.TOO_LARGE, f"a request holds at most {MAX_RECORDS} records")
    if count < 0 or rest:
        raise RefusalError(Status.MALFORMED, f"a request is {_REQUEST.size} bytes and then records of {_RECORD_BYTES}")
    _, _, game, frame, first, race, enemy_race, players = _REQUEST.unpack_from(message)
    records = np.ndarray((count, RECORD_WORDS), np.int32, message, _REQUEST.size)
    return Request(game, frame, first, race, enemy_race, players, records)


def encode_reply(game: int, received: int, outcome: Advice | RefusalError | None) -> bytes:
    status, frame, p_win, action, text = Status.OK, -1, 0.5, Action.PLAY, ""
    if isinstance(outcome, RefusalError):
        status, text = outcome.status, str(outcome)
    elif outcome:
        frame, p_win, action, text = outcome
    return _REPLY.pack(MAGIC, VERSION, game, status, received, frame, p_win, _ACTIONS[action]) + text.encode()
