import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from broodwar.errors import InputError
from predictor.features import MATCHUPS, PAPER
from predictor.model import load_model
from tests.games import samples, table
from training.dataset import COLUMN, RACES
from training.paper_csv import read_paper_games
from training.study.experiment import Split, Trial, run_trial
from training.study.rows import Rows
from training.study.statistics import friedman, pairwise

TABLE_2 = {
    "RF": [0.680004, 0.680166, 0.679876, 0.681080, 0.680194],
    "LR": [0.613650, 0.614189, 0.613430, 0.613981, 0.613878],
    "NB": [0.507551, 0.508414, 0.507042, 0.507155, 0.507295],
    "GBT": [0.859000, 0.854445, 0.860723, 0.856990, 0.860127],
    "MLP": [0.605377, 0.626332, 0.628845, 0.611386, 0.627228],
    "KNN": [0.975575, 0.975589, 0.975416, 0.975620, 0.975652],
}


def test_the_statistics_give_the_papers_published_p_values():
    assert friedman(TABLE_2) == pytest.approx(1.889e-4, abs=1e-7)
    against = {pair.first: pair.holm for pair in pairwise(TABLE_2) if pair.second == "MLP"}
    assert against == pytest.approx({"RF": 0.000486, "LR": 0.277633, "NB": 0.000058, "GBT": 0.000004}, abs=1e-5)


def test_knn_recognises_games_when_split_by_row_and_guesses_when_split_by_game():
    random = np.random.default_rng(0)
    game = random.integers(300, size=3000)
    rows = Rows(
        1000 * random.random((300, 28))[game] + random.random((3000, 28)), (random.random(300) < 0.5)[game], game
    )
    by_row, by_game = (run_trial(rows, Trial("KNN", split, 0, 3, 500)).accuracy for split in Split)
    assert by_row > 0.95
    assert by_game < 0.65


def paper_csv(games=None, every=480):
    lines = [",".join(["ReplayID", "Duration", *PAPER[:-1], "Winner"])]
    for number, game in enumerate(games or samples()):
        for row in table(game, 0, "observer", every)[:, [COLUMN[name] for name in PAPER[:-1]]].astype(int):
            lines.append(",".join(map(str, [number, game.frames, *row, "AB"[game.winner]])))
    return "\n".join(lines) + "\n"


def read(path, text, encoding="utf-8"):
    path.write_bytes(text.encode(encoding))
    return [(game.facts, game.rows.tolist()) for game in read_paper_games(path)]


@pytest.mark.parametrize(
    "save",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: "sep=;\n" + text.replace(",", ";") + ";;;\n\n",
        lambda text: text.replace(",", "\t"),
        lambda text: text.replace(",50,", ',"50.00",').replace(",400,", ", 400 ,"),
        lambda text: text.replace(",Observed", ",AObserved").replace("EnemyObserved", "BObserved"),
        lambda text: text + text,
    ],
)
def test_a_csv_as_spreadsheets_save_it_gives_the_same_games(tmp_path, save):
    assert read(tmp_path / "b.csv", save(paper_csv())) == read(tmp_path / "a.csv", paper_csv())


def test_whose_race_is_whose_comes_from_the_first_row(tmp_path):
    races = [MATCHUPS[int(rows[0][RACES])] for _, rows in read(tmp_path / "a.csv", paper_csv())]
    assert races == ["v".join(race.name[0] for race in game.races) for game in samples()]


def test_the_authors_own_file_is_read(shared):
    (game,) = read_paper_games(shared / "paper/game-266.csv")
    assert (game.facts.winner, game.rows[0, COLUMN["EnemyObservedResourceValue"]]) == (0, 238_500)


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda text: "", "empty"),
        (lambda text: text.replace("Gas,", "Oil,", 1), "lacks the column Gas"),
        (lambda text: text.replace(",50,", ",5.5,", 1), "line 2: Minerals is '5.5'"),
        (lambda text: text[:-20], r"line \d+: \d+ cells"),
    ],
)
def test_a_bad_csv_is_refused_with_its_line(tmp_path, edit, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path / "bad.csv", edit(paper_csv()))


SMALL = paper_csv(samples()[:1], 4000)


@given(st.integers(0, len(SMALL)), st.text(max_size=4))
def test_a_damaged_csv_is_read_or_refused(tmp_path_factory, at, junk):
    try:
        assert read(tmp_path_factory.getbasetemp() / "fuzz.csv", SMALL[:at] + junk + SMALL[at + 2 :])
    except InputError as error:
        assert "fuzz.csv" in str(error)


def test_train_and_study_read_the_papers_files(cli, tmp_path):
    (tmp_path / "data_pvz.csv").write_text(paper_csv(every=96))
    assert cli("train", tmp_path, "--view", "observer", "--out", tmp_path / "m.onnx").returncode == 0
    assert set(load_model(tmp_path / "m.onnx").card.features) == set(PAPER)
    result = cli("study", tmp_path, "--splits", 2, "--folds", 2, "--out", tmp_path / "study.html")
    for words in ("from 3 games", "KNN and GBT", "Friedman", "EnemyObservedResourceValue"):
        assert words in result.stdout, result.stderr
        assert words in (tmp_path / "study.html").read_text()
