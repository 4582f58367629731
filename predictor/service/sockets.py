"""The service's sockets: one that answers bots, and one that publishes the estimates."""

import json
import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from typing import Any

import zmq

from broodwar.errors import InputError
from broodwar.logs import ECONOMY_FRAMES
from predictor.advisor import Advice, Advisor
from predictor.service.games import Games

_CUT_OFF_BYTES = 16 << 20
"""A message that is merely too large gets a reply. ZeroMQ drops the sender of one larger than this."""
_QUEUE_MESSAGES = 64
_WAKE_SECONDS = 0.25
_SEND_MORE = int(zmq.SNDMORE)


def serve(
    make_advisor: Callable[[], Advisor],
    address: str,
    publish_at: str | None,
    max_games: int,
    idle_seconds: float,
    say: Callable[[str], None],
) -> None:
    """Answer requests until interrupted."""
    with ExitStack() as stack:
        context = stack.enter_context(zmq.Context())
        router = _bound(stack.enter_context(context.socket(zmq.ROUTER)), address)
        listener = None
        if publish_at:
            publisher = _bound(stack.enter_context(context.socket(zmq.PUB)), publish_at)
            listener = partial(_publish, publisher)
            say(f"Publishing on {publisher.last_endpoint.decode()}")
        games = Games(make_advisor, max_games, idle_seconds, listener)
        say(f"Serving on {router.last_endpoint.decode()}")
        swept_at = time.monotonic()
        while True:
            try:
                part = router.recv(copy=False)
            except zmq.Again:
                pass
            else:
                while part.more:  # The parts before the last are the way back.
                    router.send(part.bytes, _SEND_MORE)
                    part = router.recv(copy=False)
                router.send(games.answer(part.bytes))
            if time.monotonic() - swept_at > _WAKE_SECONDS:
                games.forget_idle()
                swept_at = time.monotonic()


def _bound(socket: Any, address: str) -> Any:
    socket.linger, socket.maxmsgsize, socket.rcvhwm = 0, _CUT_OFF_BYTES, _QUEUE_MESSAGES
    socket.rcvtimeo = int(1000 * _WAKE_SECONDS)  # On Windows, Ctrl-C is noticed only between calls.
    try:
        socket.bind(address)
    except zmq.ZMQError as error:
        cause = f"cannot be bound ({zmq.strerror(error.errno or 0)})"
        raise InputError(address, cause, "Give a free address, such as tcp://127.0.0.1:5757") from error
    return socket


def _publish(publisher: Any, game: int, before: Advice | None, advice: Advice, advisor: Advisor) -> None:
    """Once in each second of the game."""
    if before is None or before.frame // ECONOMY_FRAMES < advice.frame // ECONOMY_FRAMES:
        news = {"game": f"{game:016x}", **advice._asdict(), "features": advisor.features()}
        publisher.send_string(json.dumps(news))
