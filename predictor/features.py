"""The names and order of the features. `docs/features.md` defines each."""

from broodwar.observation import View
from broodwar.unit_types import Race
from predictor.tallies import TALLIES
from predictor.trends import TRENDS

FEATURE_VERSION = 1
"""Raised whenever a feature that models may use changes its meaning. New features leave it as it is."""

BANK = ("Minerals", "Gas", "Supply", "TotalMinerals", "TotalGas", "TotalSupply")
_VALUES = ("GroundUnitValue", "BuildingValue", "AirUnitValue")
_PAPER_SIDE = (*BANK, *_VALUES, *(f"ObservedEnemy{name}" for name in _VALUES))


def of_enemy(names: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(f"Enemy{name}" for name in names)


PAPER = ("Frame", *_PAPER_SIDE, *of_enemy(_PAPER_SIDE), "ObservedResourceValue", "EnemyObservedResourceValue", "Races")
"""The paper's 28, in its order."""
HIDDEN = tuple(name for name in PAPER if name.startswith("Enemy"))
"""The 13 of them that a player cannot know."""

SIDE = (*BANK, *(name for name in TALLIES if not name.startswith("_")), *TRENDS)
"""What each player knows for itself."""
TRACKED = {View.PLAYER: ("Frame", "Races", *SIDE), View.OBSERVER: ("Frame", "Races", *SIDE, *of_enemy(SIDE))}
"""The columns that the tracker gives, by view."""

MATCHUPS = tuple(f"{own}v{enemy}" for own in "ZTP?" for enemy in "ZTP?")
"""`Races` is an index into this."""


def matchup(own: int, enemy: int) -> int:
    return own * len(Race) + enemy


def mirrored(name: str) -> str:
    """The name of the same feature from the other player's point of view."""
    if name in ("Frame", "Races"):
        return name
    return name.removeprefix("Enemy") if name.startswith("Enemy") else f"Enemy{name}"
