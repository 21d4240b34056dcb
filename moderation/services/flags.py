"""What the site notices by itself. A flag opens a case, and never imposes anything."""

from collections.abc import Iterator
from datetime import timedelta
from itertools import permutations, product
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from accounts.models import User
from games import engine
from games.models import Match, Player
from leaderboard.models import RatingChange
from leaderboard.selectors.careers import recent_duels
from moderation.models import Case, QueueAddress, Reason, Report, Word
from moderation.selectors.evidence import gather
from moderation.selectors.words import words_in
from moderation.services import filing

WINDOW = timedelta(days=7)
MEETINGS, ONE_SIDED = 6, 0.9
SAME_FOUR = 10
SAME_TWO = 8
RESIGNATIONS, QUICK = 3, timedelta(minutes=4)
MOST_WORD_FLAGS = 10  # In one case: more would tell a moderator nothing new.

Suspicion = tuple[User, Reason, dict[str, Any]]


@transaction.atomic
def flag_words(user_id: int, match_id: int | None, text: str, words: list[str], *, stopped: bool) -> None:
    user = User.objects.filter(pk=user_id).first()
    earlier = Report.objects.filter(case__subject=user_id, case__status=Case.Status.OPEN, reason=Reason.WORD)
    if user is None or earlier.count() >= MOST_WORD_FLAGS:
        return
    match = Match.objects.filter(pk=match_id).first() if match_id else None
    evidence = gather(user, match) | {"text": text, "words": words, "stopped": stopped, "moves": []}
    filing.add(user, Reason.WORD, evidence, match=match, version=match.version if match else None)


def flag_name(user: User) -> None:
    if words := words_in(user.name, Word.Place.NAMES):
        flag_words(user.pk, None, user.name, [word.text for word in words], stopped=False)


def examine(match_id: int) -> None:
    """Look at a finished ranked match beside the others of the week. A player is flagged once a week for each sign."""
    match = Match.objects.get(pk=match_id)
    for user, reason, found in _suspicions(match):
        with transaction.atomic():
            recent = Report.objects.filter(case__subject=user, reason=reason, made_at__gt=timezone.now() - WINDOW)
            if not recent.exists():
                filing.add(user, reason, gather(user, match) | found, match=match, version=match.version)


def _suspicions(match: Match) -> Iterator[Suspicion]:
    users = {player.seat: player.user for player in match.humans if player.user}
    winners = [user for seat, user in users.items() if engine.team_of(seat) == match.winner]
    losers = [user for user in users.values() if user not in winners]
    for winner, loser in product(winners, losers):
        yield from _between(winner, loser)
    # Friends meet again and again by agreement, so only the queue's meetings are odd in themselves.
    queued = _recent().filter(kind=Match.Kind.RANKED)
    if match.rules.duel and winners and losers:
        duels = queued.filter(pk__in=recent_duels(winners[0], losers[0]).values("match"))
        if len(codes := list(duels.values_list("code", flat=True))) >= SAME_TWO:
            for user, other in permutations(users.values()):
                yield user, Reason.SAME_TWO, {"other": other.name, "matches": codes}
    if len(users) == len(engine.SEATS):
        together = queued
        for user in users.values():
            together = together.filter(players__user=user)
        if len(codes := list(together.values_list("code", flat=True))) >= SAME_FOUR:
            yield from ((winner, Reason.SAME_FOUR, {"matches": codes}) for winner in winners)


def _between(winner: User, loser: User) -> Iterator[Suspicion]:
    shared = _recent().filter(players__user=winner).filter(players__user=loser)
    seats = Player.objects.filter(match__in=shared, user__in=[winner, loser]).select_related("match")
    seat_of = {(seat.match_id, seat.user_id): seat for seat in seats.order_by("match")}
    pairs = [(ours, seat_of[match, loser.pk]) for (match, user), ours in seat_of.items() if user == winner.pk]
    met = [theirs for ours, theirs in pairs if engine.team_of(ours.seat) != engine.team_of(theirs.seat)]
    lost = [theirs for theirs in met if theirs.match.winner != engine.team_of(theirs.seat)]
    if len(met) >= MEETINGS and len(lost) >= ONE_SIDED * len(met):
        yield winner, Reason.MEETINGS, {"other": loser.name, "met": len(met), "matches": _codes(lost)}
    if len(thrown := list(filter(_gave_up_quickly, lost))) >= RESIGNATIONS:
        yield winner, Reason.RESIGNATIONS, {"other": loser.name, "matches": _codes(thrown)}
    sightings = QueueAddress.objects.filter(match__in=[theirs.match_id for theirs in met])
    places = set(sightings.filter(user=winner).values_list("match", "address"))
    nearby = {match for match, _address in places & set(sightings.filter(user=loser).values_list("match", "address"))}
    if together := [theirs for theirs in lost if theirs.match_id in nearby]:
        yield winner, Reason.ADDRESS, {"other": loser.name, "matches": _codes(together)}


def _gave_up_quickly(player: Player) -> bool:
    """Bots play on for one who resigns alone, but so briskly that the match is still a short one."""
    match = player.match
    assert match.started_at
    assert match.ended_at
    return (match.resigned or bool(player.abandoned)) and match.ended_at - match.started_at < QUICK


def _recent() -> QuerySet[Match]:
    ranked = Match.objects.with_policy("rated").filter(status=Match.Status.FINISHED)
    standing = ranked.exclude(
        Exists(RatingChange.objects.filter(match=OuterRef("pk"), note=RatingChange.Note.VOIDED).reversals())
    )
    return standing.filter(ended_at__gt=timezone.now() - WINDOW).order_by("pk")


def _codes(players: list[Player]) -> list[str]:
    return [player.match.code for player in players]
