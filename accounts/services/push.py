"""Web Push: reaching a player who has no page open. docs/push.md describes it."""

import json
import re
import time
from collections.abc import Callable, Collection
from datetime import timedelta
from typing import Any
from urllib.parse import urlsplit

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from django.conf import settings
from django.core.cache import cache
from django.db import transaction
from django.http import HttpRequest
from django.utils import timezone, translation
from django.utils.crypto import salted_hmac
from django.utils.http import urlsafe_base64_encode
from django.utils.translation import gettext as _

from accounts.models import Lease, Notification, OutboxMessage, PushMute, PushSubscription, Sanction, Topic, User
from accounts.rate_limits import Quota
from accounts.services import outbox

IN_SESSION = "push"
TO_ONE_PLAYER = Quota("pushes", 20, timedelta(hours=1))
PATIENCE_SECONDS = 10
TOKEN_SECONDS = 12 * 3600  # A service takes none that lasts over a day.


def public_key() -> str:
    return urlsafe_base64_encode(_key().public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint))


def is_known_service(endpoint: str) -> bool:
    return bool(re.fullmatch(rf"(?:{settings.JACKAROO_PUSH_SERVICES})/[!-~]+", endpoint))


@transaction.atomic
def subscribe(request: HttpRequest, user: User, device: dict[str, str]) -> None:
    """`device` has the `endpoint`, `p256dh`, `auth` and `language`."""
    key = str(request.session.session_key)
    PushSubscription.objects.filter(endpoint=device["endpoint"]).exclude(session=key).delete()
    PushSubscription.objects.update_or_create(session_id=key, defaults={**device, "user": user})
    request.session[IN_SESSION] = {"device": device, "login": key}


def unsubscribe(request: HttpRequest) -> None:
    PushSubscription.objects.filter(session=request.session.session_key).delete()
    request.session.pop(IN_SESSION, None)


def follow_login(request: HttpRequest, user: User) -> None:
    """Signing up, or changing a password, gives a browser a new session, and its row went with the old one."""
    if (kept := request.session.get(IN_SESSION)) and kept["login"] != request.session.session_key:
        subscribe(request, user, kept["device"])


@transaction.atomic
def set_topics(user: User, muted: Collection[str]) -> None:
    user.push_mutes.exclude(topic__in=muted).delete()
    PushMute.objects.bulk_create([PushMute(user=user, topic=topic) for topic in muted], ignore_conflicts=True)


@transaction.atomic(savepoint=False)
def send(
    user_ids: Collection[int],
    topic: str,
    words: Callable[[], object],
    url: str,
    *,
    lasts: timedelta,
    once: str = "",
    notification: Notification | None = None,
) -> None:
    """Put it in the outbox, for those who want it and have no page open.

    A walkover can hang on `Topic.MATCHES`, so neither an open page nor the hour's ration holds that topic back.
    `words` is called in each device's language. No device gets two messages with the same `once`.
    """
    now = timezone.now()
    devices = (
        PushSubscription.objects.filter(user__in=user_ids, session__expire_date__gt=now)
        .exclude(user__push_mutes__topic=topic)
        .exclude(
            user__in=Sanction.objects.in_force().filter(kind__in=Sanction.LOCKOUTS, user__in=user_ids).values("user")
        )
    )
    if not (is_vital := topic == Topic.MATCHES):
        devices = devices.exclude(user__in=Lease.objects.filter(expires_at__gt=now).values("user"))
    if once:
        devices = devices.exclude(outbox__once=once)
    allowed: dict[int, bool] = {}
    for device in devices:
        if (pk := device.user_id) not in allowed:
            allowed[pk] = is_vital or TO_ONE_PLAYER.spend(pk)
        if allowed[pk]:
            with translation.override(device.language):
                content = {"title": _("Jackaroo"), "body": str(words()), "url": url, "lang": device.language}
            links = {"user_id": pk, "device": device, "notification": notification}
            outbox.put(OutboxMessage.Channel.PUSH, content, lasts=lasts, once=once, **links)


def deliver(message: OutboxMessage, content: dict[str, Any]) -> None:
    import requests  # These take 15 MB, which a site that pushes nothing is spared.
    from pywebpush import WebPusher

    device = PushSubscription.objects.filter(outbox=message).first()
    if not (device and is_known_service(device.endpoint)):
        raise outbox.Refused("its device is not one that we send to")
    service = "{}://{}".format(*urlsplit(device.endpoint))
    subscription = {"endpoint": device.endpoint, "keys": {"p256dh": device.p256dh, "auth": device.auth}}
    try:
        with requests.Session() as session:
            session.max_redirects = 0  # A redirect could lead anywhere.
            answer = WebPusher(subscription, requests_session=session).send(
                json.dumps(content),
                {"Urgency": "high", **_signature(service)},
                ttl=max(1, int((message.expires_at - timezone.now()).total_seconds())),
                timeout=PATIENCE_SECONDS,
            )
    except requests.RequestException as error:
        raise outbox.TryLater(f"{service}: {type(error).__name__}") from error
    status, wait = answer.status_code, answer.headers.get("Retry-After", "")
    if status in {404, 410}:
        device.delete()
    elif status in {408, 429} or status >= 500:
        raise outbox.TryLater(f"{service} said {status}", int(wait) if wait.isdecimal() else 0)
    elif status >= 300:
        raise outbox.Refused(f"{service} said {status}")


def _key() -> ec.EllipticCurvePrivateKey:
    """It follows from the secret key, so every process has it."""
    seed = salted_hmac("web-push", "key", algorithm="sha256").digest()
    return ec.derive_private_key(int.from_bytes(seed[:31]) + 1, ec.SECP256R1())


def _signature(service: str) -> dict[str, str]:
    """One token serves for hours: Apple asks that it be renewed no more than hourly."""
    from py_vapid import Vapid

    host = urlsplit(settings.JACKAROO_URL).hostname or "localhost"
    claims = {"sub": f"mailto:push@{host}", "aud": service, "exp": int(time.time()) + TOKEN_SECONDS}
    signed = cache.get_or_set(f"vapid:{public_key()}:{service}", lambda: Vapid(_key()).sign(claims), TOKEN_SECONDS / 2)
    return dict(signed or {})
