"""The command line: its commands, and how their failures reach the user."""

import io
import signal
import sys

import typer

from broodwar.errors import AdvisorError
from bwadvisor.commands import advising, hosting, learning, playing, replays, reporting
from bwadvisor.console import complain

app = typer.Typer(
    help="Live win probability, and concede or all-in advice, for StarCraft: Brood War.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for group in (advising, reporting, replays, learning, playing, hosting):
    for command in group.COMMANDS:
        app.command()(command)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A Korean name on a console that is not UTF-8.
    # A polite kill unwinds like Ctrl-C, so that engines stop and unfinished files are removed.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        app(prog_name="bwadvisor")
    except (AdvisorError, OSError) as error:
        complain(error)
        sys.exit(1)
