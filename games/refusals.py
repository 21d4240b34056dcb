from django.utils.translation import gettext_lazy as _

from accounts.refusals import NotAllowed, Refusal


class StaleVersion(Refusal):
    code = "stale"
    message = _("The table has moved on since then.")


class OutOfTurn(Refusal):
    code = "not_your_turn"
    message = _("It is not your turn.")


class NoSuchMove(Refusal):
    code = "illegal_move"
    message = _("That move is not allowed.")


class Paused(OutOfTurn):
    message = _("The host has paused the game.")


class SeatForfeited(OutOfTurn):
    message = _("You have abandoned this match, and a bot is finishing it for you.")


class HostOnly(NotAllowed):
    message = _("Only the host can do that.")


class HintUnrates(Refusal):
    code = "hint_unrates"
    message = _("With a hint, a win counts for nothing and opens no bot. A loss still counts.")


class Barred(NotAllowed):
    message = _("This table belongs to a club that you cannot join.")


class NoSuchSeat(Refusal):
    code, status = "no_such_seat", 400
    message = _("A duel has only two seats.")


class SeatTaken(Refusal):
    code = "seat_taken"
    message = _("That seat is not free.")


class AlreadyStarted(Refusal):
    code = "already_started"
    message = _("The game has already started.")


class TooManyTables(Refusal):
    code, status = "too_many_tables", 429
    message = _("You have too many games in progress. Finish one, or try again in a few minutes.")


class SiteFull(Refusal):
    code, status = "site_full", 503
    message = _("Every table is taken just now. Try again in a moment.")
