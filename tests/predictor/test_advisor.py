import json
from dataclasses import replace
from itertools import islice

import numpy as np
import onnx
import pytest

from broodwar.errors import InputError
from broodwar.unit_types import UnitType as T
from predictor.advisor import Advisor
from predictor.model import load_model, shipped_path
from tests.games import BOTH, Story, samples

MODELS = [(name, view) for name in ("gbt", "knn") for view in ("player", "observer")]


def course(game, player, advisor=None, view="player"):
    frames = np.arange(0, game.frames + 1, 120)
    return (advisor or Advisor(view=view)).review(game.final_observation(player, view), frames)


@pytest.mark.parametrize(("name", "view"), MODELS)
def test_shipped_models_are_small_unseen_by_the_samples_and_know_who_won(name, view):
    assert shipped_path(name, view).stat().st_size < 2_000_000
    assert not [game for game in load_model(name, view).card.training["games"] if game[0] in "012"]
    for game in samples():
        winner, loser = (course(game, p, Advisor(name, "testing", view), view) for p in (game.winner, 1 - game.winner))
        assert winner[-1].p_win > 0.8 > 0.2 > loser[-1].p_win
        assert loser[-1].action == "concede"
        assert "concede" not in {advice.action for advice in winner}


@pytest.mark.parametrize("name", ["gbt", "knn"])
def test_the_observers_two_estimates_sum_to_one(name):
    a, b = (course(samples()[1], player, Advisor(name, view="observer"), "observer") for player in (0, 1))
    assert np.allclose([x.p_win + y.p_win for x, y in zip(a, b, strict=True)], 1, atol=1e-5)


@pytest.mark.parametrize("every", [1, 7, 1000])
def test_skipping_frames_changes_no_advice(every):
    game, advisor = samples()[0], Advisor()
    live = [advisor.update(observation) for observation in game.observations(1, every=every)]
    batch = Advisor().review(game.final_observation(1), np.arange(0, game.frames + 1, every))
    assert [(a.action, a.reason) for a in live if a.action != "play"] == [
        (a.action, a.reason) for a in batch if a.action != "play"
    ]
    assert np.allclose([a.p_win for a in live], [a.p_win for a in batch], atol=1e-5)
    assert live[-1].action == "concede"


def test_the_never_profile_does_not_concede():
    assert {advice.action for advice in course(samples()[0], 1, Advisor(profile="never"))} == {"play", "all_in"}


def _money(game):
    units = game.units.copy()
    units["resources"] *= 20
    return replace(game, units=units).observations(1, every=120)


def _crowd(game):
    setup = replace(game.final_observation(1).setup, players=4)
    return (observation._replace(setup=setup) for observation in game.observations(1, every=120))


@pytest.mark.parametrize(
    ("observations", "why"),
    [
        (_money, "money map"),
        (_crowd, "more than two"),
        (lambda g: islice(g.observations(1, every=120), 30, None), "joined late"),
    ],
)
def test_it_does_not_concede_an_unfamiliar_game_and_says_why(observations, why):
    advice = list(map(Advisor(profile="testing").update, observations(samples()[0])))
    assert "concede" not in {each.action for each in advice}
    assert all(why in each.reason for each in advice)


def test_a_game_of_86400_frames_with_10000_units_is_followed_to_its_end():
    story = Story()
    for number in range(9989):
        unit = story.add(8 * number + 1, number % 2, T.MARINE, seen_by=BOTH)
        story.change(8 * number + 900, unit, alive=0)
    advisor = Advisor()
    estimates = [advisor.update(observation).p_win for observation in story.game(86_400).observations(0)]
    assert len(estimates) == 86_401
    assert 0 <= min(estimates) <= max(estimates) <= 1
    assert (advisor.features()["LostArmyCost"], advisor.features()["KilledArmyCost"]) == (4995 * 50, 4994 * 50)


def _edited(path, key, edit):
    model = onnx.load(shipped_path("gbt", "player"))
    (entry,) = (entry for entry in model.metadata_props if entry.key == f"bwadvisor.{key}")
    entry.value = json.dumps(edit(json.loads(entry.value)))
    onnx.save(model, path)


def _foreign(path):
    model = onnx.load(shipped_path("gbt", "player"))
    del model.metadata_props[:]
    onnx.save(model, path)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: None, "no such model"),
        (lambda path: path.touch(), "is empty"),
        (lambda path: path.write_bytes(shipped_path("gbt", "player").read_bytes()[:5000]), "cut"),
        (_foreign, "not one of bwadvisor's"),
        (lambda path: _edited(path, "format_version", lambda v: v + 1), "Upgrade"),
        (lambda path: _edited(path, "feature_version", lambda v: v + 1), "features of version 2"),
        (lambda path: _edited(path, "features", lambda names: [*names[:-1], "Luck"]), "other features.*Luck"),
        (lambda path: _edited(path, "features", lambda names: names[::-1]), "other features"),
        (lambda path: _edited(path, "features", lambda names: names[:-1]), "other features"),
        (lambda path: _edited(path, "policy", lambda policy: {}), "damaged metadata"),
    ],
)
def test_a_bad_model_is_named_with_its_cause(tmp_path, make, cause):
    make(tmp_path / "bad.onnx")
    with pytest.raises(InputError, match=f"bad.onnx: .*{cause}"):
        Advisor(tmp_path / "bad.onnx")


def test_a_model_of_the_other_view_or_an_observation_without_the_opponent_is_refused():
    with pytest.raises(InputError, match="observer view"):
        Advisor(shipped_path("gbt", "observer"), view="player")
    with pytest.raises(InputError, match='view="observer"'):
        Advisor(view="observer").update(next(samples()[0].observations(0)))
