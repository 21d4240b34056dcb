"""Getting to a table, and getting up from it."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from accounts.addresses import address_hash
from accounts.models import User
from accounts.refusals import BadMessage, NotAllowed
from accounts.services.guests import user_or_new_guest
from games.forms import NewGameForm
from games.models import Match
from games.services import presence, rematches, seating
from games.views.finding import at_table


@require_POST
def play_bots(request: HttpRequest) -> HttpResponse:
    return _start(request, seating.play_bots)


@require_POST
def play_now(request: HttpRequest) -> HttpResponse:
    return _start(request, seating.play_now)


@require_POST
@at_table
def rematch(request: HttpRequest, match: Match) -> HttpResponse:
    if not isinstance(request.user, User):
        raise NotAllowed
    return redirect(rematches.join(match.pk, request.user, address=address_hash(request)))


@require_POST
@at_table
def leave(request: HttpRequest, match: Match) -> HttpResponse:
    presence.leave(match.pk, request.user.pk)
    return redirect("home")


def _start(request: HttpRequest, seat: Callable[..., Match]) -> HttpResponse:
    form = NewGameForm(request.POST)
    if not form.is_valid():
        raise BadMessage(" ".join(str(error) for errors in form.errors.values() for error in errors))
    address = address_hash(request)
    if not request.user.is_authenticated:
        seating.check_address(address)
    response = redirect(seat(user_or_new_guest(request), form.rule_set(), form.turn_seconds(), address=address))
    form.remember(response)
    return response
