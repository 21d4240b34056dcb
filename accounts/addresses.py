"""The site's address, and a visitor's. Only a keyed hash of a visitor's is ever stored."""

import ipaddress

from django.conf import settings
from django.http import HttpRequest
from django.utils.crypto import salted_hmac
from django.utils.http import url_has_allowed_host_and_scheme


def absolute_url(request: HttpRequest, path: str) -> str:
    return settings.JACKAROO_URL + path if settings.JACKAROO_URL else request.build_absolute_uri(path)


def is_our_page(path: str) -> bool:
    """Whether it is safe to send a visitor back to a `next` that came with their request."""
    return path.startswith("/") and path.isprintable() and url_has_allowed_host_and_scheme(path, allowed_hosts=None)


def address_hash(request: HttpRequest) -> str:
    return salted_hmac("address", _network(_address(request)), algorithm="sha256").hexdigest()[:32]


def _address(request: HttpRequest) -> str:
    """A client can write what it likes at the start of X-Forwarded-For; only our own proxies' entries count."""
    hops = [*request.headers.get("X-Forwarded-For", "").split(","), request.META.get("REMOTE_ADDR", "")]
    trusted = hops[-1 - settings.JACKAROO_PROXIES :]
    return str(trusted[0].strip() or hops[-1])


def _network(address: str) -> str:
    """One subscriber owns a whole IPv6 /64."""
    try:
        parsed = ipaddress.IPv6Address(address)
    except ValueError:
        return address
    return str(parsed.ipv4_mapped or ipaddress.IPv6Network((int(parsed), 64), strict=False))
