"""Matches between bots on OpenBW."""
