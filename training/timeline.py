"""A recorded game's advice and features over time, for both players."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from broodwar.game import Game
from broodwar.observation import Observation, View
from predictor.advisor import Advice, Advisor
from predictor.features import HIDDEN, PAPER, TRACKED
from predictor.model import Model
from predictor.tracker import Tracker


def feature_names(view: View) -> tuple[str, ...]:
    """The paper's 28, then the others."""
    return (*PAPER, *(name for name in TRACKED[view] if name not in PAPER))


@dataclass(frozen=True)
class Timeline:
    game: Game
    every: int

    @cached_property
    def frames(self) -> np.ndarray:
        return np.arange(0, self.game.frames + 1, self.every)

    @cached_property
    def _knowledge(self) -> list[Observation]:
        return [self.game.final_observation(player) for player in (0, 1)]

    def _observation(self, player: int, view: View) -> Observation:
        opponent = self._knowledge[1 - player] if view is View.OBSERVER else None
        return self._knowledge[player]._replace(opponent=opponent)

    def advice(self, player: int, model: Model, profile: str) -> list[Advice]:
        return Advisor(model, profile).review(self._observation(player, model.card.view), self.frames)

    def features(self, player: int, model: Model) -> dict[str, np.ndarray]:
        """Whole numbers by name. In the player's view, the hidden ones are the model's estimates."""
        view = model.card.view
        rows = Tracker(view).table(self._observation(player, view), self.frames)
        columns = dict(zip(TRACKED[view], rows.T, strict=True))
        if view is View.PLAYER:
            columns |= zip(HIDDEN, model.hidden(rows).T.round(), strict=True)
        return {name: columns[name].astype(np.int32) for name in feature_names(view)}
