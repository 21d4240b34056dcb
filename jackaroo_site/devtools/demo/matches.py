"""Ranked matches that bots really play, dealt, recorded and rated as any other, but stored only once they end."""

import random
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime, timedelta

from accounts.models import User
from games import commitment, engine, timing
from games.bots import LEVELS
from games.engine.facts import Fact, facts_of
from games.engine.snapshot import dump_rules, dump_state
from games.models import Match, Player, Record
from games.selectors.schedule import By
from games.services.results import note_results
from games.signals import match_finished
from leaderboard.models import Stake
from leaderboard.services import stakes

SECONDS_A_TURN = 3


def play(
    users: Sequence[User],
    rule_set: str,
    *,
    pairs: Collection[engine.Team],
    care: Mapping[User, float],
    ended_at: datetime,
    chance: random.Random,
    copier: User | None = None,
) -> Match:
    """`care` is how often each player moves as the medium bot does, and not as the easy one.

    A `copier` makes the hard bot's moves as their own, which the fair-play checks will notice.
    """
    match = Match(
        kind=Match.Kind.RANKED,
        rated=True,
        rule_fields=dump_rules(engine.GAMES[rule_set]),
        turn_seconds=timing.turn_seconds("normal"),
        secret=chance.randbytes(32),
        seeds=["" for _ in engine.SEATS],
    )
    match.terms = commitment.terms(match.code, match.rule_fields, [*(user.pk for user in users), None, None][:4])
    facts = _play_out(match, [care[user] for user in users], chance, [user == copier for user in users])
    match.status, match.ended_at = Match.Status.FINISHED, ended_at
    match.created_at = match.started_at = ended_at - timedelta(seconds=SECONDS_A_TURN * match.version)
    match.save()
    Record.objects.create(match=match, packed=Record.pack(facts))

    at_stake = stakes.work_out(users, rule_set, pairs)
    for stake in at_stake:
        stake.match = match
    Stake.objects.bulk_create(at_stake)
    Player.objects.bulk_create(
        Player(match=match, seat=seat, user=user, seed_settled=True, rating=stakes.shown(at_stake[seat]))
        for seat, user in enumerate(users)
    )
    note_results(match)
    match_finished.send(Match, match=match)
    return match


def _play_out(match: Match, care: Sequence[float], chance: random.Random, copies: Sequence[bool]) -> list[Fact]:
    state, events = engine.new_match(match.rules, match.shuffler)
    facts = facts_of(events)
    facts[0] |= {"at": 0}
    match.version = 1
    while state.winner is None:
        view = engine.seat_view(state, state.turn)
        level = "medium" if chance.random() < care[state.turn] else "easy"
        bot, by = (LEVELS["hard"], By.PLAYER) if copies[state.turn] else (LEVELS[level], By.BOT)
        state, events = engine.apply_move(state, view.moves[bot(view)])
        turn = facts_of(events)
        turn[0] |= {"by": by.value, "at": SECONDS_A_TURN * match.version}
        facts += turn
        match.version += 1
    match.snapshot, match.winner = dump_state(state), state.winner
    return facts
