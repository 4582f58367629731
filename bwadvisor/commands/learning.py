"""`train`, `evaluate` and `study`: the commands that fit and measure models."""

from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from broodwar.errors import InputError
from broodwar.files import whole_file
from bwadvisor.commands.options import Jobs, ModelName, Scheduler, ViewName
from bwadvisor.console import progress, say

if TYPE_CHECKING:
    from training.dataset import Dataset

Examples = Annotated[
    list[Path], Argument(metavar="GAMES", help="Recordings or the paper's CSV files, or folders of them.")
]


def train(
    games: Examples,
    out: Annotated[Path, Option(help="The .onnx file to write.")],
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
        _account(dataset, "Training on")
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


def _account(dataset: "Dataset", verb: str) -> None:
    say(f"{verb} {len(dataset.games)} games.")
    for reason, count in dataset.left_out.most_common():
        say(f"Left out {count}: {reason}.")


COMMANDS = (train,)
