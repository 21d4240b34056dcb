"""Gathering the wishes, in a fixed number of queries however many there are."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime, timedelta

from django.db.models import Exists, F, OuterRef, Q
from django.utils import timezone

from accounts.models import Audience, Block, Friendship, User
from accounts.text import in_every_language
from clubs.models import Membership
from games import engine
from games.house_rules import house_differences
from games.models import Match, Player
from games.selectors import tables
from jackaroo_site.lobby.wishes import Person, Source, Viewer, Wish
from leaderboard.models import Contender, Ticket
from leaderboard.selectors import admission, careers

BOTS_GIVE_WAY = timedelta(minutes=5)  # How long a Play now table that has begun with bots is still on offer.
ROOM_WAITS = timedelta(minutes=10)  # After the last of its people has gone, perhaps to call the others.
MOST_TABLES, MOST_PEOPLE = 100, 6


def current() -> list[Wish]:
    """Two queries when nobody wants a game."""
    wishes, matches = _searches(), _tables(timezone.now())
    wishes += [_wish_of(match) for match in matches]
    if not wishes:
        return []
    club_ids = {match.code: club_id for match in matches if (club_id := getattr(match, "club_id", None))}
    ids = {pk for wish in wishes for pk in wish.ids[:MOST_PEOPLE]}
    members = _members(ids)
    people, by_code = _people(ids, members.values()), {match.code: match for match in matches}
    for wish in wishes:
        wish.people = [people[pk] for pk in wish.ids[:MOST_PEOPLE] if pk in people]
        if wish.source == Source.CLUB:
            wish.audience = frozenset(members[club_ids[wish.key]])
        elif wish.source == Source.ROOM and (match := by_code[wish.key]).open_to == Match.OpenTo.FRIENDS:
            host = people.get(match.host_id or 0)
            wish.audience = host.friends | host.clubmates if host else frozenset()
    return wishes


def viewer_of(user: object, wishes: Sequence[Wish] | None = None) -> Viewer:
    """Given `wishes` with nothing rated among them, it asks nothing."""
    if not isinstance(user, User):
        return Viewer()
    may_rate = (wishes is None or any(wish.rated for wish in wishes)) and admission.is_admitted(user)
    return Viewer(user.pk, careers.most_at_stake(user) if may_rate else {}, user.is_guest)


def _searches() -> list[Wish]:
    waiting = Contender.objects.filter(ticket__isnull=False, ticket__invited=None, ticket__ready_check=None)
    rows = waiting.order_by("ticket__since", "pk")
    searching = defaultdict(list)
    for pk, name, four, duel in rows.values_list("pk", "ticket__rule_set", "ticket__for_four", "ticket__for_duel"):
        for game in Ticket.games_of(name, four, duel):
            searching[game].append(pk)
    return [
        Wish(game, Source.QUEUE, game, rated=True, ids=ids, wanted=max(1, engine.GAMES[game].players - len(ids)))
        for game, ids in searching.items()
    ]


def _tables(now: datetime) -> list[Match]:
    seats = Player.objects.filter(match=OuterRef("pk"))
    people = seats.filter(user__isnull=False, held=False)
    waiting = Q(status=Match.Status.WAITING)
    public = Q(kind=Match.Kind.PUBLIC, created_at__gt=now - BOTS_GIVE_WAY, rematch_of=None, paused_at=None)
    public &= Q(Exists(people.filter(gone_at=None))) & (waiting | Q(Exists(seats.filter(is_bot=True))))
    rooms = Q(club_table__isnull=False) | Q(open_to__in=[Match.OpenTo.FRIENDS, Match.OpenTo.EVERYONE])
    rooms &= waiting & Q(Exists(people.exclude(gone_at__lt=now - ROOM_WAITS)))
    found = Match.objects.live().filter(public | rooms).defer("snapshot")
    found = found.annotate(club_id=F("club_table__club"), club_name=F("club_table__club__name"))
    # Rooms first, since a busy site has more than enough of the others.
    matches = tables.with_seats(found.order_by("-status", "-pk")[:MOST_TABLES])
    return [match for match in matches if _wanted(match)]


def _wanted(match: Match) -> int:
    """A bot that a host has seated is meant to be there."""
    return match.rules.players - len(match.seats if match.policy.has_room else match.humans)


def _wish_of(match: Match) -> Wish:
    club = getattr(match, "club_name", None) or ""
    return Wish(
        match.code,
        Source.CLUB if club else Source.ROOM if match.policy.has_room else Source.PUBLIC,
        match.rules.game,
        match.rated,
        ids=[player.user_id for player in match.humans if player.user_id],
        wanted=_wanted(match),
        barred=frozenset(match.removed),
        club=club,
        has_house_rules=bool(house_differences(match.rules)),
        has_begun=not match.is_waiting,
    )


def _members(user_ids: Collection[int]) -> dict[int, set[int]]:
    """By club, for each that any of these people is in."""
    admitted, members = Membership.objects.admitted(), defaultdict(set)
    theirs = admitted.filter(club__in=admitted.filter(user__in=user_ids).values("club"))
    for club_id, user_id in theirs.values_list("club", "user"):
        members[club_id].add(user_id)
    return members


def _people(ids: Collection[int], clubs: Collection[set[int]]) -> dict[int, Person]:
    friendships = Friendship.objects.accepted().filter(Q(asker__in=ids) | Q(asked__in=ids))
    friends = _both_ways(friendships.values_list("asker", "asked"))
    blocks = Block.objects.filter(Q(blocker__in=ids) | Q(blocked__in=ids))
    estranged = _both_ways(blocks.values_list("blocker", "blocked"))
    return {
        user.pk: Person(
            user.pk,
            in_every_language(lambda user=user: user.name),  # type: ignore[misc]
            user.avatar_url,
            seen_by(user),
            frozenset(friends[user.pk]),
            frozenset(pk for members in clubs if user.pk in members for pk in members),
            frozenset(estranged[user.pk]),
        )
        for user in User.objects.filter(pk__in=ids).select_related("reach")
    }


def seen_by(user: User) -> str:
    """A guest has no such setting, and nobody to hide from."""
    return (
        user.reach.seen_by
        if hasattr(user, "reach")
        else (Audience.EVERYONE if user.is_guest else Audience.FRIENDS).value
    )


def _both_ways(pairs: Iterable[tuple[int, int]]) -> dict[int, set[int]]:
    found = defaultdict(set)
    for one, other in pairs:
        found[one].add(other)
        found[other].add(one)
    return found
