from dataclasses import replace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from broodwar.fog import Fog
from broodwar.logs import Status
from broodwar.unit_types import UnitType as T
from predictor.advisor import Advisor
from tests.games import BOTH, Story, samples, shortened


def known(story, unit, frame):
    rows = story.game(frame).final_observation(0).at(frame).sightings
    return rows[rows["unit"] == unit][-1]


def test_position_is_read_on_sight_and_at_checkpoints_but_not_on_leaving():
    story = Story()
    ling = story.add(10, 1, T.ZERGLING, x=50)
    story.change(20, ling, seen_by=BOTH, x=40)
    story.change(100, ling, completed=0, x=35)
    story.change(300, ling, seen_by=2, x=90)
    assert [known(story, ling, frame)["x"] for frame in (20, 239, 240, 900)] == [40, 40, 35, 35]
    assert known(story, ling, 900)["status"] == Status.HIDDEN


def test_an_enemy_hallucination_looks_real_and_a_cloaked_enemy_shows_no_health():
    story = Story()
    fake = story.add(10, 1, T.ZEALOT, hallucination=1, seen_by=BOTH)
    templar = story.add(10, 1, T.DARK_TEMPLAR, cloaked=1, seen_by=BOTH)
    own = story.add(10, 0, T.DARK_TEMPLAR, cloaked=1, hallucination=1)
    assert known(story, fake, 10)["hallucination"] == 0
    assert known(story, templar, 10)["health"] == 0
    assert known(story, own, 10)[["health", "hallucination"]].tolist() == (120, 1)


def test_an_observation_lists_the_units_in_sight_and_the_deaths_of_its_frame():
    story = Story()
    ling = story.add(10, 1, T.ZERGLING, seen_by=BOTH)
    story.change(20, ling, alive=0)
    observations = list(story.game(30).observations(0))
    assert [ling in observations[frame].units["unit"] for frame in (9, 10, 20)] == [False, True, False]
    assert [observations[frame].deaths["unit"].tolist() for frame in (19, 20, 21)] == [[], [ling], []]


@given(st.lists(st.integers(0, 4000), max_size=30))
def test_sightings_do_not_depend_on_how_changes_are_batched(cuts):
    changes = shortened(samples()[0], 9000).units
    changes = changes[changes["frame"].argsort(kind="stable")]
    whole, pieces = Fog(0), Fog(0)
    whole.look(changes)
    for piece in np.split(changes, sorted(cuts)):
        pieces.look(piece)
    assert np.array_equal(pieces.sightings.rows, whole.sightings.rows)


def advice(game, frames):
    return Advisor(profile="testing").review(game.final_observation(1), np.arange(0, frames, 60))


def test_changing_what_a_player_cannot_see_changes_none_of_its_advice():
    game, random = samples()[0], np.random.default_rng(0)
    units = game.units.copy()
    unseen = (units["seen_by"] & 2 == 0) & (units["frame"] > 0)
    for field, limit in (("x", 128), ("y", 128), ("health", 99), ("resources", 999), ("completed", 2)):
        units[field][unseen] = random.integers(limit, size=unseen.sum())
    units["type"][unseen & (units["owner"] == 0)] = T.CARRIER
    units["hallucination"][units["owner"] == 0] = 1
    units["seen_by"] ^= 1
    rich = game.economy[0].copy()
    rich["minerals"] += 5000
    other = replace(
        game, units=units, economy=(rich, game.economy[1]), research=(game.research[0][:0], game.research[1]), winner=1
    )
    assert advice(other, game.frames) == advice(game, game.frames)


def test_what_happens_later_changes_no_advice():
    game = samples()[0]
    assert advice(shortened(game, 13_000), 13_000) == advice(game, 13_000)
