"""`train`, `evaluate` and `study`: the commands that fit and measure models."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from broodwar.errors import InputError
from broodwar.files import whole_file
from bwadvisor.commands.options import Jobs, ModelName, Scheduler, ViewName, not_a_game
from bwadvisor.console import data_output, progress, say

if TYPE_CHECKING:
    from broodwar.game import Game
    from training.dataset import Facts
    from training.pages.document import Document

Examples = Annotated[
    list[Path], Argument(metavar="GAMES", help="Recordings or the paper's CSV files, or folders of them.")
]
Page = Annotated[Path | None, Option("--out", help="Also write an .html page, with charts.", callback=not_a_game)]


def train(
    games: Examples,
    out: Annotated[Path, Option(help="The .onnx file to write.", callback=not_a_game)],
    classifier: Literal["gbt", "knn", "logistic", "forest"] = "gbt",
    features: Annotated[
        Literal["full", "paper"] | None, Option(help="paper keeps to the 28.", show_default="full; paper for CSV")
    ] = None,
    view: Literal["player", "observer"] = "player",
    hold_out: Annotated[str, Option(metavar="DIGITS", help="Leave out games whose id starts with one of these.")] = "",
    without_bot: Annotated[list[str] | None, Option(help="Leave out this bot's games.")] = None,
    without_map: Annotated[list[str] | None, Option(help="Leave out maps with this in their title.")] = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
) -> None:
    """Fit a model on games, calibrate it, export it to ONNX, and check the export."""
    from broodwar.observation import View
    from predictor.model import Model
    from training.fitting.inputs import Features, Inputs
    from training.fitting.train import train
    from training.parallel import Workers
    from training.selection import Filter, build_dataset

    held = Filter(without_bot or (), without_map or (), hold_out)
    workers = Workers(jobs, scheduler)
    with (
        whole_file(out) as scratch,
        build_dataset(games, workers, lambda game: "held out" if held.matches(game) else None, progress) as dataset,
    ):
        say(f"Training on {len(dataset.games)} games.")
        for reason, count in dataset.left_out.most_common():
            say(f"Left out {count}: {reason}.")
        paper_only = any(game.paper_only for game in dataset.games)
        if paper_only and features == "full":
            raise InputError("the paper's CSV files", "hold only the 28 features", "Use --features paper")
        inputs = Inputs(View(view), Features(features or ("paper" if paper_only else "full")))
        content = train(dataset, inputs, classifier, say)
        scratch.write_bytes(content)
    for source, figures in Model(content).card.scores["sources"].items():
        quality = f"accuracy {figures['accuracy']:.1%}, Brier score {figures['brier']:.3f}"
        say(f"Out of fold, {figures['games']} {source} games: {quality}.")
    say(f"Wrote {out}. Its ONNX output equals scikit-learn's.")


def evaluate(
    games: Examples,
    model: ModelName = "gbt",
    view: ViewName = None,
    out: Page = None,
    only_bot: Annotated[list[str] | None, Option(help="Score only this bot's games.")] = None,
    only_map: Annotated[list[str] | None, Option(help="Score only maps with this in their title.")] = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
) -> None:
    """Score a model on the games that it was not trained on: accuracy, calibration, concessions."""
    from predictor.features import PAPER
    from predictor.model import load_model
    from training.parallel import Workers
    from training.scoring.evaluation import evaluate
    from training.selection import Filter, build_dataset

    loaded, only = load_model(model, view), Filter(only_bot or (), only_map or ())
    trained = set(loaded.card.training.get("games", ()))

    def excuse(game: "Game | Facts") -> str | None:
        if only and not only.matches(game):
            return "not chosen"
        return "the model was trained on them" if game.id in trained else None

    with _published(out) as publish, build_dataset(games, Workers(jobs, scheduler), excuse, progress) as dataset:
        if not dataset.games:
            reasons = "; ".join(f"left out {count}: {reason}" for reason, count in dataset.left_out.items())
            remedy = "Name new games, or keep some from training with `train --hold-out`"
            raise InputError(games[0], f"no game is left to score ({reasons})", remedy)
        if any(game.paper_only for game in dataset.games) and not set(loaded.card.features) <= set(PAPER):
            raise InputError(
                model, "needs more than the 28 features in the paper's files", "Train with --features paper"
            )
        publish(evaluate(dataset, loaded, Path(model).name))


def study(
    games: Examples,
    out: Page = None,
    rows: Annotated[int, Option(min=100, help="Use at most so many rows, chosen at random.")] = 40_000,
    tuning_rows: Annotated[int, Option(min=50, help="Choose settings on at most so many.")] = 1500,
    splits: Annotated[int, Option(min=2)] = 5,
    folds: Annotated[int, Option(min=2)] = 10,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
) -> None:
    """Run the paper's experiment twice: split by row, as published, and split by game."""
    from training.parallel import Workers
    from training.study.findings import study
    from training.study.rows import paper_rows

    with _published(out) as publish:
        table, total = paper_rows(games, rows, progress)
        publish(study(table, total, splits, folds, tuning_rows, Workers(jobs, scheduler), progress))


@contextmanager
def _published(out: Path | None) -> Iterator[Callable[["Document"], None]]:
    """Show the document that the block hands over, and write its page if one is wanted."""
    from training.pages.plain import show

    documents: list[Document] = []
    with data_output(out) as stream:
        yield documents.append
        if out:
            from training.pages.html import render

            stream.write(render(documents[0]))
    show(documents[0])


COMMANDS = (train, evaluate, study)
