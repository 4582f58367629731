"""Which of the units that BWAPI shows belong in a log of changes."""

import numpy as np

from broodwar.bwapi.layout import UNIT_SLOTS
from broodwar.logs import CHANGE, MAX_UNITS, NEUTRAL_OWNER, Log
from broodwar.unit_types import ADDONS, IS_RESOURCE, IS_UNIT, UnitType

# By owner (0, 1, neutral) and type. A unit that has left sight is blanked to a neutral of unknown type.
_LOGGED, _ABANDONED = 1, 2
_TREATMENT = np.stack([IS_UNIT, IS_UNIT, IS_RESOURCE]).astype(np.uint8)
_TREATMENT[NEUTRAL_OWNER, UnitType.UNKNOWN] = _LOGGED
_TREATMENT[NEUTRAL_OWNER, ADDONS] = _ABANDONED


class ChangeLog(Log):
    def __init__(self) -> None:
        super().__init__(CHANGE)
        self._ids = np.arange(UNIT_SLOTS, dtype=np.int32)
        self._spare_ids = iter(range(UNIT_SLOTS, MAX_UNITS))

    def add(self, rows: np.ndarray) -> None:
        """Rows in order of frame, with BWAPI's unit ids."""
        treatment = _TREATMENT[rows["owner"], rows["type"]].tobytes()
        start = 0
        while (abandoned := treatment.find(_ABANDONED, start)) >= 0:
            self._keep(rows[start:abandoned], treatment[start:abandoned])
            self._retire(int(rows["frame"][abandoned]), int(rows["unit"][abandoned]))
            start = abandoned + 1
        self._keep(rows[start:], treatment[start:])

    def _keep(self, rows: np.ndarray, treatment: bytes) -> None:
        kept = rows.compress(np.frombuffer(treatment, bool))
        kept["unit"] = self._ids.take(kept["unit"])
        # BWAPI never writes `resources` for an undetected unit, and OpenBW leaves garbage there.
        kept["resources"] *= IS_RESOURCE.take(kept["type"])
        self.extend(kept)

    def _retire(self, frame: int, unit: int) -> None:
        """An add-on that turns neutral is logged as dead, and as a new unit if it is taken over again."""
        last = self.rows[self.rows["unit"] == self._ids[unit]][-1:]
        if len(last):
            last["frame"], last["alive"] = frame, False
            self.extend(last)
            self._ids[unit] = next(self._spare_ids, unit)
