"""Showing allauth's forms and facts in our own words, and the way back from them."""

import re
from typing import Any

from django import forms, template
from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from accounts import addresses
from accounts.auth import emails
from accounts.auth.forms import may_use_two_factor

register = template.Library()
register.filter("may_use_two_factor", may_use_two_factor)
register.simple_tag(emails.can_be_sent, name="offers_mail")
register.filter("next_page", addresses.next_page)

_AS_TYPED = {"autocapitalize": "none", "autocorrect": "off", "spellcheck": "false"}
_LEFT_TO_RIGHT = _AS_TYPED | {"dir": "ltr"}
_FIELDS: dict[str, tuple[Any, Any, dict[str, str]]] = {
    "username": (_("Name"), _("In Arabic or Latin letters. Other players will see it."), _AS_TYPED),
    "login": (_("Name or e-mail address"), "", _AS_TYPED | {"autocomplete": "username"}),
    "email": (_("E-mail address"), "", _LEFT_TO_RIGHT),
    "password": (_("Password"), "", {}),
    "oldpassword": (_("Current password"), "", {}),
    "password1": (_("Choose a password"), _("At least 8 characters."), {}),
    "password2": (_("The same password again"), "", {}),
    "code": (_("Code"), "", _LEFT_TO_RIGHT),
    "recipient": (_("E-mail address"), "", {}),
}

# In order: every browser claims to be those that come after it.
_BROWSERS = {
    "Edg": "Edge",
    "OPR": "Opera",
    "SamsungBrowser": "Samsung Internet",
    "Firefox|FxiOS": "Firefox",
    "Chrome|CriOS": "Chrome",
    "Safari": "Safari",
}
_SYSTEMS = {
    "iPhone": "iPhone",
    "iPad": "iPad",
    "Android": "Android",
    "Windows": "Windows",
    "Macintosh": "Mac",
    "CrOS": "ChromeOS",
    "Linux": "Linux",
}

# Apps that name themselves, and Android's mark for any web view.
_INSIDE_AN_APP = re.compile(r"Instagram|Snapchat|FBAN|FBAV|musical_ly|BytedanceWebview|; wv\)")


@register.filter
def in_our_words(form: forms.BaseForm) -> forms.BaseForm:
    for field in form:
        if field.name in _FIELDS:
            field.label, field.help_text, attributes = _FIELDS[field.name]
            field.field.widget.attrs.pop("placeholder", None)
            field.field.widget.attrs |= attributes
    if mistaken := next((field for field in form if field.errors), None):
        mistaken.field.widget.attrs["autofocus"] = True
    return form


@register.simple_tag
def sends_mail() -> bool:
    return bool(settings.JACKAROO_SENDS_MAIL)


@register.filter
def device_name(user_agent: str) -> str:
    """Like "Safari · iPhone", or empty."""
    found = (
        next((name for mark, name in known.items() if re.search(mark, user_agent)), "")
        for known in (_BROWSERS, _SYSTEMS)
    )
    return " · ".join(filter(None, found))


@register.filter
def is_inside_an_app(request: HttpRequest) -> bool:
    """Whether this is an app's own browser, in which Google refuses to sign anyone in."""
    return bool(_INSIDE_AN_APP.search(request.headers.get("User-Agent", "")))


@register.simple_tag(takes_context=True)
def url_with_next(context: template.Context, name: str) -> str:
    """As `url`, for a step of signing in that should end where the player is, or was going."""
    return addresses.with_next(reverse(name), addresses.destination(context["request"]))


@register.simple_tag(takes_context=True)
def way_back(context: template.Context) -> str:
    """For an error page. One that is rendered without the request is given `back`."""
    request = context.get("request")
    return addresses.came_from(request) if request else str(context.get("back", ""))
