"""One match on a connection: its frames and events, what can be observed, and what can be commanded."""

from collections.abc import Callable, Iterator
from time import perf_counter

import numpy as np

from broodwar.bwapi.layout import (
    COMPLETE_MAP_INFORMATION,
    NO_UNIT,
    ON_MAP,
    ON_SCREEN,
    OUTGOING_SLOTS,
    Command,
    Event,
    Shape,
    UnitCommand,
)
from broodwar.bwapi.reader import Reader
from broodwar.errors import InputError
from broodwar.observation import Observation, View
from broodwar.text import game_text

_MATCH_END = int(Event.MATCH_END)
_NORMAL_TEXT = 1


class Match:
    """Valid from MatchStart to MatchEnd. `data` has numpy views on BWAPI's memory, under its names."""

    def __init__(
        self, data: dict[str, np.ndarray], events: list[list[int]], exchange: Callable[[], list[list[int]]]
    ) -> None:
        self.frame_arrived = perf_counter()
        """When the game handed over this frame, from which moment a tournament times the bot."""
        self.data = data
        self.events = events
        """This frame's events, each as type, v1 and v2."""
        self.frame = int(data["frameCount"])
        self.is_replay = bool(data["isReplay"])
        self.map_name = game_text(data["mapName"].item())
        self.map_file = game_text(data["mapFileName"].item())
        self.won: bool | None = None
        """None until the match ends. False also for a draw, and for every replay."""
        self.reader = Reader(data, events)
        self._exchange = exchange
        self._frames = self._advance()
        self._left = False
        # With it, the server shows expected results of commands that a replay of the game would not show.
        self.command(Command.SET_LAT_COM, 0)

    def frames(self) -> Iterator[int]:
        """Each frame's number, once, up to the end of the match. The game waits for the loop's body."""
        while (frame := next(self._frames, None)) is not None:
            yield frame

    def observations(self, player: int = 0, view: View | str = View.PLAYER) -> Iterator[Observation]:
        """An observation for every frame. In a live game, player 0 is the client itself."""
        view = View(view)
        if player not in (0, 1):
            raise InputError(f"player {player!r}", "is not in the game", "Choose 0 or 1")
        if (player or view is View.OBSERVER) and not (self.is_replay or self.reader.complete):
            cause = "hides the opponent's knowledge"
            raise InputError("this live game", cause, "Use player 0 and the player's view, or a replay")
        return (self.reader.observe(player, view) for _ in self.frames())

    def _advance(self) -> Iterator[int]:
        frame_count = self.data["frameCount"]
        yield self.frame
        while True:
            self.events = self._exchange()
            self.frame_arrived = perf_counter()
            for kind, won, _ in self.events:
                if kind == _MATCH_END:  # Unit data is stale in this exchange.
                    self.won = bool(won)
                    return
            previous, self.frame = self.frame, frame_count.item()
            self.reader.read(self.frame, self.events)
            if self.frame != previous:  # A paused game repeats its frame.
                yield self.frame

    @property
    def units(self) -> np.ndarray:
        """Ids of the units that can be read in this frame. Each is an index into `data["units"]`."""
        return self.reader.units.ids

    def chat(self) -> list[tuple[int, str]]:
        """This frame's received messages, with BWAPI's id of the sender. Tournaments withhold them."""
        texts = self.data["eventStrings"]
        return [(v1, game_text(texts[v2])) for kind, v1, v2 in self.events if kind == Event.RECEIVE_TEXT]

    def command(self, command: Command | int, value1: int = 0, value2: int = 0) -> None:
        self._append("command", (command, value1, value2))

    def order(
        self, unit: int, command: UnitCommand | int, target: int = NO_UNIT, x: int = 0, y: int = 0, extra: int = 0
    ) -> None:
        """Command a unit. BWAPI drops an illegal command in silence."""
        self._append("unitCommand", (command, unit, target, x, y, extra))

    def leave(self) -> None:
        """Give up the match, which ends within a few frames. Further calls do nothing."""
        if not self._left:
            self._left = True
            self.command(Command.LEAVE_GAME)

    def request_complete_information(self) -> None:
        """Lift the fog from frame 1 on, for a referee. It works only in frame 0, and in no tournament."""
        self.command(Command.ENABLE_FLAG, COMPLETE_MAP_INFORMATION)
        self.reader.complete = True

    def send_text(self, text: str) -> None:
        if (index := self._string(text)) is not None:
            self.command(Command.SEND_TEXT, index)

    def draw_text(self, x: int, y: int, text: str, on_map: bool = False) -> None:
        if (index := self._string(text)) is not None:
            self._draw(Shape.TEXT, on_map, (x, y, 0, 0, index, _NORMAL_TEXT), 0, False)

    def draw_box(
        self, left: int, top: int, right: int, bottom: int, colour: int, solid: bool = False, on_map: bool = False
    ) -> None:
        """`colour` is an index into the game's palette."""
        self._draw(Shape.BOX, on_map, (left, top, right, bottom, 0, 0), colour, solid)

    def draw_line(self, x1: int, y1: int, x2: int, y2: int, colour: int, on_map: bool = False) -> None:
        self._draw(Shape.LINE, on_map, (x1, y1, x2, y2, 0, 0), colour, False)

    def draw_circle(self, x: int, y: int, radius: int, colour: int, solid: bool = False, on_map: bool = False) -> None:
        self._draw(Shape.CIRCLE, on_map, (x, y, 0, 0, radius, 0), colour, solid)

    def _draw(self, shape: Shape, on_map: bool, numbers: tuple[int, ...], colour: int, solid: bool) -> None:
        self._append("shape", (shape, ON_MAP if on_map else ON_SCREEN, *numbers, colour, solid))

    def _string(self, text: str) -> int | None:
        room = self.data["strings"].itemsize - 1
        return self._append("string", text.encode("ascii", "replace")[:room])

    def _append(self, kind: str, entry: object) -> int | None:
        """The entry's index. An entry past the buffer's end is dropped, since it would corrupt the game."""
        count = self.data[f"{kind}Count"]
        index: int = count.item()
        if index >= OUTGOING_SLOTS:
            return None
        self.data[f"{kind}s"][index] = entry
        count[()] = index + 1
        return index
