"""Messages are packed here as `docs/protocol.md` describes them."""

import json
import struct
import time
from typing import NamedTuple

import pytest
import zmq
from hypothesis import given
from hypothesis import strategies as st

from predictor.advisor import Advisor
from predictor.service.games import Games
from tests.processes import service

START = [(1, 0, 50, 0, 8, 50, 0, 18, 0, 0), *((0, 0, i, 0, 64 if i else 154, 7, 320, 320, 40, 0) for i in range(5))]
ZEALOT = (0, 10, 5, 0, 65, 7, 320, 320, 160, 0)


class Reply(NamedTuple):
    game: int
    status: int
    received: int
    frame: int
    p_win: float
    action: int
    text: str


def request(game=1, frame=0, first=0, records=START, version=1):
    return struct.pack("<4sIQiIiii", b"BWAD", version, game, frame, first, 2, 0, 2) + b"".join(
        struct.pack("<10i", *r) for r in records
    )


def parsed(reply):
    assert reply[:8] == b"BWAD\1\0\0\0"
    return Reply(*struct.unpack_from("<QiIifi", reply, 8), reply[36:].decode())


def asker(**limits):
    games = Games(Advisor, **{"max_games": 64, "idle_seconds": 60, **limits})
    return games, lambda message: parsed(games.answer(message))


def test_a_lost_request_is_noticed_and_a_repeated_one_is_harmless():
    _, ask = asker()
    assert ask(request())[:4] == (1, 0, 6, 0)
    assert ask(request(frame=20, first=7, records=[]))[1:3] == (1, 6)
    once = ask(request(frame=20, first=6, records=[ZEALOT]))
    assert once == ask(request(frame=20, records=[*START, ZEALOT]))
    assert once[1:4] == (0, 7, 20)
    assert ask(request(frame=15, first=7, records=[])).status == 1


@pytest.mark.parametrize(
    ("message", "status"),
    [
        (b"", 2),
        (b"\x80\x04pickle", 2),
        (request()[:-1], 2),
        (request(version=2), 3),
        (request(frame=5, first=6, records=[ZEALOT] * 10_001), 4),
        (request(frame=20, first=6, records=[(0, 10, 10_000, *ZEALOT[3:])]), 2),
        (request(frame=20, first=6, records=[(0, 10, -1, *ZEALOT[3:])]), 2),
        (request(frame=20, first=6, records=[(7, *ZEALOT[1:])]), 2),
        (request(frame=20, first=6, records=[ZEALOT, (0, 9, *ZEALOT[2:])]), 2),
        (request(frame=2**31 - 1, first=6, records=[]), 2),
    ],
    ids=range(10),
)
def test_a_bad_request_is_refused_and_changes_nothing(message, status):
    _, ask = asker()
    ask(request())
    refusal = ask(message)
    assert (refusal.status, bool(refusal.text)) == (status, True)
    assert ask(request(frame=20, first=6, records=[ZEALOT])) == asker()[1](request(frame=20, records=[*START, ZEALOT]))


@given(st.lists(st.tuples(st.integers(4, 275), st.binary(min_size=1, max_size=3)), max_size=3))
def test_no_mangled_request_harms_another_game(damage):
    _, ask = asker()
    before = ask(request(game=2**63 + 12345))
    message = bytearray(request())
    for at, junk in damage:
        message[at : at + len(junk)] = junk
    reply = ask(bytes(message))
    assert reply.status in range(5)
    assert 0 <= reply.p_win <= 1
    assert ask(request(game=2**63 + 12345)) == before


def test_games_are_limited_and_ended_or_abandoned_ones_make_room():
    games, ask = asker(max_games=2, idle_seconds=0.5)
    assert [ask(request(game)).status for game in (1, 2, 3)] == [0, 0, 5]
    ask(request(1, frame=-2, records=[]))
    assert ask(request(3)).status == 0
    time.sleep(0.6)
    games.forget_idle()
    assert len(games) == 0


def test_the_command_answers_over_a_socket_and_publishes(cli):
    with service("--publish", "tcp://127.0.0.1:*") as server, zmq.Context() as context:
        with context.socket(zmq.SUB) as listener, context.socket(zmq.REQ) as bot:
            listener.subscribe("")
            for socket, address in zip((listener, bot), server.addresses, strict=True):
                socket.linger, socket.rcvtimeo = 0, 30_000
                socket.connect(address)
            bot.send(request(records=[ZEALOT] * 50_000))
            assert parsed(bot.recv()).status == 4
            for frame in range(0, 24_000, 24):
                bot.send(request(frame=frame))
                assert parsed(bot.recv()).frame == frame
                if listener.poll(20):
                    break
            news = json.loads(listener.recv())
        assert (news["game"], news["action"], news["features"]["BuildingValue"]) == ("0" * 15 + "1", "play", 400)
        assert "cannot be bound" in cli("serve", "--bind", server.addresses[1]).stderr
    assert "tcp://127.0.0.1:" in cli("serve", "--help").stdout
