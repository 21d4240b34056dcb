"""Other players as one viewer may see them, in a fixed number of queries however many they are."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from accounts.models import User
from accounts.models.sanction import Sanction
from accounts.selectors.friends import Relationship, takes_invitations
from accounts.services.presence import seen_online
from clubs.selectors import clubmate_ids
from games.models import Match, Player
from games.selectors import tables
from games.selectors.tables import is_listed_for

RECENT_MATCHES = 50
RECENT_PEOPLE = 12
MOST_CLUBMATES = 100


@dataclass(frozen=True)
class Person:
    user: User
    relationship: Relationship
    online: bool = False
    playing: bool = False
    table_url: str = ""  # Empty when the table is not the viewer's to see.
    locked_out: bool = False
    is_clubmate: bool = False

    @property
    def is_close(self) -> bool:
        """A clubmate is invited and challenged as a friend is."""
        return self.relationship == Relationship.FRIEND or self.is_clubmate

    @property
    def listed_as(self) -> Relationship:
        return (
            Relationship.FRIEND
            if self.is_clubmate and self.relationship == Relationship.STRANGER
            else self.relationship
        )

    @property
    def may_be_challenged(self) -> bool:
        is_shut_out = self.locked_out or self.relationship == Relationship.BLOCKED
        return not is_shut_out and takes_invitations(self.user, is_friend=self.is_close)

    @property
    def standing(self) -> Relationship:
        """The released name of `relationship`."""
        return self.relationship


def describe(viewer_id: int, users: Iterable[User], standings: Mapping[int, Relationship]) -> list[Person]:
    users = list(users)
    online = seen_online(viewer_id, [user.pk for user in users])
    matches, clubmates = _matches_of(online), clubmate_ids(viewer_id)
    lockouts = Sanction.objects.in_force().filter(user__in=users, kind__in=Sanction.LOCKOUTS)
    locked_out = set(lockouts.values_list("user", flat=True))
    return [
        Person(
            user,
            standings.get(user.pk, Relationship.STRANGER),
            online=user.pk in online,
            playing=(match := matches.get(user.pk)) is not None,
            table_url=match.get_absolute_url() if match and is_listed_for(match, viewer_id) else "",
            locked_out=user.pk in locked_out,
            is_clubmate=user.pk in clubmates,
        )
        for user in users
    ]


def everyone_known(viewer_id: int, standings: Mapping[int, Relationship]) -> list[Person]:
    """Friends, clubmates and requests, those who are online first; then strangers met at a table, the latest first."""
    related = [pk for pk, relationship in standings.items() if relationship != Relationship.BLOCKED]
    mates = User.objects.registered().filter(pk__in=clubmate_ids(viewer_id) - standings.keys())
    related += mates.order_by("-last_seen_at").values_list("pk", flat=True)[:MOST_CLUBMATES]
    met = [pk for pk in _met_by(viewer_id) if pk not in standings and pk not in related][:RECENT_PEOPLE]
    users = User.objects.filter(pk__in=[*related, *met], is_active=True).select_related("reach")
    places = {pk: place for place, pk in enumerate(met, 1)}
    return sorted(
        describe(viewer_id, users, standings),
        key=lambda each: (places.get(each.user.pk, 0), not each.online, each.playing, each.user.name_key),
    )


def _met_by(user_id: int) -> list[int]:
    seats = Player.objects.filter(user_id=user_id, match__started_at__isnull=False)
    latest = seats.order_by("-match_id").values("match_id")[:RECENT_MATCHES]
    others = Player.objects.filter(match_id__in=latest, user__isnull=False).exclude(user_id=user_id)
    return list(dict.fromkeys(others.order_by("-match_id", "seat").values_list("user_id", flat=True)))


def _matches_of(user_ids: Collection[int]) -> dict[int, Match]:
    """The game that each of them has open. A seat that is only being kept for them is not being played."""
    seats = Player.objects.filter(user_id__in=user_ids, held=False).exclude(socket="")
    playing = Match.objects.live().filter(status=Match.Status.PLAYING, pk__in=seats.values("match_id"))
    return {
        player.user_id: match
        for match in tables.with_seats(playing.defer("snapshot").order_by("pk"))
        for player in match.humans
        if player.user_id and player.user_id in user_ids and player.socket and not player.held
    }
