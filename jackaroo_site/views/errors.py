"""Whatever goes wrong, the visitor is told in words and shown the way back."""

import logging
import sys
from pathlib import PurePosixPath

from django.conf import settings
from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.urls import is_valid_path
from django.utils.deprecation import MiddlewareMixin
from django.utils.encoding import escape_uri_path
from django.utils.translation import gettext_lazy as _

from accounts import addresses, refusals
from accounts.refusals import ExpiredForm, Refusal, ServerFault, TooFast
from jackaroo_site.operations import disk

logger = logging.getLogger(__name__)


class DiskFull(ServerFault):
    status = 507
    message = _("That was not done: the site has run out of space. Your games are saved; try again later.")


class RefusalMiddleware(MiddlewareMixin):
    """Answers a service's refusal, so that no view has to catch it, and leads on from an address that has no page."""

    # It is the innermost, so Django then runs all the middleware on one thread, and not with a hop to it for each.
    async_capable = False

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        return refusals.refuse(request, exception) if isinstance(exception, Refusal) else None

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        if request.method not in {"GET", "HEAD"}:
            return response
        if response.status_code == 404 and (meant := _link_meant(request.path)):
            query = request.GET.urlencode()
            return redirect(escape_uri_path(meant) + (query and f"?{query}"))
        # A browser opens a button's address when it restores a tab, or tries again after an outage.
        if response.status_code == 405 and "text/html" in request.headers.get("Accept", ""):
            return redirect(escape_uri_path(_page_above(request.path)))
        return response


def _link_meant(path: str) -> str | None:
    """A chat app takes the punctuation or direction mark after a link for a part of it, and even a word glued to it."""
    if is_valid_path(f"{path.removesuffix('/')}/"):
        return None  # Django adds a missing slash. A name may really end in a full stop, and another's may not.
    folder, _slash, tail = path.removesuffix("/").rpartition("/")
    trimmed = addresses.without_punctuation(path)
    guesses = [trimmed + "/", trimmed]
    if tail and not (tail[0].isascii() and tail[0].isalnum()):
        guesses.insert(0, folder + "/")
    return next((guess for guess in guesses if guess != path and is_valid_path(guess)), None)


def _page_above(path: str) -> str:
    folders = (f"{folder}/" for folder in PurePosixPath(path).parents)
    return next(filter(is_valid_path, folders), "/")


def expired_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    """Offers to send the form again, unless another site sent it: that would be the forgery, with one tap more."""
    refusal = ExpiredForm()
    if answer := refusals.in_place(request, refusal):
        return answer
    context: dict[str, object] = {"message": refusal.message}
    if addresses.is_from_our_page(request):
        sent = [(name, value) for name, values in request.POST.lists() for value in values]
        context |= {"may_resend": True, "typed": [field for field in sent if not _is_secret(request, field[0])]}
    return render(request, "site/refused.html", context, status=refusal.status)


def _is_secret(request: HttpRequest, field: str) -> bool:
    signs_in = field == "code" and request.path.startswith(addresses.SIGNING_IN)
    return signs_in or "password" in field or field == "csrfmiddlewaretoken"


def too_many_requests(request: HttpRequest) -> HttpResponse:
    """allauth's rate limits."""
    return refusals.in_place(request, TooFast()) or render(request, "429.html", status=TooFast.status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    """Rendered without the request, since reading its host or its body may fail again."""
    context: dict[str, object] = {"back": addresses.came_from(request)}
    if isinstance(exception, DisallowedHost):
        host = request.headers.get("Host", "")[:255]
        logger.warning("A request for %r was refused. If that name is yours, add it to JACKAROO_HOSTS", host)
        context = {"is_unlisted_host": True, "site_url": settings.JACKAROO_URL}
    return HttpResponse(render_to_string("400.html", context), status=400)


def server_error(request: HttpRequest) -> HttpResponse:
    """Rendered without the request, whose user and session need the database."""
    fault = DiskFull() if disk.is_full(sys.exception()) else ServerFault()
    context = {"back": addresses.came_from(request), "may_reload": request.method == "GET", "message": fault.message}
    return refusals.in_place(request, fault) or HttpResponse(render_to_string("500.html", context), status=fault.status)
