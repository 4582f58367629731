"""The games that the service follows: a request in and a reply out, with no socket in sight."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from broodwar.errors import InputError
from broodwar.feed import Feed
from predictor.advisor import Advice, Advisor
from predictor.service import protocol
from predictor.service.protocol import RefusalError, Request, Status

MAX_GAME_RECORDS = 1_000_000
"""About three times what a game of 86,400 frames sends."""


@dataclass
class _Game:
    feed: Feed
    advisor: Advisor
    heard_at: float = 0
    advice: Advice | None = None


class Games:
    def __init__(
        self,
        make_advisor: Callable[[], Advisor],
        max_games: int,
        idle_seconds: float,
        listener: Callable[[int, Advice | None, Advice, Advisor], None] | None = None,
    ) -> None:
        """`listener` hears each game's id, its advice before and now, and its advisor."""
        self._make_advisor = make_advisor
        self._max_games = max_games
        self._idle_seconds = idle_seconds
        self._listener = listener
        self._games: dict[int, _Game] = {}

    def __len__(self) -> int:
        return len(self._games)

    def answer(self, message: bytes) -> bytes:
        game_id = protocol.game_of(message)
        outcome: Advice | RefusalError | None
        try:
            outcome = self._advise(protocol.decode_request(message))
        except RefusalError as refusal:
            outcome = refusal
        except InputError as error:
            outcome = RefusalError(Status.MALFORMED, str(error))
        except Exception as error:  # One game's trouble must not end the others. It starts afresh.
            self._games.pop(game_id, None)
            outcome = RefusalError(Status.FAILED, repr(error))
        game = self._games.get(game_id)
        return protocol.encode_reply(game_id, game.feed.count if game else 0, outcome)

    def forget_idle(self) -> None:
        since = time.monotonic() - self._idle_seconds
        self._games = {key: game for key, game in self._games.items() if game.heard_at > since}

    def _advise(self, request: Request) -> Advice | None:
        if request.frame == protocol.GAME_OVER:
            self._games.pop(request.game, None)
            return None
        game = self._games.get(request.game)
        received = game.feed.count if game else 0
        if request.first > received:
            raise RefusalError(Status.OUT_OF_ORDER, f"send again from record {received}")
        if game and game.advice and protocol.MORE_TO_COME != request.frame < game.advice.frame:
            raise RefusalError(Status.OUT_OF_ORDER, f"frame {game.advice.frame} has been answered already")
        if request.first + len(request.records) > MAX_GAME_RECORDS:
            raise RefusalError(Status.TOO_LARGE, f"a game holds at most {MAX_GAME_RECORDS} records")
        game = game or self._new_game(request)
        game.feed.add(request.records[received - request.first :])
        self._games[request.game], game.heard_at = game, time.monotonic()
        if request.frame == protocol.MORE_TO_COME:
            return None
        observation, before = game.feed.observe(request.frame), game.advice
        if before is None:  # The records go back to the start, however late the service came to hear them.
            game.advisor.update(observation.at(int(observation.economy["frame"][0])))
        game.advice = game.advisor.update(observation)
        if self._listener:
            self._listener(request.game, before, game.advice, game.advisor)
        return game.advice

    def _new_game(self, request: Request) -> _Game:
        if not len(request.records):
            raise RefusalError(Status.MALFORMED, "a game's first request has records")
        if len(self._games) >= self._max_games:
            raise RefusalError(Status.FULL, f"the service follows {self._max_games} games already")
        return _Game(Feed(request.race, request.enemy_race, request.players), self._make_advisor())
