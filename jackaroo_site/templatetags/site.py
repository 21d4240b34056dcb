"""Tags that every template has."""

import json
import re
import secrets
from functools import cache
from pathlib import Path
from posixpath import dirname, join, normpath
from typing import Any

from django import template
from django.conf import settings
from django.contrib.staticfiles import finders
from django.http import HttpRequest
from django.template.defaulttags import CsrfTokenNode
from django.templatetags.static import static
from django.utils.html import format_html, format_html_join, json_script
from django.utils.safestring import SafeString
from django.utils.translation import get_language
from django.utils.translation.trans_real import DjangoTranslation
from django.views.i18n import JavaScriptCatalog

from accounts.addresses import this_page

register = template.Library()

_IMPORT = re.compile(r'^(?:import|}) [^"\n]*"(\.[^"]+)";$', re.MULTILINE)
_SECTIONS = {
    "": "play",
    **dict.fromkeys(["train", "puzzles", "rules"], "train"),
    **dict.fromkeys(["ranked", "leaderboard", "tournaments"], "compete"),
    **dict.fromkeys(["friends", "clubs"], "friends"),
    **dict.fromkeys(["history", "settings", "notifications"], "me"),
}


class _Compact(json.JSONEncoder):
    """Arabic as itself takes a third of the room that its escapes do."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options | {"ensure_ascii": False})


@register.simple_tag(takes_context=True)
def csrf_token(context: template.Context) -> SafeString:
    """Django's own tag, and the key by which once.py knows a form that is sent twice. So no form can lack it."""
    key = secrets.token_urlsafe(16)
    return format_html('{}<input type="hidden" name="once" value="{}">', CsrfTokenNode().render(context), key)


@register.simple_tag
def icon(name: str) -> SafeString:
    return format_html('<svg class="icon icon-{0}" aria-hidden="true"><use href="#i-{0}"/></svg>', name)


@register.simple_tag
def script(entry: str) -> SafeString:
    """An ES module, with all that it imports fetched at once and not one level of imports at a time."""
    imported = sorted(_imports(entry) - {entry})
    preloads = format_html_join("", '<link rel="modulepreload" href="{}">', ((static(name),) for name in imported))
    return format_html('<script type="module" src="{}"></script>{}', static(entry), preloads)


@register.simple_tag
def fetch_ahead(*names: str) -> SafeString:
    """Files, with all that they import, for page.js to put in the cache. Safari ignores `<link rel="prefetch">`."""
    files = sorted({file for name in names for file in _imports(name)})
    return format_html('<template id="ahead" data-files="{}"></template>', " ".join(map(static, files)))


@register.simple_tag
def script_strings() -> SafeString:
    """The scripts' translations, inside the page, to save a request before the table can be played."""
    return _catalogue(get_language())


@register.simple_tag(takes_context=True)
def absolute(context: template.Context, path: str) -> str:
    request: HttpRequest | None = context.get("request")
    return request.build_absolute_uri(path) if request and not settings.JACKAROO_URL else settings.JACKAROO_URL + path


@register.filter
def without_language(request: HttpRequest) -> str:
    """Where to come back to after choosing a language, which a `?lang=` would overrule."""
    if request.method != "GET":
        return this_page(request)
    query = request.GET.copy()
    query.pop("lang", None)
    return f"{request.path}?{query.urlencode()}" if query else request.path


@register.filter
def section(request: HttpRequest) -> str:
    """The place in the tab bar that a page belongs to."""
    return _SECTIONS.get(request.path.split("/")[1], "")


@cache
def _imports(name: str) -> frozenset[str]:
    source = Path(str(finders.find(name))).read_text(encoding="utf-8")
    direct = (normpath(join(dirname(name), path)) for path in _IMPORT.findall(source))
    return frozenset({name}).union(*map(_imports, direct))


@cache
def _catalogue(language: str) -> SafeString:
    view = JavaScriptCatalog()
    view.translation = DjangoTranslation(language, domain="djangojs")
    return json_script(view.get_catalog(), "strings", encoder=_Compact)
