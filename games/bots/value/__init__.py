"""The value network: what one seat can see after a move in, its team's chance of winning the round out."""
