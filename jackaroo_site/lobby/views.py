from collections.abc import Sequence
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.translation import get_language
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from accounts import refusals
from accounts.addresses import address_hash, next_page
from accounts.services.guests import user_or_new_guest
from games.services import capacity, seating
from jackaroo_site.lobby import joining, reading, wishes
from jackaroo_site.lobby.wishes import Line, Source, Wish


@require_safe
@never_cache
def wanted(request: HttpRequest) -> HttpResponse:
    return JsonResponse({"wanted": as_json(lines_for(request.user))})


@require_POST
def join(request: HttpRequest, key: str, as_rated: bool) -> HttpResponse:
    """The address says whether the game was shown as rated, since a host may have changed that since."""
    address = address_hash(request)
    try:
        wish = joining.find(key, request.user)
        if wish.source == Source.QUEUE:
            capacity.check()
        if not request.user.is_authenticated:
            seating.check_address(address)
        return redirect(joining.take_up(wish, user_or_new_guest(request), address=address, as_rated=as_rated))
    except joining.Gone as refusal:
        if answer := refusals.in_place(request, refusal):
            return answer
        refusals.tell(request, refusal)
        return redirect(next_page(request) or "home")  # Whoever was waiting may have come to this player's own table.


def lines_for(user: object, *, only_offers: bool = False) -> list[Line]:
    found = reading.current()
    return (wishes.offers if only_offers else wishes.lines)(found, reading.viewer_of(user, found))


def as_json(lines: Sequence[Line]) -> list[dict[str, Any]]:
    return [
        {"rules": wish.rules.name, "players": wish.rules.players, "rated": wish.rated, "join": _address(wish)}
        for wish in (line.wish for line in lines if not line.sign_up_at)
    ]


def as_html(lines: Sequence[Line]) -> str:
    """The buttons of a form that the page already has, so nothing in them is of one login."""
    language = get_language() or settings.LANGUAGE_CODE
    shown = [(line, _address(line.wish), [person.name.get(language) for person in line.named]) for line in lines]
    return render_to_string("site/lobby/lines.html", {"lines": shown}) if lines else ""


def _address(wish: Wish) -> str:
    return reverse("lobby_join_rated" if wish.rated else "lobby_join", args=[wish.key])
