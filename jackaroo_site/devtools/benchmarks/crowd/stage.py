"""What is done straight on the private site's database. Run these through `Backstage`.

`bench tables --beside` calls the other checkout's copy of this module, so keep its names and arguments.
"""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from importlib import import_module
from itertools import cycle, islice
from typing import Any

from django.conf import settings
from django.contrib import auth
from django.db import connection, transaction
from django.utils import timezone

from accounts.models import User
from accounts.services.guests import create_guest
from games import engine, timing
from games.engine.facts import facts_of
from games.models import Match, Turn
from games.services import dealing, seating, turns
from jackaroo_site.devtools.benchmarks import progress_bar
from jackaroo_site.devtools.benchmarks.crowd.table import Seating, pick

Step = tuple[engine.State, Sequence[engine.Event]]


def seat_tables(turns_played: Sequence[int], *, rounds: int = 1) -> list[Seating]:
    """Four guests at each, under each rule set in turn. A turn outside a game counts round it, so -1 is its last."""
    seatings = []
    for turn, rules in zip(progress_bar(turns_played, desc="seating"), cycle(engine.RULE_SETS.values())):
        with transaction.atomic():
            match = _new_match(replace(rules, rounds_to_win=rounds))
            steps = list(islice(rest_of(match), None if turn < 0 else turn + 1))
            skip(match, steps[: turn % len(steps)])
            seatings.append(seating_of(match))
    return seatings


def seat_parties(kinds: Sequence[tuple[int, str]]) -> list[Seating]:
    """A table for each number of people and level of bots, at any turn of its game."""
    seatings = []
    for people, level in kinds:
        with transaction.atomic():
            match = _new_match(random.choice([*engine.RULE_SETS.values()]), (0, 2, 1, 3)[:people], level)
            seatings.append(seating_of(match))
        steps = list(rest_of(match))  # With no lock held.
        with transaction.atomic():
            if (match := Match.objects.lock(match.pk)).version == 1:
                skip(match, steps[: random.randrange(len(steps))])
    return seatings


def seating_of(match: Match) -> Seating:
    return Seating(match.code, {player.seat: _sign_in(player.user) for player in match.humans if player.user})


def rest_of(match: Match) -> Iterator[Step]:
    """The game as a crowd would play it."""
    state, version = match.state, match.version
    while state.winner is None:
        moves = engine.legal_moves(state)
        state, events = engine.apply_move(state, moves[pick(version, len(moves))])
        version += 1
        yield state, events


def skip(match: Match, steps: Sequence[Step]) -> None:
    """Store the turns as if they had been played."""
    played = []
    for _, events in steps:
        match.version += 1
        move, *rest = facts_of(events)
        played.append(Turn(match=match, version=match.version, facts=[move | {"by": "player", "at": 0}, *rest]))
    if played:
        Turn.objects.bulk_create(played)
        match.version -= 1
        match.advance(*steps[-1], now=timezone.now())
        turns.store(match)


def stored_versions(codes: Sequence[str]) -> dict[str, int]:
    return dict(Match.objects.filter(code__in=codes).values_list("code", "version"))


def close_tables() -> None:
    """So that one measurement leaves the workers nothing to do during the next."""
    Match.objects.live().update(status=Match.Status.ABANDONED, ended_at=timezone.now(), due_at=None)


def queries_a_move() -> float:
    """The mean over a whole game, with its ending."""
    with transaction.atomic():
        match = _new_match(engine.CLASSIC)
    queries = 0

    def count(execute: Any, sql: str, *rest: Any) -> Any:
        nonlocal queries
        queries += not sql.startswith("BEGIN")
        return execute(sql, *rest)

    before = [match.state, *(state for state, _ in rest_of(match))][:-1]
    with connection.execute_wrapper(count):
        for version, state in enumerate(before, match.version):
            move_id = pick(version, len(engine.legal_moves(state)))
            turns.play_move(match.pk, seat=state.turn, version=version, move_id=move_id)
    return queries / len(before)


def _new_match(rules: engine.RuleSet, seats: Sequence[engine.Seat] = engine.SEATS, level: str = "medium") -> Match:
    match = seating.open_table(Match.Kind.PUBLIC, rules, timing.turn_seconds("normal"), "", bot_level=level)
    for seat in seats:
        seating.sit(match, create_guest(), seat=seat)
    seating.start(match)
    dealing.deal(match)
    return match


def _sign_in(user: User) -> str:
    session = import_module(settings.SESSION_ENGINE).SessionStore()
    session[auth.SESSION_KEY] = str(user.pk)
    session[auth.BACKEND_SESSION_KEY] = settings.AUTHENTICATION_BACKENDS[0]
    session[auth.HASH_SESSION_KEY] = user.get_session_auth_hash()
    session.create()
    return f"{settings.SESSION_COOKIE_NAME}={session.session_key}"
