"""Every two seconds: tell the open pages if the lobby has changed, and those who asked to hear of their friends."""

from collections.abc import Sequence
from datetime import timedelta

import msgspec
from django.core.cache import cache
from django.urls import reverse
from django.utils.translation import gettext as _

from accounts.models import Notification, Topic, User
from accounts.notifications import Action, Kind, naming, register
from accounts.rate_limits import Quota
from accounts.services.notifications import discard, notify
from accounts.sockets.publishing import publish
from games.wording import GAME_NAMES
from jackaroo_site.lobby import reading
from jackaroo_site.lobby.wishes import Source, Wish, line_of

GROUP = "lobby"
REPEAT_SECONDS = 20  # It is then sent again though unchanged, since a message can be lost.
ALERT_LASTS = timedelta(minutes=30)
RATIONS = (Quota("wish-alerts", 1, ALERT_LASTS), Quota("wish-alerts-a-day", 4, timedelta(days=1)))


def _alert_text(note: Notification) -> str:
    game = GAME_NAMES[note.data["game"]]
    if note.sender:
        return naming(_("%(name)s wants a game: %(game)s."), name=note.sender, game=game)
    return _("Somebody you know wants a game: %(game)s.") % {"game": game}


ALERT = register(
    Kind(
        "wish",
        text=_alert_text,
        actions=lambda note: [Action(_("See who is waiting"), reverse("home"), primary=True)],
        topic=Topic.INVITATIONS,
    )
)


def announce() -> None:
    wishes = reading.current()
    encoded = msgspec.json.encode(wishes, order="deterministic").decode()
    if cache.get("lobby") != encoded:
        cache.set("lobby", encoded, REPEAT_SECONDS)
        publish(GROUP, {"type": "lobby.changed", "wishes": encoded})
        _alert(wishes)


def _alert(wishes: Sequence[Wish]) -> None:
    """Once for each person's wish, and only while it stands. A club calls its members to its tables itself."""
    standing = {
        f"{wish.key}:{each.id}": (wish, each) for wish in wishes for each in wish.people if wish.source != Source.CLUB
    }
    known: set[str] = cache.get("lobby-alerted", set())
    cache.set("lobby-alerted", set(standing), None)
    if gone := known - standing.keys():
        discard(Notification.objects.filter(kind=ALERT.name, subject__in=gone))
    new = {subject: pair for subject, pair in standing.items() if subject not in known}
    near = {pk for _wish, person in new.values() for pk in person.friends | person.clubmates}
    for user in User.objects.filter(pk__in=near, reach__hears_wishes=True):
        viewer = reading.viewer_of(user, wishes)
        for subject, (wish, person) in new.items():
            line = person.is_near(user.pk) and user.pk not in (*wish.ids, *person.estranged) and line_of(wish, viewer)
            if line and all(ration.spend(user.pk) for ration in RATIONS):
                sender = User.objects.filter(pk=person.id).first() if person in line.named else None
                notify(user, ALERT, sender=sender, subject=subject, lasts=ALERT_LASTS, game=wish.game)
