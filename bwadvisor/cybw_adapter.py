"""Advice for a bot on CyBW. This file stands alone and runs on Python 3.5, so it can be copied beside one.

On Python 3.11 with bwadvisor installed, `Observer(Broodwar)` feeds an `Advisor` in the bot's process.
Anywhere, `RemoteAdvisor(Broodwar)` asks `bwadvisor serve`, through pyzmq. Make either in frame 0.
"""

import os
import struct
import time
from collections import namedtuple
from typing import Any

RemoteAdvice = namedtuple("RemoteAdvice", "frame p_win action reason")

_PLAYER_GETTERS = ("minerals", "gas", "supplyUsed", "gatheredMinerals", "gatheredGas", "supplyTotal")
_UNIT_GETTERS = ("isVisible", "isCompleted", "getResources")
# No CyBW bot is known to call these. Without them, units pass for unburrowed, uncloaked and real.
_OPTIONAL_FLAGS = (("isBurrowed", 8), ("isCloaked", 16), ("isHallucination", 32))
_UNIT, _ECONOMY, _RESEARCH = range(3)
_EXISTS, _VISIBLE, _COMPLETED = 1, 2, 4
_NEUTRAL, _UNKNOWN_TYPE, _UNKNOWN_RACE = 2, 233, 8
_REQUEST, _REPLY, _RECORD = struct.Struct("<4sIQiIiii"), struct.Struct("<4sIQiIifi"), struct.Struct("<10i")
_MAX_RECORDS = 10000
_MORE_TO_COME, _GAME_OVER = -1, -2
_RESEND_SECONDS = 1


class _Recorder:
    """Writes down what changes in BWAPI, as the records of docs/protocol.md."""

    def __init__(self, broodwar: Any) -> None:
        import cybw

        self._game, self._self, self._destroy = broodwar, broodwar.self(), cybw.EventType.UnitDestroy
        player_getters = (*_PLAYER_GETTERS, "getRace", "getUpgradeLevel", "hasResearched")
        unit = next(iter(self._self.getUnits()))
        needs = [(self._self, player_getters), (unit, _UNIT_GETTERS), (cybw, ("UpgradeTypes", "TechTypes"))]
        missing = [name for owner, names in needs for name in names if not hasattr(owner, name)]
        if missing:
            raise AttributeError("This build of CyBW lacks what the advisor reads: " + ", ".join(missing))
        self._flags = [(name, bit) for name, bit in _OPTIONAL_FLAGS if hasattr(unit, name)]
        self._research = [
            (is_tech, getter, kind)
            for is_tech, getter, kinds in (
                (0, self._self.getUpgradeLevel, cybw.UpgradeTypes),
                (1, self._self.hasResearched, cybw.TechTypes),
            )
            for kind in (getattr(kinds, name) for name in dir(kinds) if name[0].isupper())
            if hasattr(kind, "getID") and kind.getID() < (44 if is_tech else 61)
        ]
        enemies = list(broodwar.enemies())
        self._owners = {player.getID(): 1 for player in enemies}
        self._owners[self._self.getID()] = 0
        races = [cybw.Races.Zerg, cybw.Races.Terran, cybw.Races.Protoss]
        played = [player.getRace() for player in [self._self, *enemies, self._self][:2]]
        ids = [races.index(race) if race in races else _UNKNOWN_RACE for race in played]
        self.setup = (ids[0], ids[1], 1 + len(enemies))
        self.frame = -1
        self._units = {}  # type: dict[int, tuple[int, ...]]
        self._levels = {}  # type: dict[tuple[int, int], int]
        self._bank = []  # type: list[int]

    def read(self) -> "list[tuple[int, ...]]":
        """This frame's records. A paused game repeats its frame, and has none."""
        frame, before = self._game.getFrameCount(), self.frame
        if frame == before:
            return []
        self.frame, records = frame, []
        bank = [getattr(self._self, name)() for name in _PLAYER_GETTERS]
        if bank != self._bank:
            self._bank = bank
            records.append((_ECONOMY, frame, *bank, 0, 0))
        for is_tech, getter, kind in self._research if frame % 24 == 0 else ():
            key, level = (is_tech, kind.getID()), int(getter(kind))
            if self._levels.get(key, 0) != level:
                self._levels[key] = level
                records.append((_RESEARCH, frame, *key, level, 0, 0, 0, 0, 0))
        return records + [(_UNIT, frame, *row) for row in self._unit_rows(frame)]

    def _unit_rows(self, frame: int) -> "list[tuple[int, ...]]":
        known, self._units = self._units, {}
        rows = []  # type: list[tuple[int, ...]]
        for unit in self._game.getAllUnits():
            flags = _EXISTS + _VISIBLE * unit.isVisible() + _COMPLETED * unit.isCompleted()
            flags += sum(bit for name, bit in self._flags if getattr(unit, name)())
            state = (unit.getID(), self._owners.get(unit.getPlayer().getID(), _NEUTRAL), unit.getType().getID(), flags)
            self._units[state[0]] = state
            if known.pop(state[0], None) != state or frame % 240 == 0:
                position, health = unit.getPosition(), unit.getHitPoints() + unit.getShields()
                rows.append((*state, position.x, position.y, health, unit.getResources()))
        dead = {event.getUnit().getID() for event in self._game.getEvents() if event.getType() == self._destroy}
        for unit_id, owner, kind, flags in known.values():
            last = (owner, kind, flags - _EXISTS) if unit_id in dead else (_NEUTRAL, _UNKNOWN_TYPE, 0)
            rows.append((unit_id, *last, 0, 0, 0, 0))
        return rows


class Observer:
    """Makes the observations of one match. Call `observe` once in every frame."""

    def __init__(self, broodwar: Any) -> None:
        from broodwar.feed import Feed

        self._recorder = _Recorder(broodwar)
        self._feed = Feed(*self._recorder.setup)

    def observe(self) -> Any:
        self._feed.add(self._recorder.read())
        return self._feed.observe(self._recorder.frame)


class RemoteAdvisor:
    """Asks the service about one match. Call `update` once in every frame; by default it never waits."""

    def __init__(self, broodwar: Any, address: str = "tcp://127.0.0.1:5757") -> None:
        import zmq

        self.advice = RemoteAdvice(-1, 0.5, "play", "no answer from the service yet")
        self.error = ""
        self._recorder = _Recorder(broodwar)
        self._log = bytearray()
        self._received = 0
        self._resend_at = 0.0
        self._game = int.from_bytes(os.urandom(8), "little")
        self._zmq = zmq
        self._socket = zmq.Context.instance().socket(zmq.DEALER)  # type: Any
        for option, value in ((zmq.LINGER, 100), (zmq.SNDHWM, 2), (zmq.SNDTIMEO, 0)):
            self._socket.setsockopt(option, value)
        self._socket.connect(address)

    def update(self, wait: float = 0) -> RemoteAdvice:
        """The latest advice, whose `frame` says how fresh it is. Waits at most `wait` seconds for this frame's."""
        self._log += b"".join(_RECORD.pack(*record) for record in self._recorder.read())
        deadline = time.monotonic() + wait
        self._receive(0)
        while self.advice.frame < self._recorder.frame:
            if time.monotonic() >= self._resend_at:  # One request at a time, so a slow service gets no queue.
                self._send(self._recorder.frame)
            if time.monotonic() >= deadline:
                break
            self._receive(min(deadline - time.monotonic(), _RESEND_SECONDS))
        return self.advice

    def close(self) -> None:
        self._send(_GAME_OVER)
        self._socket.close()

    def _send(self, frame: int) -> None:
        start = self._received * _RECORD.size
        records = self._log[start : start + _MAX_RECORDS * _RECORD.size] if frame >= 0 else b""
        if frame >= 0 and start + len(records) < len(self._log):
            frame = _MORE_TO_COME
        self._resend_at = time.monotonic() + _RESEND_SECONDS
        try:  # noqa: SIM105
            self._socket.send(
                _REQUEST.pack(b"BWAD", 1, self._game, frame, self._received, *self._recorder.setup) + records
            )
        except self._zmq.Again:
            pass  # The log keeps the records until the service has them.

    def _receive(self, seconds: float) -> None:
        while self._socket.poll(max(int(1000 * seconds), 0)):
            reply, seconds = self._socket.recv(), 0
            if len(reply) < _REPLY.size or _REPLY.unpack_from(reply)[:3] != (b"BWAD", 1, self._game):
                continue
            status, self._received, frame, p_win, action = _REPLY.unpack_from(reply)[3:]
            text = reply[_REPLY.size :].decode("utf-8", "replace")
            self.error = text if status else ""
            if status <= 1:  # After any other refusal, asking again at once would not help.
                self._resend_at = 0
            if frame >= 0:
                self.advice = RemoteAdvice(frame, p_win, ("play", "all_in", "concede")[action], text)
