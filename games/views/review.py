from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from accounts.addresses import address_hash
from games.models import Match
from games.selectors import reviews
from games.services.reviews import ask
from games.views.finding import at_table
from games.views.table import board_context


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
@at_table
def review(request: HttpRequest, match: Match) -> HttpResponse:
    """A POST asks for the review. Either way the answer says how far it has got, and holds it once it is made."""
    if request.method == "POST":
        ask(match, request.user.pk, address_hash(request))
    return JsonResponse(reviews.state_of(match))


@require_safe
@never_cache
@at_table
def try_again(request: HttpRequest, match: Match) -> HttpResponse:
    """`?at=` is the version that one of the review's errors led to. Any other leads to the review."""
    at = request.GET.get("at", "")[:9]
    exercise = reviews.exercise(match, int(at)) if at.isdecimal() else None
    if exercise is None:
        return redirect(reverse("replay", args=[match.code], query={"review": 1}))
    context = board_context(match.rules, bottom=exercise["view"]["seat"])
    return render(
        request, "games/coach/try_again.html", context | {"match": match, "exercise": exercise, "at": int(at)}
    )
