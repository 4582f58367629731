"""What a real server showed, frame by frame, kept so that it can be served again without an engine."""

import numpy as np

from broodwar.bwapi.layout import PLAYER, UNIT, offset

_SINGLES = ("playerCount", "self", "enemy", "neutral", "isReplay", "replayFrameCount", "mapWidth", "mapHeight")
_MAP = ("startLocationCount", "startLocations")
_UNIT_FIELDS = (
    "player type positionX positionY hitPoints shields resources exists isBurrowed isCloaked isHallucination replayID"
)
_UNIT_WORDS = sorted({offset(UNIT, f) // 4 for f in _UNIT_FIELDS.split()} | {offset(UNIT, "isVisible") // 4})
_PLAYER_WORDS = [*range(offset(PLAYER, "supplyUsed") // 4 + 3), *range(offset(PLAYER, "upgradeLevel") // 4, 1279)]
_UNITS = 1000


def _places():
    units = np.add.outer(np.arange(_UNITS) * UNIT.itemsize // 4, _UNIT_WORDS).ravel()
    players = np.add.outer(np.arange(4) * PLAYER.itemsize // 4, _PLAYER_WORDS).ravel()
    return {"units": units, "players": players}


class Capture:
    """Call `add` in every frame. Words of memory are kept as they are, whenever they change."""

    def __init__(self, match):
        self._match = match
        self._places = _places()
        self._last = {name: np.zeros(len(places), np.int32) for name, places in self._places.items()}
        self._changes = {name: [] for name in self._places}
        self._events, self._elapsed = [], []

    def add(self):
        frame = self._match.frame
        self._elapsed.append(int(self._match.data["elapsedTime"]))
        self._events += [(frame, *event) for event in self._match.events]
        for name, places in self._places.items():
            words = self._match.data[name].view(np.int32)[places]
            changed = np.flatnonzero(words != self._last[name])
            self._changes[name].append(
                np.c_[np.full(len(changed), frame), changed, (words - self._last[name])[changed]]
            )
            self._last[name] = words

    def arrays(self, prefix):
        """Differences by place and then by frame, which compress well."""
        arrays = {name: np.array(self._match.data[name]) for name in (*_SINGLES, *_MAP)}
        arrays["elapsed"] = np.diff(self._elapsed, prepend=0)
        arrays["events"] = np.array(self._events, np.int32).T
        for name, changes in self._changes.items():
            rows = np.concatenate(changes).astype(np.int32)
            rows = rows[rows[:, 1].argsort(kind="stable")]
            rows[:, 0] = np.diff(rows[:, 0], prepend=0)
            arrays[name] = rows.T.copy()
        return {prefix + name: array for name, array in arrays.items()}


def serve_capture(server, arrays, prefix):
    for name in (*_SINGLES, *_MAP):
        server.data[name][()] = arrays[prefix + name]
    events, changes = arrays[prefix + "events"].T, {}
    for name, places in _places().items():
        steps, changed, differences = arrays[prefix + name]
        order = steps.cumsum().argsort(kind="stable")
        changes[name] = steps.cumsum()[order], places[changed[order]], differences[order]
    for frame, elapsed in enumerate(arrays[prefix + "elapsed"].cumsum()):
        server.data["frameCount"][()], server.data["elapsedTime"][()] = frame, elapsed
        for name, (frames, places, differences) in changes.items():
            now = slice(*frames.searchsorted([frame, frame + 1]))
            server.data[name].view(np.int32)[places[now]] += differences[now]
        server.exchange(events[slice(*events[:, 0].searchsorted([frame, frame + 1])), 1:])
    server.end_match(won=False)
