"""The lobby: who wants a game, whichever way they asked for it."""
