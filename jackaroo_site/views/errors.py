from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _

from accounts import answers
from accounts.refusals import Refusal


class RefusalMiddleware(MiddlewareMixin):
    """Shows a service's refusal as a page, so that no view has to catch it."""

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if not isinstance(exception, Refusal):
            return None
        if "HX-Request" in request.headers:
            return answers.as_text(exception)
        if request.path.endswith(".json"):
            return answers.as_json(exception)
        return render(request, "site/refused.html", {"message": exception.message}, status=exception.status)


def expired_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    message = _("That page had expired, or cookies are turned off. Go back, reload it and try again.")
    return render(request, "site/refused.html", {"message": message}, status=403)
