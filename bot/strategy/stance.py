"""What the advice means for play."""

from enum import StrEnum


class Stance(StrEnum):
    NORMAL = "normal"
    ALL_IN = "all in"
    """Nothing more for workers, bases or technology, and the army attacks even at bad odds."""
    PRESS = "pressing"
    """Far ahead: attack with whatever there is, and accept worse trades to end the game."""
