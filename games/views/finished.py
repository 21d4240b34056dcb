"""What can be done with a match once it has ended: replay it, have it reviewed, and verify its deal."""

from functools import partial

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from accounts.addresses import address_hash, without_punctuation
from accounts.refusals import NotAllowed
from accounts.text import plain
from games.models import Match
from games.replaying import casualties
from games.selectors import reviews
from games.selectors.highlights import as_svg, in_words
from games.selectors.records import replay_of
from games.services import pictures
from games.services.reviews import ask
from games.views.finding import at_table
from games.views.table import board_context, picture_url


@require_safe
@never_cache
@at_table
def replay(request: HttpRequest, match: Match) -> HttpResponse:
    """The code is the key, as it is to the table. `?at=` is a version of the match, and `?seat=` shows one hand."""
    if not match.ended_at:
        raise NotAllowed(_("A match can be replayed once it has ended."))
    if not match.started_at:
        raise NotAllowed(_("This match never started, so there is nothing to replay."))
    player = match.player_for(request.user.pk)
    at, seat = number_in(request, "at"), number_in(request, "seat")
    seat = seat if seat in match.rules.seats else None
    usual_bottom = player.seat if player else 0
    context = board_context(match.rules, bottom=usual_bottom if seat is None else seat)
    context |= {
        "match": match,
        "seat": seat,
        "picture": picture_url(match),
        "own_seat": player.seat if player else None,
        "casualties": list(zip(match.seats.values(), *casualties(match.record.facts), strict=False)),
        "replay": replay_of(match) | {"at": at or 1, "seat": seat, "bottom": usual_bottom},
    }
    return render(request, "games/replay.html", context)


def number_in(request: HttpRequest, name: str) -> int | None:
    """A link that a chat app has mangled still opens the replay."""
    text = without_punctuation(plain(request.GET.get(name, "")))
    return int(text[:9]) if text.isdecimal() else None


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
@at_table
def review(request: HttpRequest, match: Match) -> HttpResponse:
    """A POST asks for the review. Either way the answer says how far it has got, and holds it once it is made."""
    if request.method == "POST":
        ask(match, request.user.pk, address_hash(request), afresh="afresh" in request.POST)
    return JsonResponse(reviews.state_of(match))


@require_safe
@never_cache
@at_table
def accuracy(request: HttpRequest, match: Match) -> HttpResponse:
    """By seat, or null until the match has been reviewed. It asks for nothing."""
    return JsonResponse({"accuracy": reviews.accuracies(match)})


@require_safe
@never_cache
@at_table
def try_again(request: HttpRequest, match: Match) -> HttpResponse:
    """`?at=` is the version that one of the review's errors led to. Any other leads to the review."""
    at = number_in(request, "at")
    exercise = None if at is None else reviews.exercise(match, at)
    if exercise is None:
        return redirect(reverse("replay", args=[match.code], query={"review": 1}))
    context = board_context(match.rules, bottom=exercise["view"]["seat"])
    return render(request, "games/coach/try_again.html", context | {"match": match, "exercise": exercise, "at": at})


@require_safe
@never_cache
@at_table
def highlights(request: HttpRequest, match: Match) -> HttpResponse:
    _check_finished(match)
    return JsonResponse({"highlights": in_words(match), "picture": picture_url(match)})


@require_safe
@at_table
def picture(request: HttpRequest, match: Match) -> HttpResponse:
    """The code is the key here too, so nobody without the table's link can get its preview."""
    _check_finished(match)
    names = [player.name for player in match.seats.values()]
    return as_picture(pictures.png_of(match.code, names, partial(as_svg, match), address=address_hash(request)))


def as_picture(png: bytes) -> HttpResponse:
    headers = {"Cache-Control": "private, max-age=600", "Content-Disposition": 'inline; filename="jackaroo.png"'}
    return HttpResponse(png, content_type="image/png", headers=headers)


def _check_finished(match: Match) -> None:
    if match.winner is None:
        raise NotAllowed(_("Only a match that somebody has won has a picture."))


@require_safe
@at_table
def verify(request: HttpRequest, match: Match) -> HttpResponse:
    if not match.ended_at:
        raise NotAllowed(_("The deal can be verified once the match has ended, when its secret is revealed."))
    if not match.started_at:
        raise NotAllowed(_("This match never started, so no cards were dealt."))
    return render(request, "games/verify.html", {"match": match})


@require_safe
def verify_file(request: HttpRequest) -> HttpResponse:
    return render(request, "games/verify.html")
