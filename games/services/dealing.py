"""From a full table to the first deal: the server commits to its secret, and only then takes the players' seeds."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from games import commitment, engine, timing
from games.models import Match, Player
from games.services import turns
from games.services.turns import record_turn, store
from games.signals import match_started, match_starting


def commit(match: Match, *, wait: timedelta | None = None) -> None:
    """Fix the seats and rules of a locked table whose seats are all filled."""
    match.status, match.pool = Match.Status.STARTING, ""
    players = [match.seats[seat].user_id if seat in match.seats else None for seat in engine.SEATS]
    match.terms = commitment.terms(match.code, match.rule_fields, players)
    match.deadline = timezone.now() + (wait or arrival_wait(match))
    match_starting.send(Match, match=match)
    store(match, also=["status", "pool", "terms"])


def arrival_wait(match: Match) -> timedelta:
    return timing.RANKED_ARRIVAL_WAIT if match.policy.all_must_arrive else timing.FIRST_ARRIVAL_WAIT


def note_arrival(match: Match) -> None:
    """Somebody is now waiting to play, so the rest get only a moment more. Unless all must arrive."""
    assert match.deadline
    if match.policy.all_must_arrive and _missing(match):
        return
    now = timezone.now()
    awaited = [player.gone_at or now for player in match.humans if not (player.seed_settled or player.held)]
    is_coming = any(now - seen_at < timing.RECONNECT_GRACE for seen_at in awaited)
    match.deadline = min(match.deadline, now + (timing.PAGE_LOAD_WAIT if is_coming else timing.SEEDS_WAIT))


@transaction.atomic
def add_seed(match_id: int, user_id: int | None, seed: str) -> None:
    """Take a seat's first seed, or its word that it has none. A late or second one changes nothing."""
    match = Match.objects.lock(match_id)
    player = match.player_for(user_id)
    if player is None or player.seed_settled or not match.is_starting:
        return
    player.seed, player.seed_settled = seed, True
    player.save(update_fields=["seed", "seed_settled"])
    if all(other.seed_settled for other in match.humans):
        deal(match)
    else:
        note_arrival(match)
        store(match)


def stop_waiting(match: Match) -> None:
    if not (match.policy.all_must_arrive and (missing := _missing(match))):
        deal(match)
        return
    for player in missing:
        turns.forfeit(player, Player.Abandoned.NO_SHOW)
    turns.end(match, winner=None, void=True)


def deal(match: Match) -> None:
    now = timezone.now()
    match.status, match.started_at = Match.Status.PLAYING, now
    match.seeds = [match.seats[seat].seed if seat in match.seats else "" for seat in engine.SEATS]
    state, events = engine.new_match(match.rules, match.shuffler)
    match.advance(state, events, now=now)
    record_turn(match, events, now)
    store(match, events, also=["status", "started_at", "seeds"])
    match_started.send(Match, match=match)


def _missing(match: Match) -> list[Player]:
    return [player for player in match.humans if not (player.socket or player.gone_at or player.seed_settled)]
