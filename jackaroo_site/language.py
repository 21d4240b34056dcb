"""The language is the link's (`?lang=en`), then the player's choice, then the browser's, and Arabic otherwise."""

from django.conf import settings
from django.http import HttpRequest
from django.middleware.locale import LocaleMiddleware
from django.utils import translation


class LanguageMiddleware(LocaleMiddleware):
    def process_request(self, request: HttpRequest) -> None:
        super().process_request(request)
        # A search engine sends no preference, so each language of a page needs an address of its own.
        if (asked := request.GET.get("lang", "")) in dict(settings.LANGUAGES):
            translation.activate(asked)
            request.LANGUAGE_CODE = asked
