"""Gathering the wishes, in a fixed number of queries however many there are.

They are read as plain values. At 80 real tables, making models of them took an eighth of the site's process.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Exists, F, OuterRef, Q
from django.utils import timezone

from accounts.models import Audience, Block, Friendship, User
from clubs.models import Membership
from games import engine
from games.engine.snapshot import load_rules
from games.house_rules import house_differences
from games.models import Match, Player
from games.policy import POLICIES
from games.selectors.messages import name_fields
from jackaroo_site.lobby.wishes import Person, Source, Viewer, Wish
from leaderboard.models import Contender, Ticket
from leaderboard.selectors import admission, careers

BOTS_GIVE_WAY = timedelta(minutes=5)  # How long a Play now table that has begun with bots is still on offer.
ROOM_WAITS = timedelta(minutes=10)  # After the last of its people has gone, perhaps to call the others.
MOST_TABLES, MOST_PEOPLE = 100, 6


def current() -> list[Wish]:
    """Two queries when nobody wants a game."""
    tables = {table.code: table for table in _tables(timezone.now())}
    wishes = _searches() + _wishes_at(tables.values())
    if not wishes:
        return []
    ids = {pk for wish in wishes for pk in wish.ids[:MOST_PEOPLE]}
    members = _members(ids)
    people = _people(ids, members.values())
    for wish in wishes:
        wish.people = [people[pk] for pk in wish.ids[:MOST_PEOPLE] if pk in people]
        if wish.source == Source.CLUB:
            wish.audience = frozenset(members[tables[wish.key].club_id])
        elif wish.source == Source.ROOM and tables[wish.key].open_to == Match.OpenTo.FRIENDS:
            host = people.get(tables[wish.key].host)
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


def _tables(now: datetime) -> Iterable[Any]:
    seats = Player.objects.filter(match=OuterRef("pk"))
    people = seats.filter(user__isnull=False, held=False)
    waiting = Q(status=Match.Status.WAITING)
    public = Q(kind=Match.Kind.PUBLIC, created_at__gt=now - BOTS_GIVE_WAY, rematch_of=None, paused_at=None)
    public &= Q(Exists(people.filter(gone_at=None))) & (waiting | Q(Exists(seats.filter(is_bot=True))))
    rooms = Q(club_table__isnull=False) | Q(open_to__in=[Match.OpenTo.FRIENDS, Match.OpenTo.EVERYONE])
    rooms &= waiting & Q(Exists(people.exclude(gone_at__lt=now - ROOM_WAITS)))
    found = Match.objects.live().filter(public | rooms)
    found = found.annotate(club_id=F("club_table__club"), club_name=F("club_table__club__name"))
    fields = ("pk", "code", "kind", "status", "rule_fields", "rated", "removed", "open_to", "host")
    # Rooms first, since a busy site has more than enough of the others.
    return found.order_by("-status", "-pk").values_list(*fields, "club_id", "club_name", named=True)[:MOST_TABLES]


def _wishes_at(tables: Collection[Any]) -> list[Wish]:
    players = Player.objects.filter(match__in=[table.pk for table in tables]).order_by("seat")
    seats = defaultdict(list)
    for match_id, user_id, is_bot in players.values_list("match", "user", "is_bot"):
        seats[match_id].append((user_id, is_bot))
    return [wish for table in tables if (wish := _wish_at(table, seats[table.pk])).wanted]


def _wish_at(table: Any, seats: Sequence[tuple[int | None, bool]]) -> Wish:
    """A bot that a host has seated is meant to be there."""
    rules, has_room = load_rules(table.rule_fields), POLICIES[table.kind].has_room
    return Wish(
        table.code,
        Source.CLUB if table.club_id else Source.ROOM if has_room else Source.PUBLIC,
        rules.game,
        table.rated,
        ids=[user_id for user_id, _is_bot in seats if user_id],
        wanted=rules.players - sum(has_room or not is_bot for _user_id, is_bot in seats),
        barred=frozenset(table.removed),
        club=table.club_name or "",
        has_house_rules=bool(house_differences(rules)),
        has_begun=table.status != Match.Status.WAITING,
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
    fields = ("pk", "nickname", "chosen_name", "username", "avatar", "reach__seen_by")
    people = {}
    for pk, nickname, chosen_name, username, avatar, seen_by in User.objects.filter(pk__in=ids).values_list(*fields):
        shown = name_fields(nickname, chosen_name if nickname else username, avatar)
        people[pk] = Person(
            pk,
            shown["name"],
            shown["avatar"],
            seen_by or (Audience.EVERYONE if nickname else Audience.FRIENDS).value,  # A guest has nobody to hide from.
            frozenset(friends[pk]),
            frozenset(mate for members in clubs if pk in members for mate in members),
            frozenset(estranged[pk]),
        )
    return people


def _both_ways(pairs: Iterable[tuple[int, int]]) -> dict[int, set[int]]:
    found = defaultdict(set)
    for one, other in pairs:
        found[one].add(other)
        found[other].add(one)
    return found
