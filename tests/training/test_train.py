from dataclasses import replace

import numpy as np
import onnx
import pytest

from broodwar.errors import AdvisorError
from broodwar.observation import View
from broodwar.recording import write_games
from predictor.advisor import Advisor
from predictor.features import HIDDEN, PAPER
from predictor.model import Model, load_model
from predictor.policy import Profile
from tests.games import Story, samples
from training.dataset import RACES, Dataset, tabulate
from training.fitting import forecaster, heads
from training.fitting.inputs import Features, Inputs
from training.fitting.thresholds import fit_thresholds
from training.fitting.train import train


@pytest.fixture
def dataset(monkeypatch):
    monkeypatch.setattr(forecaster, "_UPDATES", 100)
    with Dataset(map(tabulate, samples())) as games:
        yield games


@pytest.mark.parametrize("classifier", heads.CANDIDATES)
@pytest.mark.parametrize("view", View)
def test_every_classifier_learns_its_games_and_runs_in_old_onnxruntime_terms(dataset, classifier, view):
    content = train(dataset, Inputs(view, Features.FULL), classifier, print)
    game, graph = samples()[0], onnx.load_from_string(content)
    ends = [
        Advisor(Model(content)).update(game.final_observation(p, view)).p_win for p in (game.winner, 1 - game.winner)
    ]
    assert ends[0] > 0.55 > 0.45 > ends[1]
    onnx.checker.check_model(graph)
    limits = {"": 21, "ai.onnx.ml": 5, "com.microsoft": 1}  # What onnxruntime 1.20.1 implements.
    assert graph.ir_version <= 10
    assert all(opset.version <= limits[opset.domain] for opset in graph.opset_import)


def test_paper_features_keep_to_the_28(dataset):
    player, observer = (Model(train(dataset, Inputs(view, Features.PAPER), "logistic", print)) for view in View)
    assert set(observer.card.features) == set(PAPER)
    assert set(player.card.features) == set(PAPER) - set(HIDDEN)


def test_an_export_that_differs_from_scikit_learn_is_refused(dataset, monkeypatch):
    export = heads.Linear.export
    monkeypatch.setattr(heads.Linear, "export", lambda *arguments: export(*arguments, arguments[1].op("Abs", 0.01)))
    with pytest.raises(AdvisorError, match="disagree"):
        train(dataset, Inputs(View.PLAYER, Features.FULL), "gbt", print)


def test_some_training_games_hide_the_race_until_first_contact():
    table = tabulate(samples()[1])
    with Dataset(table._replace(facts=replace(table.facts, id=str(n))) for n in range(200)) as games:
        hidden = [sides[0][:, RACES] % 4 == 3 for sides in (games.sides(game, True) for game in games.games)]
    assert 15 <= sum(rows[0] for rows in hidden) <= 45
    assert {rows.sum() for rows in hidden} == {0, -(-table.facts.races_known_at[0] // 120)}


def test_thresholds_lie_where_few_eventual_winners_have_been():
    winners = [np.full(100, (rank + 1) / 1000) for rank in range(399)]
    policy, notes = fit_thresholds(winners)
    assert [policy[profile].concede_below for profile in Profile] == pytest.approx([0.003, 0.017, 0])
    assert not notes


def test_the_command_trains_on_few_games_cautiously_and_evaluate_leaves_those_out(cli, dozen, tmp_path):
    write_games(tmp_path / "odd.parquet", [Story().game(winner=None), Story(minerals=50_000).game(id="abc")])
    result = cli("train", dozen, tmp_path, "--hold-out", "ef", "--out", tmp_path / "model.onnx")
    assert result.returncode == 0, result.stderr
    for words in ("Training on 10 games", "Left out 3: held out", "Left out 1: a money map", "Too few games"):
        assert words in result.stderr
    assert load_model(tmp_path / "model.onnx").card.policy[Profile.TOURNAMENT].concede_below <= 0.005
    scores = cli("evaluate", dozen, "--model", tmp_path / "model.onnx").stdout
    assert "on 2 games that the model never saw. Left out 10: the model was trained on them" in scores


def test_one_game_is_too_few_and_leaves_no_file(cli, tmp_path):
    write_games(tmp_path / "one.parquet", samples()[:1])
    result = cli("train", tmp_path, "--out", tmp_path / "model.onnx")
    assert (result.returncode, [path.name for path in tmp_path.iterdir()]) == (1, ["one.parquet"])
    assert "takes 2" in result.stderr
