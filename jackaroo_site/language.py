"""The language is the link's (`?lang=en`), then the player's choice, then the browser's, and Arabic otherwise."""

from urllib.parse import parse_qs

from django.conf import settings
from django.http import HttpRequest
from django.middleware.locale import LocaleMiddleware
from django.utils import translation


class LanguageMiddleware(LocaleMiddleware):
    def process_request(self, request: HttpRequest) -> None:
        super().process_request(request)
        # A search engine sends no preference, so each language of a page needs an address of its own.
        if (asked := request.GET.get("lang") or _of_the_asking_page(request)) in dict(settings.LANGUAGES):
            translation.activate(asked)
            request.LANGUAGE_CODE = asked


def _of_the_asking_page(request: HttpRequest) -> str:
    """What a script fetches becomes part of its page, so it follows that page's link."""
    if "text/html" in request.headers.get("Accept", ""):
        return ""
    return parse_qs(request.headers.get("Referer", "").partition("?")[2]).get("lang", [""])[0]
