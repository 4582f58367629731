"""What the bot knows of the ground."""
