"""Live win probability and advice for StarCraft: Brood War bots."""
