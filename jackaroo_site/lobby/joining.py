"""Taking up a wish."""

from contextlib import suppress
from datetime import timedelta

from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts.models import Topic, User
from accounts.notifications import Action, Kind, naming_sender, register
from accounts.refusals import Refusal
from accounts.services.notifications import notify
from games.models import Match
from games.refusals import SeatTaken
from games.selectors import tables
from games.services import presence, rooms, seating
from jackaroo_site.lobby import reading
from jackaroo_site.lobby.wishes import Source, Wish, line_of
from leaderboard.services import queueing

SAT_DOWN = register(
    Kind(
        "sat_down",
        text=lambda note: naming_sender(_("%(name)s has sat down at your table."), note),
        actions=lambda note: [Action(_("Go to your table"), reverse("table", args=[note.subject]), primary=True)],
        topic=Topic.INVITATIONS,
    )
)


class Gone(Refusal):
    code, status = "gone", 410
    message = gettext_lazy("That game no longer wants a player.")


def find(key: str, user: object) -> Wish:
    """One that the visitor may not see is answered as one that has gone."""
    wishes = [wish for wish in reading.current() if wish.key == key]
    if not (wishes and line_of(wishes[0], reading.viewer_of(user, wishes))):
        raise Gone
    return wishes[0]


def take_up(wish: Wish, user: User, *, address: str, as_rated: bool | None) -> str:
    """Gives the page to go to. Whatever the player was waiting at gives way, so that nobody comes to it in vain."""
    if wish.source == Source.QUEUE:
        queueing.take_up(user, wish.rules, address=address)
        _stop_waiting(user, but=wish.key)
        return reverse("ranked")
    if not (match := tables.find(wish.key)):
        raise Gone
    try:
        if wish.source == Source.PUBLIC:
            seating.join_strangers(match.pk, user)
        else:
            _sit_in_room(match, user, as_rated)
    except SeatTaken as refusal:
        raise Gone from refusal
    queueing.drop(user)
    _stop_waiting(user, but=wish.key)
    return match.get_absolute_url()


def _stop_waiting(user: User, *, but: str) -> None:
    """A private room is kept, since its link may be out, and only leaves the lobby."""
    for wish in reading.current():
        is_left = wish.source in {Source.ROOM, Source.CLUB} and wish.ids == [user.pk]
        if is_left and wish.key != but and (match := tables.find(wish.key)):
            with suppress(Refusal):  # It has started or passed on meanwhile.
                if wish.source == Source.ROOM:
                    rooms.set_open_to(match.pk, user.pk, Match.OpenTo.LINK)
                else:
                    presence.leave(match.pk, user.pk)
    presence.put_aside([user.pk], but=but)


def _sit_in_room(match: Match, user: User, as_rated: bool | None) -> None:
    free = [seat for seat in match.rules.seats if seat not in match.seats]
    if not free:
        raise SeatTaken
    rooms.take_seat(match.pk, user, free[0], as_rated=as_rated)
    if (host := match.player_for(match.host_id)) and host.user and not host.is_present:
        notify(host.user, SAT_DOWN, sender=user, subject=match.code, lasts=timedelta(minutes=30))
