"""The page does all the checking itself: it is given nothing but the record's address."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from accounts.refusals import NotAllowed
from games.models import Match
from games.views.finding import at_table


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
