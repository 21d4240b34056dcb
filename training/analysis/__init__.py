"""The analysis board: any position, every choice in it, and playing it out against the bots."""
