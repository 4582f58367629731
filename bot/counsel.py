"""The bot's dealings with the advisor, whose failure must never cost a game."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from bot.game_log import GameLog
from bot.strategy.stance import Stance
from broodwar.bwapi.match import Match
from broodwar.logs import CHECKPOINT_FRAMES
from predictor.policy import Action

if TYPE_CHECKING:
    from predictor.advisor import Advice, Advisor

AdvisorFactory = Callable[[], "Advisor"]
_PRESS_ABOVE, _PRESS_UNTIL = 0.95, 0.85
_GG_FRAMES = 24
"""Between saying gg and leaving, so that the words arrive."""
_GREEN, _RED = 117, 111


def advisor_factory(model: str, profile: str) -> AdvisorFactory:
    """Load the model now, outside any timed frame. If that fails, it is each game's advisor that fails."""
    try:
        from predictor.advisor import Advisor
        from predictor.model import load_model

        loaded = load_model(model, "player")
    except Exception as error:  # On an old host, even the import of onnxruntime fails.
        fault = error

        def fail() -> "Advisor":
            raise fault

        return fail
    return lambda: Advisor(loaded, profile)


class Counsel:
    def __init__(self, match: Match, make_advisor: AdvisorFactory, log: GameLog, heed_all_in: bool) -> None:
        self.stance = Stance.NORMAL
        self.first_all_in: int | None = None
        """The frame of the first such advice, heeded or not."""
        self._match = match
        self._make_advisor = make_advisor
        self._log = log
        self._heed_all_in = heed_all_in
        self._advisor: Advisor | None = None
        self._failed = False
        self._action = Action.PLAY
        self._leave_at: int | None = None

    def act(self) -> None:
        if self._failed:
            return
        try:
            self._advisor = self._advisor or self._make_advisor()
            advice = self._advisor.update(self._match.reader.observe())
            if not 0 <= advice.p_win <= 1:
                raise ArithmeticError(f"the estimate is {advice.p_win}")
            self._record(advice, self._advisor)
            self._follow(advice)
            self._draw(advice)
        except Exception as error:
            self._failed, self.stance = True, Stance.NORMAL
            self._log.fault("advisor", self._match.frame, error)

    def _record(self, advice: "Advice", advisor: "Advisor") -> None:
        facts = {"frame": advice.frame, "p_win": advice.p_win, "advice": advice.action}
        if advice.action != self._action:
            self._action = advice.action
            self._log.write("advice", **facts, reason=advice.reason)
        if advice.frame % CHECKPOINT_FRAMES == 0:
            self._log.write("estimate", **facts, features=advisor.features())

    def _follow(self, advice: "Advice") -> None:
        if advice.action == Action.CONCEDE and self._leave_at is None:
            self._match.send_text("gg")
            self._leave_at = advice.frame + _GG_FRAMES
        if self._leave_at is not None and advice.frame >= self._leave_at:
            self._match.leave()
        if advice.action == Action.ALL_IN and self.first_all_in is None:
            self.first_all_in = advice.frame
        if advice.action == Action.ALL_IN and self._heed_all_in:
            self.stance = Stance.ALL_IN
        else:
            sure = _PRESS_UNTIL if self.stance is Stance.PRESS else _PRESS_ABOVE
            self.stance = Stance.PRESS if advice.p_win > sure else Stance.NORMAL

    def _draw(self, advice: "Advice") -> None:
        split = 10 + round(100 * advice.p_win)
        self._match.draw_box(10, 10, split, 18, _GREEN, solid=True)
        self._match.draw_box(split, 10, 110, 18, _RED, solid=True)
        self._match.draw_text(116, 7, f"{advice.p_win:.0%} to win, {self.stance}: {advice.reason}")
