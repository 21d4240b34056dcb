"""The site's address, the pages that a visitor came from and is going to, and the visitor's own network address.

Only a keyed hash of the last is ever stored.
"""

import ipaddress
import re
from urllib.parse import urlencode

from django.conf import settings
from django.core.exceptions import DisallowedHost
from django.http import HttpRequest
from django.utils.crypto import salted_hmac
from django.utils.http import url_has_allowed_host_and_scheme

SIGNING_IN = "/accounts/"


def absolute_url(request: HttpRequest, path: str) -> str:
    return settings.JACKAROO_URL + path if settings.JACKAROO_URL else request.build_absolute_uri(path)


def contact_of_the_host() -> dict[str, str]:
    contact = settings.JACKAROO_CONTACT
    return {"contact": contact, "contact_link": contact if contact.startswith("https://") else f"mailto:{contact}"}


def is_our_page(path: str) -> bool:
    """Whether it is safe to send a visitor back to a `next` that came with their request."""
    return path.startswith("/") and path.isprintable() and url_has_allowed_host_and_scheme(path, allowed_hosts=None)


def is_from_our_page(request: HttpRequest) -> bool:
    """By the browser's own word, which no other site can forge."""
    origin = request.headers.get("Origin")
    return origin in _own_origins(request) if origin else bool(came_from(request))


def came_from(request: HttpRequest) -> str:
    """The page of ours whose form or link made this request, or nothing."""
    referrer = request.headers.get("Referer", "")
    pages = (referrer.removeprefix(origin) for origin in _own_origins(request) if referrer.startswith(f"{origin}/"))
    return next(filter(is_our_page, pages), "")


def this_page(request: HttpRequest) -> str:
    """An address that shows this page again. One that answers a form is shown by the form's own page."""
    return request.get_full_path() if request.method in {"GET", "HEAD"} else came_from(request) or "/"


def next_page(request: HttpRequest) -> str:
    """The request's `next`, if it is safe. A provider's answer has it as an attribute."""
    page: str = getattr(request, "next_page", "") or request.POST.get("next") or request.GET.get("next", "")
    return page if is_our_page(page) else ""


def destination(request: HttpRequest) -> str:
    """Where signing in should end: at this page or, from the pages that sign one in, where they were going."""
    return next_page(request) or "/" if request.path.startswith(SIGNING_IN) else this_page(request)


def with_next(url: str, page: str) -> str:
    return url if page in {"", "/"} else f"{url}{'&' if '?' in url else '?'}{urlencode({'next': page})}"


def without_punctuation(link: str) -> str:
    """Without the stops, brackets, spaces, emoji and direction marks that a message left at its end."""
    return re.sub(r"^[\W_]+", "", link[::-1])[::-1]  # Anchored at the end, the search would take quadratic time.


def _own_origins(request: HttpRequest) -> list[str]:
    try:
        return [f"{request.scheme}://{request.get_host()}", *settings.CSRF_TRUSTED_ORIGINS]
    except DisallowedHost:
        return []


def address_hash(request: HttpRequest) -> str:
    return salted_hmac("address", _network(visitors_address(request)), algorithm="sha256").hexdigest()[:32]


def visitors_address(request: HttpRequest) -> str:
    """A client can write what it likes at the start of X-Forwarded-For; only our own proxies' entries count."""
    hops = [*request.headers.get("X-Forwarded-For", "").split(","), request.META.get("REMOTE_ADDR", "")]
    trusted = hops[-1 - settings.JACKAROO_PROXIES :]
    try:
        return str(ipaddress.ip_address(trusted[0].strip()))
    except ValueError:
        return str(hops[-1])


def _network(address: str) -> str:
    """One subscriber owns a whole IPv6 /64."""
    try:
        parsed = ipaddress.IPv6Address(address)
    except ValueError:
        return address
    return str(parsed.ipv4_mapped or ipaddress.IPv6Network((int(parsed), 64), strict=False))
