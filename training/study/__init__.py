"""The experiment of the paper, as published and by game."""
