"""Rewriting a replay so that OpenBW runs it: the 1.16.1 container, commands, unit tags and map."""

import struct
from collections.abc import Iterator

from broodwar.replay.commands import SELECTIONS, WIDE_SELECTIONS, Action, Code, encode
from broodwar.replay.container import pack, sized
from broodwar.replay.file import CLASSIC_UNIT_SLOTS, LEGACY_MAGIC, USE_MAP_SETTINGS, Replay

# OpenBW stops at any other command. The rest (speed, pause, chat, latency) do not touch the game.
_RUNNABLE = frozenset(
    bytes.fromhex(
        "09 0a 0b 0c 0d 0e 12 13 14 15 18 19 1a 1b 1c 1e 1f 20 21 22 23 25 26 27 28 29 2a 2b 2c 2d 2e 2f"
        "30 31 32 33 34 35 36 57 5a"
    )
)
_NARROW: dict[int, int] = {
    Code.WIDE_RIGHT_CLICK: Code.RIGHT_CLICK,
    Code.WIDE_TARGETED_ORDER: Code.TARGETED_ORDER,
    Code.WIDE_UNLOAD: Code.UNLOAD,
    **dict(zip(WIDE_SELECTIONS, SELECTIONS, strict=True)),
}
_FIRST_TAG_AT: dict[int, int] = {
    Code.RIGHT_CLICK: 4,
    Code.TARGETED_ORDER: 4,
    Code.UNLOAD: 0,
    **dict.fromkeys(SELECTIONS, 1),
}

_TRIGGER_BYTES, _CONDITION_BYTES, _ACTION_BYTES, _ACTIONS_AT, _FLAGS_AT = 2400, 20, 32, 320, 2368
_KNOWN_CONDITIONS = frozenset((0, 2, 3, 12, 14, 22))
_KNOWN_ACTIONS = frozenset((0, 1, 2, 3, 4, 22, 24, 25, 26, 38, 44, 52))
_DISABLED = 2
_CLASSIC_MAP_VERSIONS = {64: 63, 206: 205}


def runnable_actions(replay: Replay) -> list[Action]:
    """The replay's commands as OpenBW understands them."""
    narrowed = (_narrow(action, replay.unit_slots) for action in replay.actions())
    return [action for action in narrowed if action.code in _RUNNABLE]


def rewrite(replay: Replay, actions: list[Action]) -> bytes:
    """A 1.16.1 replay of the same game, with these commands."""
    scenario = b"".join(
        struct.pack("<4sI", tag, len(body)) + body
        for tag, body in _classic_chunks(replay.scenario, replay.game_type == USE_MAP_SETTINGS)
    )
    # OpenBW reads past the end of an empty stream, so a block after the last frame always closes it.
    stream = b"".join(map(encode, actions)) + struct.pack("<IB", replay.frames + 1, 0)
    return pack([LEGACY_MAGIC, replay.header, *sized(stream), *sized(scenario)])


def _narrow(action: Action, unit_slots: int) -> Action:
    code = _NARROW.get(action.code, action.code)
    if code not in _FIRST_TAG_AT or (code == action.code and unit_slots == CLASSIC_UNIT_SLOTS):
        return action
    start, step = _FIRST_TAG_AT[code], 2 if code == action.code else 4
    end = start + step * (action.body[0] if code in SELECTIONS else 1)
    tags = [int.from_bytes(action.body[at : at + step], "little") for at in range(start, end, step)]
    tags = [_classic_tag(tag, unit_slots) for tag in tags]
    body = action.body[:start] + struct.pack(f"<{len(tags)}H", *tags) + action.body[end:]
    return Action(action.frame, action.player, code, body)


def _classic_tag(tag: int, unit_slots: int) -> int:
    """To 11 bits of index and 5 of generation. After the first, slots fill from the top.

    With more slots the index has 13 bits, and the generation runs on into a wide tag's upper half.
    """
    if unit_slots == CLASSIC_UNIT_SLOTS:
        return tag & 0xFFFF
    generation, index = divmod(tag, 1 << 13)
    if index > 1:
        index -= unit_slots - CLASSIC_UNIT_SLOTS
    return generation % 32 << 11 | index if 0 < index <= CLASSIC_UNIT_SLOTS else 0


def _classic_chunks(scenario: bytes, with_triggers: bool) -> Iterator[tuple[bytes, bytes]]:
    position = 0
    while position + 8 <= len(scenario):
        tag, size = struct.unpack_from("<4sI", scenario, position)
        body = scenario[position + 8 : position + 8 + size]
        position += 8 + size
        if len(body) < size:  # Protected maps end in such chunks, which the game ignores.
            return
        if tag == b"VER " and size == 2:
            version = int.from_bytes(body, "little")
            body = _CLASSIC_MAP_VERSIONS.get(version, version).to_bytes(2, "little")
        elif tag == b"STRx":  # The wide string table. No string matters to the simulation.
            tag, body = b"STR ", bytes(2)
        elif tag == b"TRIG":
            body = b"".join(_runnable_triggers(body)) if with_triggers else b""
        yield tag, body


def _runnable_triggers(body: bytes) -> Iterator[bytearray]:
    """Maps for observers hand out the first minerals by trigger, among texts and sounds that stop OpenBW."""
    for start in range(0, len(body) - _TRIGGER_BYTES + 1, _TRIGGER_BYTES):
        trigger = bytearray(body[start : start + _TRIGGER_BYTES])
        if _KNOWN_CONDITIONS.issuperset(trigger[15:_ACTIONS_AT:_CONDITION_BYTES]):
            for action in range(_ACTIONS_AT, _FLAGS_AT, _ACTION_BYTES):
                if trigger[action + 26] not in _KNOWN_ACTIONS:
                    trigger[action + 28] |= _DISABLED
            yield trigger
