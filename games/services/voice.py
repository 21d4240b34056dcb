"""Who may be in a table's call, and the relay's credentials. Sound never passes through the site: see docs/voice.md."""

import base64
import hmac
import time
from datetime import timedelta
from typing import Any, NamedTuple

from django.conf import settings
from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import Sanction, User
from accounts.refusals import NotAllowed
from accounts.selectors.blocks import estranged_ids
from accounts.selectors.sanctions import NO_CHAT, explain, in_force
from accounts.sockets.publishing import publish_on_commit
from games.models import Match, Player
from games.selectors import messages
from games.services import raw_sql

AFTER_THE_END = timedelta(hours=1)  # For how long a call may go on over a result.
CREDENTIAL_SECONDS = 3600
MOST_SILENCED = 50


class NoVoice(NotAllowed):
    code = "voice_refused"
    message = _("Only the players at a table can join its voice.")


class Admission(NamedTuple):
    players: frozenset[int]  # Those whom this player may hear, and be heard by.
    silenced: list[int] | None  # For the host alone.


def admit(match_id: int, user_id: int | None) -> Admission:
    match = raw_sql.read(match_id)
    # A call spans a result and its rematch, so what the host does at either holds at both.
    tables = [match, *(Match.objects.live().filter(rematch_of=match) if match.ended_at else [])]
    silenced, removed = tables[-1].silenced or [], [pk for table in tables for pk in table.removed]
    if user_id is None or user_id in removed or not match.player_for(user_id):
        raise NoVoice
    if not all(table.has_voice for table in tables):
        raise NoVoice(_("Voice is off at this table."))
    if match.ended_at and timezone.now() - match.ended_at > AFTER_THE_END:
        raise NoVoice(_("This table has closed."))
    if user_id in silenced:
        raise NoVoice(_("The host has taken you out of the call."))
    seated = {player.user_id for player in match.humans}
    if match.is_waiting and match.rematch_of_id:  # Those still looking at the result stay in the call.
        seated |= set(Player.objects.filter(match=match.rematch_of_id).values_list("user", flat=True))
    people = {pk for pk in seated if pk} - {*removed, *silenced}
    barred = set(Sanction.objects.in_force().filter(user__in=people, kind__in=NO_CHAT).values_list("user", flat=True))
    if user_id in barred and (sanction := in_force(user_id, NO_CHAT).first()):
        raise NoVoice(explain(sanction))
    others = people - barred - estranged_ids(user_id) - {user_id}
    return Admission(frozenset(others), silenced if match.host_id == user_id else None)


def is_relayed() -> bool:
    """Whether calls go only through the relay, so that no player learns another's address."""
    return bool(settings.JACKAROO_RELAY or settings.JACKAROO_RELAY_ONLY)


def connection_settings(user_id: int) -> dict[str, Any]:
    """For an `RTCPeerConnection`. The credential is coturn's `use-auth-secret` kind, and lasts one to two hours."""
    servers: list[dict[str, Any]] = [{"urls": [f"stun:{settings.JACKAROO_STUN}"]}] if settings.JACKAROO_STUN else []
    if relay := settings.JACKAROO_RELAY:
        name = f"{(int(time.time()) // CREDENTIAL_SECONDS + 2) * CREDENTIAL_SECONDS}:{user_id}"
        credential = base64.b64encode(hmac.digest(settings.JACKAROO_RELAY_SECRET.encode(), name.encode(), "sha1"))
        urls = [f"turn:{relay}?transport={transport}" for transport in ("udp", "tcp")]
        servers.append({"urls": urls, "username": name, "credential": credential.decode()})
    return {"iceServers": servers, "iceTransportPolicy": "relay" if is_relayed() else "all"}


@transaction.atomic
def silence(match_id: int, host_id: int | None, user_id: int, *, silenced: bool) -> None:
    """It holds on the result too, and for a rematch."""
    match = Match.objects.lock(match_id)
    if host_id is None or match.host_id != host_id or user_id == host_id:
        raise NoVoice(_("Only the host can do that."))
    tables = [match, *Match.objects.live().select_for_update().filter(rematch_of=match)]
    for table in tables:
        others = [pk for pk in table.silenced or [] if pk != user_id][-MOST_SILENCED:]
        Match.objects.filter(pk=table.pk).update(silenced=others + [user_id] * silenced)
    recheck(match_id)


def recheck(match_id: int) -> None:
    """Have each socket in the call find out again whom its player may hear."""
    either_side = Match.objects.filter(pk=match_id).values_list("pk", "rematch_of", "rematch").first() or ()
    for linked_id in filter(None, either_side):
        publish_on_commit(messages.group_of(linked_id), {"type": "table.recheck"})


def recheck_calls_of(user: User) -> None:
    recent = Q(match__ended_at=None) | Q(match__ended_at__gt=timezone.now() - AFTER_THE_END)
    for match_id in user.seats.filter(recent).values_list("match", flat=True):
        recheck(match_id)
