"""The game, with no opinion on winning."""
