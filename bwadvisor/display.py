"""Advice for people: a live chart on a terminal, plain lines elsewhere, and a recorded game's timeline."""

import sys
import time
from collections.abc import Iterable, Iterator, Sequence

from broodwar.logs import clock
from broodwar.text import printable
from predictor.advisor import Advice
from predictor.policy import Action

_LINE_FRAMES = 720
_CHART_FRAMES = 48
_CHART_ROWS = 10
_REDRAW_SECONDS = 0.05
_STYLES = {Action.PLAY: "cyan", Action.ALL_IN: "yellow", Action.CONCEDE: "red"}


def line(advice: Advice) -> str:
    return f"{clock(advice.frame):>6}  {advice.p_win:6.1%} to win  {advice.action:<7}  {advice.reason}"


def show_live(title: str, stream: Iterable[Advice]) -> None:
    if sys.stdout.isatty():
        return _chart_live(printable(title), stream)
    print(printable(title), flush=True)
    action = Action.PLAY
    for advice in stream:
        if advice.frame % _LINE_FRAMES == 0 or advice.action != action:
            print(line(advice), flush=True)
        action = advice.action
    return None


def _chart_live(title: str, stream: Iterable[Advice]) -> None:
    from rich.live import Live
    from rich.text import Text

    history: list[Advice] = []
    changes: list[Advice] = []

    def picture(advice: Advice) -> Text:
        blocks = " .:#" if live.console.options.ascii_only else " ▁▂▃▄▅▆▇█"
        shown = history[:: len(history) // max(live.console.width - 8, 10) + 1]
        text = Text(f"{title}\n\n", no_wrap=True, overflow="crop")
        for row in reversed(range(_CHART_ROWS)):
            text.append({_CHART_ROWS - 1: "100% |", _CHART_ROWS // 2 - 1: " 50% |", 0: "  0% |"}.get(row, "     |"))
            for point in shown:
                fill = min(max(point.p_win * _CHART_ROWS - row, 0), 1)
                text.append(blocks[max(round(fill * (len(blocks) - 1)), not row)], _STYLES[point.action])
            text.append("\n")
        for change in changes[-4:]:
            text.append(f"\n{line(change)}", _STYLES[change.action])
        return text.append(f"\n{line(advice)}", "bold")

    with Live(auto_refresh=False) as live:
        action, drawn_at, advice = Action.PLAY, 0.0, None
        for advice in stream:
            history += [advice] * (advice.frame % _CHART_FRAMES == 0)
            changes += [advice] * (advice.action != action)
            action = advice.action
            if time.monotonic() - drawn_at > _REDRAW_SECONDS:
                live.update(picture(advice), refresh=True)
                drawn_at = time.monotonic()
        if advice:
            live.update(picture(advice))


def timeline(title: str, labels: Sequence[str], players: Sequence[list[Advice]]) -> Iterator[str]:
    """Both players side by side, with the reason under each change of advice."""
    yield printable(title)
    yield printable(f"{'':6}  " + "".join(f"{label[:34]:<36}" for label in labels)).rstrip()
    actions = [Action.PLAY, Action.PLAY]
    for pair in zip(*players, strict=True):
        cells = (f"{a.p_win:4.0%} {'#' * round(20 * a.p_win):.<20} {a.action:<10}" for a in pair)
        yield f"{clock(pair[0].frame):>6}  {''.join(cells)}".rstrip()
        for label, advice, before in zip(labels, pair, actions, strict=True):
            if advice.action != before:
                yield printable(f"{'':8}{label}: {advice.action}; {advice.reason}")
        actions = [advice.action for advice in pair]
    yield ""
