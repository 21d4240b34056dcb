"""Counting the turns that a player lets go by."""

from games import engine, timing
from games.bots.choices import choice_of
from games.models import Match, Player
from games.selectors.schedule import By


def note_attendance(match: Match, seat: engine.Seat, by: By) -> None:
    """Called with the move about to be made for `seat`."""
    player = match.seats[seat]
    if player.is_bot or player.abandoned:
        return
    before = (player.timeouts, player.held, player.choices_missed)
    if by is By.PLAYER:
        player.timeouts, player.held, player.choices_missed = 0, False, 0
    elif by is By.CLOCK:
        player.timeouts += 1
        player.held = player.timeouts >= timing.TIMEOUTS_BEFORE_STAND_IN
    if match.is_ranked and by in {By.CLOCK, By.STAND_IN} and _is_real_choice(match.state):
        player.choices_missed += 1
    if (player.timeouts, player.held, player.choices_missed) != before:
        player.save(update_fields=["timeouts", "held", "choices_missed"])
    if player.choices_missed >= timing.RANKED_CHOICES_MISSED:
        forfeit(player, Player.Abandoned.IDLE)


def forfeit(player: Player, reason: Player.Abandoned) -> None:
    """A bot finishes the ranked match for this player, who cannot take the seat back."""
    player.abandoned, player.held, player.offers_resignation = reason, True, False
    player.save(update_fields=["abandoned", "held", "offers_resignation"])


def _is_real_choice(state: engine.State) -> bool:
    """Two cards of one rank, or two ways to the same board, are no choice."""
    return len({choice_of(state.board, move) for move in engine.legal_moves(state)}) > 1
