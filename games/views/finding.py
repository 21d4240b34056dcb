from collections.abc import Callable
from functools import wraps

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from games import codes
from games.models import Match
from games.refusals import Barred
from games.selectors import tables
from games.services.barring import is_barred


def at_table(view: Callable[[HttpRequest, Match], HttpResponse]) -> Callable[[HttpRequest, str], HttpResponse]:
    """Hand a view the match of the code in its address, forgiving what a chat app or a keyboard did to the code."""

    @wraps(view)
    def find(request: HttpRequest, code: str) -> HttpResponse:
        match = tables.find(codes.in_address(code))
        if match is None:
            return render(request, "games/no_such_table.html", status=404)
        if is_barred(match, request.user.pk):
            raise Barred
        if match.code != code and request.method == "GET" and request.resolver_match:
            return redirect(reverse(request.resolver_match.view_name, args=[match.code], query=request.GET))
        return view(request, match)

    return find
