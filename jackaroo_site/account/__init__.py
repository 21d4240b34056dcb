"""A player's own account: its settings, its data and its end."""
