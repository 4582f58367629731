"""From replays to recordings, through an engine."""
