"""Who is searching, and what each of them is shown."""

from collections import Counter, defaultdict
from collections.abc import Collection
from datetime import datetime, time, timedelta
from typing import Any, NamedTuple

from django.conf import settings
from django.core.cache import cache
from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from accounts.models import Block
from games.models import Match
from leaderboard import pairing, timing
from leaderboard.models import Contender, Rating, Stake, Ticket

USUAL_PERIOD = timedelta(days=28)
FEWEST_SAMPLED, MOST_SAMPLED = 20, 2000  # Matches.


class BusiestHours(NamedTuple):
    start: time
    end: time
    are_ranked: bool


def group_of(user_id: int) -> str:
    return f"queue.{user_id}"


def contender_of(user_id: int) -> Contender | None:
    return Contender.objects.select_related("ticket__ready_check", "match").filter(user_id=user_id).first()


def searching() -> QuerySet[Contender]:
    heard = timezone.now() - timing.SILENCE
    within_reach = Q(connected=True, seen_at__gt=heard) | Q(ticket__call_until__gt=timezone.now())
    return Contender.objects.filter(within_reach, ticket__isnull=False, ticket__invited=None)


def searching_counts() -> dict[str, int]:
    """Players, by game. One with nobody is left out."""
    counts: Counter[str] = Counter()
    searches = searching().values_list("ticket__rule_set", "ticket__for_four", "ticket__for_duel").annotate(Count("pk"))
    for rule_set, for_four, for_duel, count in searches:
        counts.update(dict.fromkeys(Ticket.games_of(rule_set, for_four, for_duel), count))
    return dict(counts)


def searching_beside(ticket: Ticket) -> int:
    """Players who could meet the ticket's holders, and those holders."""
    same_game = Q(ticket__for_four=True) if ticket.for_four else Q()
    same_game |= Q(ticket__for_duel=True) if ticket.for_duel else Q()
    return searching().filter(same_game, ticket__rule_set=ticket.rule_set).count()


def busiest_hours() -> BusiestHours | None:
    """When the latest matches began: the ranked ones or, until there are enough of those, any."""

    def look() -> BusiestHours | None:
        lately = Match.objects.filter(ended_at__gt=timezone.now() - USUAL_PERIOD).exclude(started_at=None)
        for are_ranked, matches in [(True, lately.with_policy("rated")), (False, lately)]:
            starts = matches.order_by("-ended_at").values_list("created_at", flat=True)[:MOST_SAMPLED]
            hours = Counter(start.astimezone(settings.JACKAROO_TIME_ZONE).hour for start in starts)
            if hours.total() >= FEWEST_SAMPLED:
                _, _, first = max((hours[hour] + hours[(hour + 1) % 24], hours[hour], hour) for hour in range(24))
                return BusiestHours(time(first), time((first + 2) % 24), are_ranked)
        return None

    return cache.get_or_set("busiest-hours", look, 600)


def search_counts_from(user_id: int, rule_set: str) -> datetime:
    """Now, unless they have just come to a match that was never dealt."""
    now = timezone.now()
    own = Stake.objects.filter(rating__user=user_id, rating__kind=Rating.Kind.PLAYER, rating__rule_set=rule_set)
    last = own.select_related("match").order_by("-pk").first()
    if last is None or last.match.started_at or not last.match.ended_at:
        return now
    if now - last.match.ended_at > timing.PLACE_KEPT or last.match.seats[last.seat].abandoned:
        return now
    return last.match.created_at - timedelta(seconds=last.waited)


def seekers(contenders: Collection[Contender]) -> dict[int, pairing.Seeker]:
    """By user id, with their blocks. One query."""
    blocked = defaultdict(list)
    queuing = Contender.objects.filter(match=None).values("user")
    blocks = Block.objects.filter(blocker__in=queuing).order_by("-created_at", "-pk")
    for blocker_id, blocked_id in blocks.values_list("blocker", "blocked"):
        blocked[blocker_id].append(blocked_id)
    latest = pairing.BLOCKS_AGAINST_OPPONENTS
    return {
        one.pk: pairing.Seeker(one.pk, one.rating, frozenset(blocked[one.pk]), frozenset(blocked[one.pk][:latest]))
        for one in contenders
    }


def state(contender: Contender | None) -> dict[str, Any]:
    """The socket's whole message. A ready check names nobody, so there is nobody to dodge."""
    if contender is None:
        return {"phase": "idle"}
    if contender.match:
        return _match_state(contender, contender.match)
    assert contender.ticket
    return _ticket_state(contender, contender.ticket)


def _match_state(contender: Contender, match: Match) -> dict[str, Any]:
    found = {"phase": "playing", "url": match.get_absolute_url(), "starting": match.is_starting}
    has_left = match.players.filter(user_id=contender.pk).exclude(abandoned="").exists()
    return found | {"forfeited": True} if has_left else found


def _ticket_state(contender: Contender, ticket: Ticket) -> dict[str, Any]:
    now = timezone.now()
    waited = (now - ticket.since).total_seconds()
    found: dict[str, Any] = {
        "phase": "inviting" if ticket.invited_id else "searching",
        "ticket": ticket.pk,
        "waited": waited,
        "window": round(pairing.window(waited)),
        "searching": searching_beside(ticket),
        "on_call": ticket.is_on_call,
        "check": None,
    }
    if check := ticket.ready_check:
        found["check"] = {
            "id": check.pk,
            "left": max(0, (check.deadline - now).total_seconds()),
            "total": check.length.total_seconds(),
            "players": check.players,
            "ready": Contender.objects.filter(ticket__ready_check=check, accepted=True).count(),
            "accepted": contender.accepted,
            "call": check.is_call,
        }
    return found
