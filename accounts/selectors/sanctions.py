"""What a player may not do just now, why, and until when."""

from collections.abc import Collection

from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.functional import lazy
from django.utils.translation import gettext as _

from accounts.models import Sanction
from accounts.refusals import NotAllowed
from accounts.text import wait_in_words

Kind = Sanction.Kind
NO_RANKED = (Kind.BAR, *Sanction.LOCKOUTS)
NO_CHAT = (Kind.MUTE, Kind.WARN, *Sanction.LOCKOUTS)


class Sanctioned(NotAllowed):
    code = "sanctioned"

    def __init__(self, sanction: Sanction) -> None:
        super().__init__(lazy(explain, str)(sanction))


def in_force(user_id: int, kinds: Collection[str] = Kind.values) -> QuerySet[Sanction]:
    """The one that lasts longest comes first."""
    found = Sanction.objects.in_force().filter(user_id=user_id, kind__in=kinds)
    return found.order_by(F("ends_at").desc(nulls_first=True), "pk")


def lockout(user_id: int) -> Sanction | None:
    """The suspension or ban that keeps this player off the site."""
    return in_force(user_id, Sanction.LOCKOUTS).first()


def check(user_id: int, kinds: Collection[str]) -> None:
    if sanction := in_force(user_id, kinds).first():
        raise Sanctioned(sanction)


def explain(sanction: Sanction) -> str:
    """What, why and until when, in the active language."""
    sentences = [sanction.effect, quote_reason(sanction)]
    if sanction.kind == Kind.WARN:
        sentences.append(_("You can chat again once you have acknowledged it. You will be asked after your game."))
    elif sanction.ends_at:
        sentences.append(_("Time left: %(time)s.") % {"time": time_left(sanction)})
    return " ".join(sentences)


def quote_reason(sanction: Sanction) -> str:
    return _("The reason: “%(reason)s”.") % {"reason": f"\u2068{sanction.reason_in_words}\u2069"}


def time_left(sanction: Sanction) -> str:
    assert sanction.ends_at
    return wait_in_words(sanction.ends_at - timezone.now())
