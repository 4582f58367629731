"""Expected values are worked out by hand from the game's prices."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from broodwar.errors import InputError
from broodwar.logs import ECONOMY, RESEARCH
from broodwar.observation import View
from broodwar.unit_types import UnitType as T
from predictor.features import PAPER
from predictor.tracker import Tracker
from tests.games import BOTH, Story, followed, named, samples, table


def course(story, name, frames, player=0):
    return [story.features(frame, player)[name] for frame in frames]


def test_the_first_frame_has_the_papers_28_values():
    features = Story().features(0, view=View.OBSERVER)
    side = [50, 0, 8, 50, 0, 18, 200]
    assert [features[name] for name in PAPER] == [0, *side, 400, 0, 0, 0, 0, *side, 300, 0, 0, 0, 0, 1500, 1500, "PvZ"]


def test_a_morph_is_priced_as_its_current_type():
    story = Story()
    larva = story.add(10, 1, T.LARVA)
    story.change(20, larva, type=T.EGG, completed=0)
    story.change(30, larva, type=T.MUTALISK, completed=1)
    story.change(40, 6, type=T.LAIR, completed=0)
    assert course(story, "GroundUnitValue", (10, 20, 30), 1) == [202, 202, 200]
    assert course(story, "AirUnitValue", (20, 30), 1) == [0, 200]
    assert course(story, "BuildingValue", (30, 40), 1) == [300, 250]


def test_a_building_that_flies_about_is_a_building_and_counts_in_full_unfinished():
    story = Story()
    barracks = story.add(10, 0, T.BARRACKS, completed=0)
    story.change(240, barracks, completed=1, x=99)
    assert course(story, "BuildingValue", (10, 240)) == [550, 550]
    assert course(story, "AirUnitValue", (240,)) == [0]


def test_a_refinery_takes_over_its_geysers_gas_and_gives_it_back():
    story = Story()
    geyser = story.add(0, -1, T.GEYSER, resources=5000, seen_by=1)
    story.change(10, geyser, owner=0, type=T.ASSIMILATOR)
    story.change(240, geyser, resources=4900)
    story.change(300, geyser, owner=-1, type=T.GEYSER, resources=4880)
    assert course(story, "BuildingValue", (0, 10, 300)) == [400, 500, 400]
    assert course(story, "ObservedResourceValue", (0, 10, 240, 300)) == [6500, 6500, 6400, 6380]
    assert course(story, "ObservedResourceValue", (300,), player=1) == [6500]


@pytest.mark.parametrize(("seen_by", "remembered"), [(BOTH, 175), (2, 0)])
def test_a_unit_lost_to_mind_control_leaves_ones_own_count(seen_by, remembered):
    story = Story()
    dragoon = story.add(10, 0, T.DRAGOON, seen_by=BOTH)
    story.change(50, dragoon, owner=1, seen_by=seen_by)
    assert course(story, "GroundUnitValue", (49, 50)) == [375, 200]
    assert course(story, "ObservedEnemyGroundUnitValue", (49, 50)) == [0, remembered]
    assert course(story, "ObservedEnemyGroundUnitValue", (49, 50), player=1) == [175, 0]
    assert course(story, "GroundUnitValue", (49, 50), player=1) == [200, 375]


def test_only_a_death_in_sight_is_noticed():
    story = Story()
    seen, unseen = (story.add(10, 1, T.HYDRALISK, seen_by=BOTH) for _ in range(2))
    story.change(20, unseen, seen_by=2)
    story.change(30, unseen, alive=0)
    story.change(40, seen, alive=0)
    assert course(story, "ObservedEnemyGroundUnitValue", (10, 30, 40)) == [200, 200, 100]
    assert course(story, "KilledArmyCost", (30, 40)) == [0, 100]
    assert course(story, "LostArmyCost", (30, 40), player=1) == [100, 200]


def test_a_burrowed_enemy_is_not_seen_but_its_death_is():
    story = Story()
    lurker = story.add(10, 1, T.LURKER, burrowed=1, seen_by=BOTH)
    story.change(20, lurker, burrowed=0)
    story.change(30, lurker, burrowed=1)
    story.change(40, lurker, alive=0)
    assert course(story, "ObservedEnemyGroundUnitValue", (10, 20, 30, 40)) == [0, 150, 150, 0]
    assert course(story, "ObservedEnemyArmyInSight", (10, 20, 30)) == [0, 250, 0]


def test_a_patch_mined_out_unseen_is_still_remembered():
    story = Story()
    story.change(50, story.patch, alive=0)
    assert [story.features(50, player)["ObservedResourceValue"] for player in (0, 1)] == [0, 1500]


def test_damage_distance_and_scouting_age():
    story = Story()
    zealot = story.add(10, 0, T.ZEALOT, x=20)
    story.change(240, zealot, health=40, x=50)
    ling = story.add(10, 1, T.ZERGLING, seen_by=BOTH)
    story.change(140, ling, seen_by=2)
    assert course(story, "ArmyDamage", (239, 240)) == [0, 75]
    assert course(story, "ArmyAtHome", (239, 240)) == [100, 0]
    assert course(story, "ArmyDistance", (240,)) == [40]
    assert course(story, "ScoutingAge", (240, 479, 480)) == [100, 100, 340]


def test_trends_look_back_one_minute_from_the_last_checkpoint():
    economy = np.array([(0, 50, 0, 8, 50, 0, 18), (480, 0, 0, 30, 300, 0, 34), (1900, 0, 0, 20, 1000, 8, 34)], ECONOMY)
    research = np.array([(0, 1, 4, 1), (1200, 0, 33, 1)], RESEARCH)
    rows = table(Story().game(2000, economy=(economy, economy), research=(research, research)), every=1)
    names = ("Income", "GasIncome", "SupplyTrend", "PeakSupply", "Upgrades")
    assert [named(rows[1919])[name] for name in names] == [250, 0, 22, 30, 1]
    assert [named(rows[1920])[name] for name in names] == [700, 8, -10, 30, 1]


@pytest.mark.parametrize("view", View)
def test_frame_by_frame_equals_one_batch(view):
    game = samples()[2]
    assert np.array_equal(followed(game.observations(1, view), view, every=1), table(game, 1, view, every=1))


@given(st.lists(st.lists(st.integers(0, 1500), min_size=1, max_size=3), min_size=1, max_size=8))
def test_any_mixture_of_updates_and_batches_gives_the_same_rows(batches):
    final, tracker, frame = samples()[1].final_observation(0), Tracker(), 0
    for gaps in batches:
        frames = np.unique(np.minimum(frame + np.cumsum(gaps), final.frame))
        frame = frames[-1]
        rows = tracker.table(final, frames) if len(frames) > 1 else [tracker.update(final.at(frame))]
        assert np.array_equal(rows, Tracker().table(final, frames))


def test_a_tracker_refuses_a_second_game_the_other_player_and_the_past():
    first, second = samples()[:2]
    for wrong in (second.final_observation(0), first.final_observation(1), first.final_observation(0).at(5)):
        tracker = Tracker()
        tracker.update(first.final_observation(0).at(10))
        with pytest.raises(InputError, match="new Advisor"):
            tracker.update(wrong)
