from django.utils.translation import gettext_lazy as _

from accounts.refusals import Refusal


class StaleVersion(Refusal):
    code = "stale"
    message = _("The table has moved on since then.")


class OutOfTurn(Refusal):
    code = "not_your_turn"
    message = _("It is not your turn.")


class NoSuchMove(Refusal):
    code = "illegal_move"
    message = _("That move is not allowed.")


class TooManyTables(Refusal):
    code, status = "too_many_tables", 429
    message = _("You have too many games in progress. Finish one, or try again in a few minutes.")
