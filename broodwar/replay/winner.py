"""Who won a replay, which the file does not say, and the evidence for it."""

import re
from dataclasses import dataclass

from broodwar.logs import FRAMES_PER_MINUTE
from broodwar.replay.commands import Code
from broodwar.replay.file import Kind, Replay
from broodwar.replay.result_files import HostResult

_VICTORY, _DRAW, _DROPPED = 3, 5, 6
# "ㅈㅈ" is the Korean gg, and "ww" the same keys with the keyboard in Latin mode.
_GG = re.compile(r"\W*(g{2,}s?|ggwp|ㅈ{2,}|ww|good game)\b", re.IGNORECASE)
_RULINGS = {
    "crash": "the host reports a crash",
    "slow_frames": "the host reports a loss by slow frames",
    "time_limit": "the host cut the game off",
    "conflict": "the players' reports to the host conflict",
}


@dataclass(frozen=True)
class Verdict:
    winner: int | None
    """An index into the replay's contestants."""
    evidence: tuple[str, ...] = ()
    """Strongest first: result_file, eliminated, left, saver_left, said_gg."""
    doubt: str | None = None
    """Why the game is no example to train on. A host's ruling has a winner and a doubt."""


def judge(replay: Replay, host: HostResult | None = None, eliminated: int | None = None) -> Verdict:
    """Weigh all evidence. `eliminated` is the contestant whom an engine showed to have no building left.

    Blind spots: a winner who leaves first, or says gg first and alone, passes for the loser. So does,
    unless an engine or a host says otherwise, a winner by elimination who saved the replay.
    """
    if replay.kind is not Kind.DUEL:
        return Verdict(None, doubt=f"not one against one: {replay.kind}")
    names = [player.name for player in replay.contestants]
    losers: dict[str, int] = {}
    if host:
        winner = names.index(host.winner) if host.winner in names and names[0] != names[1] else None
        if host.ruling:
            return Verdict(winner, ("result_file",), _RULINGS[host.ruling])
        if winner is not None:
            losers["result_file"] = 1 - winner
    if eliminated is not None:
        losers["eliminated"] = eliminated

    ids = [player.id for player in replay.contestants]
    leaves = [a for a in replay.talk_and_leaves if a.code == Code.LEAVE and a.player in ids]
    end = leaves[0].frame if leaves else replay.frames
    # After an elimination both leave a finished game, in any order.
    if eliminated is None:
        # OpenBW follows a leave with a drop of the same player, so only each one's first counts.
        first = list({leave.player: leave for leave in reversed(leaves) if leave.frame == end}.values())
        if any(leave.body[0] == _DROPPED for leave in first):
            return Verdict(None, doubt="a player lost the connection")
        if len(first) == 1 and first[0].body[0] not in (_VICTORY, _DRAW):
            losers["left"] = ids.index(first[0].player)
        elif not leaves and not losers and (saver := _saver(replay)) in ids:
            losers["saver_left"] = ids.index(saver)
    if (polite := _first_to_say_gg(replay, end)) is not None:
        losers["said_gg"] = polite

    if not losers:
        return Verdict(None, doubt="no evidence of a winner")
    if len(set(losers.values())) > 1:
        return Verdict(None, tuple(losers), "the evidence of a winner conflicts")
    return Verdict(1 - next(iter(losers.values())), tuple(losers))


def _saver(replay: Replay) -> int | None:
    """The game files all chat under the id of the player who saves, and stops the replay as they leave."""
    filers = {action.player for action in replay.talk_and_leaves if action.code == Code.CHAT}
    return filers.pop() if len(filers) == 1 and not replay.saved_by_openbw else None


def _first_to_say_gg(replay: Replay, end: int) -> int | None:
    slots = [player.slot for player in replay.contestants]
    last_words = (c for c in replay.chat if end - FRAMES_PER_MINUTE <= c.frame <= end and c.slot in slots)
    return next((slots.index(chat.slot) for chat in last_words if _GG.match(chat.text)), None)
