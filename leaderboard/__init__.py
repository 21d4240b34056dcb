"""Ranked play: ratings, matchmaking, ladders and seasons."""
