"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from broodwar.errors import InputError


def not_a_game(out: Path | None) -> Path | None:
    """A slip such as `--out games.parquet` must not replace games with a table or a page."""
    if out and out.suffix.lower() in (".parquet", ".rep"):
        raise InputError(out, "is the name of a game's file, which this command does not write", "Choose another --out")
    return out


Games = Annotated[list[Path], Argument(metavar="GAMES", help="Recordings, or folders of them.")]
Replays = Annotated[list[Path], Argument(metavar="REPLAYS", help=".rep files, or folders of them.")]
OutFolder = Annotated[Path, Option("--out", help="The folder to fill. A second run resumes the first.")]
EngineProgram = Annotated[Path | None, Option("--engine", help="OpenBW's BWAPILauncher.", envvar="BWADVISOR_ENGINE")]
GameData = Annotated[
    Path | None, Option(help="The folder with the game's three MPQ files.", envvar="BWADVISOR_GAME_DATA")
]
ModelName = Annotated[str, Option("--model", help="gbt, knn, or an .onnx file.")]
ViewName = Annotated[
    Literal["player", "observer"] | None,
    Option("--view", help="What one player knows, or everything.", show_default="the model file's, or player"),
]
ProfileName = Annotated[Literal["tournament", "testing", "never"], Option("--profile", help="How readily to concede.")]
Jobs = Annotated[int | None, Option(min=1, help="Processes to run at once.", show_default="one for each core")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Run on this Dask cluster.")]
Pid = Annotated[
    int | None, Option(help="The game's process id.", envvar="BWADVISOR_PID", show_default="the first free game")
]
