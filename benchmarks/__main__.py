"""The benchmark command."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated

import typer

from benchmarks import commands, frames
from benchmarks.inputs import SAMPLES, Timing
from broodwar.recording import read_games


def main(
    games: Annotated[list[Path] | None, typer.Argument(help="Recordings.", show_default="the samples")] = None,
    replays: Annotated[list[Path] | None, typer.Option(help="For info, and with an engine for extract.")] = None,
    only: Annotated[list[str] | None, typer.Option(help="A group. growth and study run only if named.")] = None,
) -> None:
    """Time every feature through every interface. Run it on a machine that does nothing else."""
    paths = games or [SAMPLES]
    loaded = list(read_games(*paths))
    groups: dict[str, Callable[[], Iterator[Timing]]] = {
        "advisor": lambda: frames.advisor(loaded),
        "client": lambda: frames.client(loaded),
        "service": lambda: frames.service(loaded),
        "start": commands.start_up,
        "recordings": lambda: commands.recordings(paths),
        "replays": lambda: commands.replays(replays) if replays else iter(()),
        "train": lambda: commands.training(paths),
        "growth": lambda: commands.growth(paths),
        "study": lambda: commands.study(paths),
    }
    if unknown := set(only or ()) - set(groups):
        raise typer.BadParameter(f"{unknown.pop()} is not one of {', '.join(groups)}")
    for name in only or list(groups)[:-2]:
        for timing in groups[name]():
            print(f"{timing.what:<58}{timing.measured:<48}{timing.beside}".rstrip(), flush=True)


if __name__ == "__main__":
    typer.run(main)
