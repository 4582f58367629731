"""Offline work: extraction, the arena, datasets, fitting, evaluation and reports."""
