"""The page from which a ranked match is sought, and its buttons."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, ParamSpec

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from accounts import refusals
from accounts.access import UserRequest, player, registered_required
from accounts.addresses import address_hash
from accounts.models import User
from accounts.refusals import Refusal, checked
from accounts.selectors.friends import friend_ids
from accounts.services.presence import seen_online
from games import engine, timing
from games.models import Match
from games.selectors import tables
from games.services import capacity, seating
from leaderboard.forms import SearchForm
from leaderboard.models import Contender, Ticket
from leaderboard.selectors import admission, careers, queue
from leaderboard.services import queueing
from leaderboard.wording import site_time

P = ParamSpec("P")

LAST_RULE_SET = "ranked_rules"  # In the session.
LAST_PLAYERS = "ranked_players"


@require_safe
@never_cache
def ranked(request: HttpRequest) -> HttpResponse:
    context: dict[str, Any] = {"turn_seconds": round(timing.turn_seconds("normal"))}
    context["clock"] = site_time()
    context |= {"busiest": queue.busiest_hours(), "everyone_searching": queue.searching().count()}
    if isinstance(user := request.user, User) and not user.is_guest:
        contender = queue.contender_of(user.pk)
        context |= {"viewer": user, "holds_place": True, "entries": careers.recent_entries(user)}
        context |= _taking_part(contender) if contender else _choosing(request, user)
    return render(request, "leaderboard/ranked.html", context)


def _taking_part(contender: Contender) -> dict[str, Any]:
    holders = contender.ticket.contenders.select_related("user") if contender.ticket else []
    partner = next((holder.user for holder in holders if holder != contender), None)
    return {"contender": contender, "ticket": contender.ticket, "partner": partner, "state": queue.state(contender)}


def _choosing(request: HttpRequest, user: User) -> dict[str, Any]:
    try:
        admission.check(user)
    except Refusal as refusal:
        return {"refusal": refusal}
    friends = User.objects.filter(pk__in=friend_ids(user.pk), is_active=True).order_by("name_key")
    online, counts = seen_online(user.pk, [friend.pk for friend in friends]), queue.searching_counts()
    chosen = request.GET.get("rules") or request.session.get(LAST_RULE_SET)
    players = request.GET.get("players") or request.session.get(LAST_PLAYERS)
    ratings = careers.own_ratings(user, engine.GAMES)
    return {
        "choices": [
            (ratings[name], counts.get(name, 0), ratings[duel.game], counts.get(duel.game, 0))
            for name, duel in engine.DUELS.items()
        ],
        "form": SearchForm(initial={"players": players if players in {"2", "any"} else "4"}),
        "chosen": chosen if chosen in engine.RULE_SETS else engine.CLASSIC.name,
        "friends": sorted(((friend, friend.pk in online) for friend in friends), key=lambda each: not each[1]),
    }


def _button(
    act: Callable[Concatenate[UserRequest, P], HttpResponse],
) -> Callable[Concatenate[HttpRequest, P], HttpResponse]:
    """A refusal is shown on the queue page or, to a toast's script, where the player already is."""

    @wraps(act)
    def view(request: UserRequest, /, *args: P.args, **kwargs: P.kwargs) -> HttpResponse:
        try:
            return act(request, *args, **kwargs)
        except Refusal as refusal:
            if answer := refusals.in_place(request, refusal):
                return answer
            refusals.tell(request, refusal)
            return redirect("ranked")

    return require_POST(registered_required(view))


@_button
def join(request: UserRequest) -> HttpResponse:
    capacity.check()
    asked, address = checked(SearchForm(request.POST)).cleaned_data, address_hash(request)
    if asked["friend"]:
        ticket = queueing.invite(request.user, player(asked["friend"]), asked["rules"], address=address)
    else:
        players = (2, 4) if asked["players"] == "any" else (int(asked["players"]),)
        ticket = queueing.join(request.user, asked["rules"], address=address, players=players)
        request.session[LAST_PLAYERS] = asked["players"]
    return _to_queue(request, ticket)


@_button
def accept(request: UserRequest, ticket_id: int) -> HttpResponse:
    return _to_queue(request, queueing.accept_invitation(request.user, ticket_id, address=address_hash(request)))


@_button
def decline(request: UserRequest, ticket_id: int) -> HttpResponse:
    queueing.decline_invitation(request.user, ticket_id)
    return HttpResponse(status=204) if refusals.is_by_script(request) else redirect("inbox")


@_button
def leave(request: UserRequest) -> HttpResponse:
    queueing.leave(request.user.pk)
    return redirect("ranked")


@_button
def call_me(request: UserRequest) -> HttpResponse:
    queueing.call_me(request.user, wanted=request.POST.get("call") != "off")
    return redirect("ranked")


@_button
def play_bots_meanwhile(request: UserRequest) -> HttpResponse:
    """The game that they broke off to look at the queue, if there is one."""
    contender = queue.contender_of(request.user.pk)
    if not (contender and contender.ticket):
        return redirect("ranked")
    rules = engine.GAMES[contender.ticket.games[-1]]
    begun = tables.in_progress(request.user).filter(kind=Match.Kind.BOTS, created_at__gte=contender.ticket.since)
    if match := begun.first():
        return redirect(match)
    capacity.check()
    return redirect(seating.play_bots(request.user, rules, timing.turn_seconds("normal")))


def _to_queue(request: HttpRequest, ticket: Ticket) -> HttpResponse:
    request.session[LAST_RULE_SET] = ticket.rule_set
    return redirect("ranked")
