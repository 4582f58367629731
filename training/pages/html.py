"""A document as one HTML page, with no script and nothing to fetch."""

import io
from pathlib import Path

import jinja2
import matplotlib
from markupsafe import Markup
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from broodwar.text import printable
from training.pages.document import Chart, Document

PALETTE = ("#2f7ed8", "#e07b1a", "#7c8594", "#1f9d6b", "#c2418f", "#8a63d2")
_INK = "#7c8594"
"""Readable on a light and on a dark page."""
_STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "bwadvisor",
    "font.size": 10,
    **dict.fromkeys(("text.color", "axes.labelcolor", "axes.edgecolor", "xtick.color", "ytick.color"), _INK),
    **dict.fromkeys(("axes.spines.top", "axes.spines.right", "text.parse_math"), False),
}


def _svg(chart: Chart, inches: float) -> Markup:
    """Titles and legends, which hold names from games, are left to the page's own escaping."""
    with matplotlib.rc_context(_STYLE):  # type: ignore[arg-type]
        figure = Figure((inches, 3.2 if chart.wide else 2.5))
        figure.subplots_adjust(0.62 / inches, 0.19, 1 - 0.2 / inches, 0.91)
        axes = figure.add_subplot()
        for line in chart.lines:
            axes.plot(line.x, line.y, line.style, color=PALETTE[line.colour], linewidth=1.7, markersize=3.5)
        for x, label in chart.marks:
            axes.axvline(x, color=_INK, linewidth=0.8, linestyle=":")
            axes.text(x, 1.02, label, transform=axes.get_xaxis_transform(), ha="center", weight="bold")
        for start, end, colour in chart.spans:
            axes.axvspan(start, end, color=PALETTE[colour], alpha=0.13, linewidth=0)
        if chart.y_range:
            axes.set_ylim(chart.y_range[0] - 0.01, chart.y_range[1] + 0.01)
            axes.yaxis.set_major_formatter(PercentFormatter(1, 0))
        if chart.x_in_percent:
            axes.xaxis.set_major_formatter(PercentFormatter(1, 0))
        axes.set_xlabel(chart.x_label)
        axes.margins(x=0.01)
        axes.grid(axis="y", color=_INK, alpha=0.2)
        text = io.StringIO()
        figure.savefig(
            text, format="svg", transparent=True, metadata=dict.fromkeys(("Creator", "Date", "Format", "Type"))
        )
    return Markup("<svg" + text.getvalue().partition("<svg")[2])


def render(document: Document) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    return environment.get_template("page.html").render(document=document, svg=_svg, palette=PALETTE)
