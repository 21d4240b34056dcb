"""Keeping each player's results, and the totals that follow from them."""

from collections.abc import Collection, Iterable, Mapping
from itertools import permutations
from typing import Any

from django.db import transaction
from django.db.models import Q

from accounts.models import User
from games import engine
from games.models import HeadToHead, Match, Result, Tally
from games.replaying import casualties
from games.selectors.tables import is_listed_for
from games.signals import matches_recounted


def note_results(match: Match) -> None:
    """Called in the transaction that ends a match. A table that never started leaves nothing."""
    if not match.started_at:
        return
    results = results_of(match)
    if match.winner is not None:
        overall = _lock_tallies(result.user_id for result in results)
        for result in results:
            for key in result.tallies:
                _count(result, overall[result.user_id] if key == Tally.ALL else _tally(result.user_id, key))
        for result, other in permutations(results, 2):
            _count(result, HeadToHead.objects.get_or_create(**_meeting(result, other))[0])
    Result.objects.bulk_create(results)


def results_of(match: Match) -> list[Result]:
    kills, deaths = casualties(match.record.facts)
    listed = is_listed_for(match, None)
    return [
        Result(
            user_id=player.user_id,
            match=match,
            seat=player.seat,
            partner_id=partner.user_id if (partner := match.partner_of(player.seat)) else None,
            rule_set=match.rules.game,
            outcome=_outcome(match, player.seat),
            kills=kills[player.seat],
            deaths=deaths[player.seat],
            listed=listed,
        )
        for player in match.humans
        if player.user_id
    ]


@transaction.atomic
def merge_results(guest: User, user: User) -> None:
    """Give a guest's results to an account. Of a match in which both sat, the account keeps its own."""
    # Matches before tallies, as an ending takes them, so that no result of the guest's can arrive after this.
    list(Match.objects.live().filter(pk__in=guest.seats.values("match")).order_by("pk").select_for_update())
    _lock_tallies([guest.pk, user.pk])
    both_sat = guest.results.filter(match__results__user=user)
    Result.objects.filter(partner=guest).exclude(match__in=both_sat.values("match")).update(partner=user)
    both_sat.delete()
    guest.results.update(user=user)
    recount(user)


@transaction.atomic
def set_counted(matches: Mapping[int, bool]) -> None:
    """Take finished matches, by id, out of their players' totals, or put them back. Histories still list them."""
    lock_totals(matches)
    changed = set()
    for result in Result.objects.filter(match__in=matches).select_related("user").prefetch_related("match"):
        outcome = _outcome(result.match, result.seat) if matches[result.match_id] else Result.Outcome.ABANDONED
        if outcome != result.outcome:
            result.outcome = outcome
            result.save(update_fields=["outcome"])
            changed.add(result.user)
    for user in changed:
        recount(user)
    matches_recounted.send(Match, matches=matches)


def lock_totals(match_ids: Collection[int]) -> None:
    """Those of everyone who played in these matches."""
    _lock_tallies(set(Result.objects.filter(match__in=match_ids).values_list("user", flat=True)))


@transaction.atomic
def recount(user: User) -> None:
    """Work out a player's totals afresh from their results, and everybody's totals with and against them."""
    overall = _lock_tallies([user.pk])[user.pk]
    finished = user.results.exclude(outcome=Result.Outcome.ABANDONED)
    results = {result.match_id: result for result in finished.order_by("pk")}

    tallies = {Tally.ALL: Tally(pk=overall.pk, user=user)}
    for result in results.values():
        for rule_set in result.tallies:
            tallies.setdefault(rule_set, Tally(user=user, rule_set=rule_set)).count(result)
    tallies.pop(Tally.ALL).save()
    user.tallies.exclude(pk=overall.pk).delete()
    Tally.objects.bulk_create(tallies.values())

    pairings: dict[tuple[int, ...], HeadToHead] = {}
    for theirs in Result.objects.filter(match__in=finished.values("match")).exclude(user=user):
        ours = results[theirs.match_id]
        for result, other in permutations([ours, theirs]):
            meeting = _meeting(result, other)
            pairings.setdefault(tuple(meeting.values()), HeadToHead(**meeting)).count(result)
    HeadToHead.objects.filter(Q(user=user) | Q(other=user)).delete()
    HeadToHead.objects.bulk_create(pairings.values())


def _meeting(result: Result, other: Result) -> dict[str, Any]:
    """The fields that pick out a `HeadToHead`."""
    together = engine.team_of(other.seat) == engine.team_of(result.seat)
    return {"user_id": result.user_id, "other_id": other.user_id, "together": together, "duel": result.is_duel}


def _tally(user_id: int, key: str) -> Tally:
    return Tally.objects.get_or_create(user_id=user_id, rule_set=key)[0]


def _lock_tallies(user_ids: Iterable[int]) -> dict[int, Tally]:
    """A player's overall tally is the lock on all their totals. Taking them in one order rules out a deadlock."""
    locking = Tally.objects.select_for_update()
    return {pk: locking.get_or_create(user_id=pk, rule_set=Tally.ALL)[0] for pk in sorted(user_ids)}


def _count(result: Result, total: Tally | HeadToHead) -> None:
    total.count(result)
    total.save()


def _outcome(match: Match, seat: engine.Seat) -> Result.Outcome:
    if match.winner is None:
        return Result.Outcome.ABANDONED
    won = match.winner == engine.team_of(seat) and not match.seats[seat].abandoned
    return Result.Outcome.WON if won else Result.Outcome.LOST
