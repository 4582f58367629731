"""Scouting and fighting."""
