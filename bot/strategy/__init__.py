"""What to make, and what the advice means for it."""
