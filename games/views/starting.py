"""Getting to a table, and getting up from it."""

import random
from collections.abc import Callable
from functools import partial

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from accounts.addresses import address_hash
from accounts.models import User
from accounts.refusals import NotAllowed, checked, in_place
from accounts.services.guests import user_or_new_guest
from games.forms.new_game import NewGameForm
from games.models import Match
from games.refusals import SiteFull
from games.selectors import tables
from games.services import capacity, presence, rated, rematches, rooms, seating
from games.views.finding import at_table

RETRY_SECONDS = (10, 20)  # Each gets their own wait, or the crowd would come back in one instant.


@require_POST
def play_bots(request: HttpRequest) -> HttpResponse:
    return _start(request, seating.play_bots)


@require_POST
def play_now(request: HttpRequest) -> HttpResponse:
    return _start(request, seating.play_now)


@require_POST
def play_friends(request: HttpRequest) -> HttpResponse:
    is_rated = checked(NewGameForm(request.POST)).cleaned_data["rated"]
    if is_rated and not request.user.is_authenticated:
        rated.check_player(None)  # No guest is made for a room that they cannot have.
    return _start(request, partial(rooms.open_room, rated=is_rated))


@require_POST
@at_table
def rematch(request: HttpRequest, match: Match) -> HttpResponse:
    if not isinstance(request.user, User):
        raise NotAllowed
    asked = {"on": True, "off": False}.get(request.POST.get("rated", ""))
    return redirect(rematches.join(match.pk, request.user, address=address_hash(request), rated=asked))


@require_POST
@at_table
def leave(request: HttpRequest, match: Match) -> HttpResponse:
    presence.leave(match.pk, request.user.pk)
    return redirect("home")


@require_POST
@at_table
def sign_up(request: HttpRequest, match: Match) -> HttpResponse:
    presence.step_out(match.pk, request.user.pk)
    return redirect(reverse("account_signup", query={"next": match.get_absolute_url()}))


def _start(request: HttpRequest, seat: Callable[..., Match]) -> HttpResponse:
    form = checked(NewGameForm(request.POST))
    try:
        capacity.check()
    except SiteFull as refusal:
        return site_full(request, refusal)
    address = address_hash(request)
    if not request.user.is_authenticated:
        seating.check_address(address)
    user, level = user_or_new_guest(request), form.cleaned_data["level"]
    response = redirect(seat(user, form.rule_set(), form.turn_seconds(), address=address, level=level))
    form.remember(response)
    return response


def site_full(request: HttpRequest, refusal: SiteFull) -> HttpResponse:
    seconds = random.randint(*RETRY_SECONDS)
    context = {
        "seconds": seconds,
        "choices": {name: value for name, value in request.POST.items() if name != "csrfmiddlewaretoken"},
        "own_table": isinstance(request.user, User) and tables.in_progress(request.user).first(),
        "may_resend": True,
    }
    response = in_place(request, refusal) or render(request, "games/site_full.html", context, status=refusal.status)
    response["Retry-After"] = seconds
    return response
