"""Turning a match that a client has followed with complete information into a game."""

import numpy as np

from broodwar.bwapi.match import Match
from broodwar.game import Game
from broodwar.logs import ECONOMY_FRAMES, NEUTRAL_OWNER, as_matrix, rows_until
from broodwar.unit_types import FORM, Form


def someone_is_out(match: Match) -> bool:
    """Whether a player has left or lost. Their units are neutral from this frame on."""
    players = match.data["players"]
    return any(players["leftGame"][i] or players["isDefeated"][i] for i in match.reader.bwapi_ids)


def captured_game(match: Match, last_frame: int, game_id: str, source: str = "") -> Game:
    """The match up to `last_frame`, with no winner yet."""
    reader = match.reader
    changes = rows_until(reader.units.log.rows, last_frame)
    units = changes.take(changes["unit"].argsort(kind="stable"))
    units["unit"] = np.unique(units["unit"], return_inverse=True)[1]
    state = as_matrix(units)[:, 1:]
    news = np.concatenate(([True], (state[1:] != state[:-1]).any(1)))
    first, second = reader.players
    return Game(
        id=game_id,
        source=source,
        year=None,
        map=match.map_name,
        map_width=int(match.data["mapWidth"]),
        map_height=int(match.data["mapHeight"]),
        frames=last_frame,
        races=(reader.races[0], reader.races[1]),
        names=(reader.names[0], reader.names[1]),
        winner=None,
        result=None,
        units=units.compress(news),
        economy=(_sampled(first.economy.rows, last_frame), _sampled(second.economy.rows, last_frame)),
        research=(rows_until(first.research.rows, last_frame), rows_until(second.research.rows, last_frame)),
    )


def _sampled(economy: np.ndarray, last_frame: int) -> np.ndarray:
    frames = np.arange(0, last_frame + 1, ECONOMY_FRAMES)
    rows = economy.take(economy["frame"].searchsorted(frames, "right") - 1)
    rows["frame"] = frames
    return rows


def eliminated_player(game: Game) -> int | None:
    """The player who alone has no building left at the end."""
    last = game.units[np.append(np.diff(game.units["unit"]) != 0, True)]
    standing = last[(last["alive"] == 1) & (FORM[last["type"]] == Form.BUILDING)]
    owners = set(standing["owner"].tolist()) - {NEUTRAL_OWNER}
    return 1 - owners.pop() if len(owners) == 1 else None
