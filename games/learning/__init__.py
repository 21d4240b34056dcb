"""What the rules page and the tutorial teach with. Every example is played by the engine."""
