"""A form that is sent twice is carried out once, and gets the same answer both times.

`{% csrf_token %}` gives every form a random key, which site/forms.js renews once the form has been answered.
"""

import asyncio
import base64
import json
import time
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from cryptography.fernet import Fernet
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext_lazy as _

from accounts import addresses, refusals
from jackaroo_site.models import SentForm

KEPT = timedelta(days=1)
PATIENCE = timedelta(seconds=5)
_NOT_CONTENT = {"csrfmiddlewaretoken", "came_from"}


class AlreadySent(refusals.Refusal):
    code = "already_sent"
    message = _("That had already been sent. See whether it was done before you send it again.")


class SeenThrough:
    """Hides from Django that a form's sender has hung up, or it would stop after the work and keep no answer."""

    def __init__(self, application: Any) -> None:
        self.application = application

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        if scope["method"] != "POST":
            await self.application(scope, receive, send)
            return
        is_whole = False

        async def receive_only_the_body() -> Any:
            nonlocal is_whole
            if is_whole:
                await asyncio.Future()  # Django cancels this once it has answered.
            message = await receive()
            is_whole = not message.get("more_body")
            return message

        work = asyncio.create_task(self.application(scope, receive_only_the_body, send))
        try:
            await asyncio.shield(work)
        finally:  # Daphne cancels ten seconds after a hang-up. Django would then never give back its connection.
            await work


class OnceMiddleware:
    """Outside the session's middleware, so that a guest whom the first sending made is signed in by the second."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        response = self.get_response(request)
        if first_answer := request.META.get("FIRST_ANSWER"):
            return _read(_seal(request).decrypt(first_answer))
        if sent := request.META.get("SENT_FORM"):
            if isinstance(response, HttpResponse) and _was_carried_out(request, response):
                SentForm.objects.filter(pk=sent.pk).update(answer=_seal(request).encrypt(_written(response)))
            else:
                sent.delete()
        return response

    def process_view(self, request: HttpRequest, *_: Any) -> HttpResponse | None:
        # Another site could otherwise hand a visitor the answer to its own form, with its login. CSRF refuses it next.
        is_foreign = "Origin" in request.headers and not addresses.is_from_our_page(request)
        if request.method != "POST" or not request.POST.get("once") or is_foreign:
            return None
        SentForm.objects.filter(sent_at__lt=timezone.now() - KEPT).delete()
        while True:
            sent, is_new = SentForm.objects.get_or_create(pk=_digest(request, "fingerprint").hex())
            if is_new:
                request.META["SENT_FORM"] = sent
                return None
            if sent.answer:
                request.META["FIRST_ANSWER"] = bytes(sent.answer)
                return HttpResponse()  # It is swapped on the way out, once no middleware can change its cookies.
            if timezone.now() - sent.sent_at > PATIENCE:  # Its process may have died, before or after the work.
                return refusals.refuse(request, AlreadySent())
            time.sleep(0.05)


def _was_carried_out(request: HttpRequest, response: HttpResponse) -> bool:
    """A whole page in answer to a form is that form with its errors, or a download."""
    is_in_place = refusals.is_by_htmx(request) or refusals.is_by_script(request)
    return response.status_code < 400 and (response.status_code > 200 or is_in_place)


def _digest(request: HttpRequest, purpose: str) -> bytes:
    content = sorted(field for field in request.POST.lists() if field[0] not in _NOT_CONTENT)
    return salted_hmac(f"once.{purpose}", json.dumps([request.path, content]), algorithm="sha256").digest()


def _seal(request: HttpRequest) -> Fernet:
    return Fernet(base64.urlsafe_b64encode(_digest(request, "seal")))


def _written(response: HttpResponse) -> bytes:
    cookies = [[name, cookie.value, dict(cookie)] for name, cookie in response.cookies.items()]
    return json.dumps([response.status_code, dict(response.headers), cookies, response.text]).encode()


def _read(written: bytes) -> HttpResponse:
    status, headers, cookies, text = json.loads(written)
    response = HttpResponse(text, status=status, headers=headers)
    for name, value, attributes in cookies:
        response.cookies[name] = value
        response.cookies[name].update(attributes)
    return response
