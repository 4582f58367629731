import numpy as np
import pytest

from predictor.features import HIDDEN
from predictor.model import load_model
from predictor.policy import Thresholds
from tests.games import samples
from training.dataset import COLUMN, COLUMNS, Facts, tabulate
from training.intervals import difference_text, wilson
from training.scoring.hidden import HiddenErrors
from training.scoring.metrics import Scored, conceding, quality
from training.scoring.supply_rule import supply_rule


def scored(winner, first, second):
    return Scored(Facts("a", "bot", "", ("", ""), winner, 120 * (len(first) - 1)), np.array([first, second]))


def test_scores_count_every_240th_frame_of_both_players():
    # Rows: 0.5 won, 0.85 won, 0.5 lost, 0.65 lost. The steps between them do not count.
    found = quality([scored(0, [0.5, 0, 0.85], [0.5, 1, 0.65])])
    assert found.accuracy.value == 0.5
    assert found.brier.value == pytest.approx((0.25 + 0.0225 + 0.25 + 0.4225) / 4)
    assert found.calibration_error.value == pytest.approx((0.15 + 0.65) / 4)


def test_intervals_resample_games_and_not_rows():
    right, wrong = (scored(winner, [0.9] * 400, [0.1] * 400) for winner in (0, 1))
    accuracy = quality([right, right, wrong, wrong]).accuracy
    assert (accuracy.value, accuracy.low, accuracy.high) == (0.5, 0, 1)


def test_wrong_concessions_are_counted_per_game_and_time_from_the_first():
    rules = Thresholds(0.1, 1, 0, 0, 0)
    games = [scored(0, [0.5, 0.05, 0.9, 0.05, 0.9], [0.5, 0.9, 0.9, 0.05, 0.05]), scored(1, [0.5] * 5, [0.5] * 5)]
    count, wrong, saved = conceding((game.facts, game.concessions(rules)) for game in games)
    assert (count, wrong, saved.value) == (2, 1, 360 / 960)


def test_the_supply_rule_needs_both_halves():
    rows = np.zeros((5, len(COLUMNS)))
    rows[:, COLUMN["Frame"]] = 1200, 1320, 1440, 1560, 1680
    rows[:, COLUMN["Supply"]] = 40, 5, 20, 19, 19
    rows[:, COLUMN["ObservedEnemySupply"]] = 90, 90, 90, 38, 39
    assert supply_rule(rows) == 1680


def test_the_shipped_estimates_beat_what_was_last_seen():
    errors = HiddenErrors(load_model())
    for game in samples():
        errors.add(tabulate(game).rows)
    model, last_seen, _ = np.nansum(errors.means[:, :2, HIDDEN.index("EnemyBuildingValue")], 1)
    assert model < last_seen / 2


def test_intervals_equal_newcombes_published_examples():
    assert wilson(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert difference_text((56, 70), (48, 80)) == "+20 points (+5 to +33)"
