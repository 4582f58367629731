"""What a page holds. All strings are plain text, whatever is in them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np


class Table(NamedTuple):
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    words: Sequence[int] = (0,)
    """The columns that hold words. The others hold figures."""


class Line(NamedTuple):
    label: str
    x: np.ndarray
    y: np.ndarray
    colour: int
    """An index into the page's palette."""
    style: Literal["-", "--", ":", "o-"] = "-"


@dataclass(frozen=True)
class Chart:
    title: str
    x_label: str
    lines: Sequence[Line]
    y_range: tuple[float, float] | None = None
    """Given for a chart of shares, which is labelled in percent."""
    x_in_percent: bool = False
    marks: Sequence[tuple[float, str]] = ()
    """Vertical rules, each with a short label."""
    spans: Sequence[tuple[float, float, int]] = ()
    """Stretches of x to underline, each in a colour of the palette."""
    wide: bool = False


@dataclass(frozen=True)
class Section:
    title: str
    text: str = ""
    table: Table | None = None
    charts: Sequence[Chart] = ()


@dataclass(frozen=True)
class Document:
    title: str
    summary: str
    sections: Sequence[Section]
