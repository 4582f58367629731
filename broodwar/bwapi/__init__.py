"""BWAPI's client protocol, from both ends."""
