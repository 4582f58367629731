"""A document's text and tables for a terminal or a pipe."""

import sys

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from broodwar.text import printable
from training.pages.document import Document


def show(document: Document) -> None:
    console = Console(width=None if sys.stdout.isatty() else 160, highlight=False)

    def text(words: str, style: str = "") -> Text:
        return Text(printable(words), style)

    console.print(text(document.title, "bold"), text(document.summary), sep="\n")
    for section in document.sections:
        if section.table:
            console.print("", text(section.title, "bold"), *[text(section.text)] * bool(section.text), sep="\n")
            columns = (
                Column(text(name), justify="left" if index in section.table.words else "right", overflow="fold")
                for index, name in enumerate(section.table.header)
            )
            table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False)
            for row in section.table.rows:
                table.add_row(*map(text, row))
            console.print(table)
