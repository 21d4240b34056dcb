"""Bots against bots."""

from collections.abc import Sequence

from games.bots import Bot
from games.engine import RuleSet, Shuffler, Team, apply_move, new_match, seat_view, team_of


def play_match(rules: RuleSet, shuffler: Shuffler, teams: Sequence[Bot]) -> Team:
    """The team that wins, when each is played by its own bot."""
    state, _ = new_match(rules, shuffler)
    while state.winner is None:
        view = seat_view(state, state.turn)
        state, _ = apply_move(state, view.moves[teams[team_of(state.turn)](view)])
    return state.winner


def paired_wins(rules: RuleSet, shuffler: Shuffler, bot: Bot, rival: Bot) -> int:
    """How many of two matches `bot` wins, on the same deals with the teams swapped."""
    return (play_match(rules, shuffler, (bot, rival)) == 0) + (play_match(rules, shuffler, (rival, bot)) == 1)
