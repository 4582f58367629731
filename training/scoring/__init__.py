"""Measuring a model on games that it never saw."""
