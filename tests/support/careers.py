"""Many finished matches, made quickly."""

import random
from collections.abc import Sequence

from django.db import connection, transaction
from django.utils import timezone

from accounts.models import User
from games import engine
from games.engine.facts import facts_of
from games.engine.snapshot import dump_rules
from games.models import Match, Player, Result, Turn
from games.services import dealing, results, seating, turns

COMPANIONS = 12


def bytes_per_round(rounds: int, chance: random.Random) -> int:
    """How much the compacted database grows by one-round matches of four people, whose random play is long."""
    players = [User.objects.create_user(f"Player {seat}") for seat in engine.SEATS]
    random_match(players, engine.CLASSIC, chance)  # A table's first row takes a whole page, and each index another.
    rule_sets, before = list(engine.RULE_SETS.values()), _database_bytes()
    for number in range(rounds):
        random_match(players, rule_sets[number % len(rule_sets)], chance)
    return (_database_bytes() - before) // rounds


@transaction.atomic
def random_match(players: Sequence[User], rules: engine.RuleSet, chance: random.Random) -> None:
    """Opened and ended as any match is. To be quick, its moves are stored as one turn, which makes the same record."""
    match = seating.open_table(Match.Kind.PUBLIC, rules, 25, "", secret=chance.randbytes(32))
    for seat, user in enumerate(players):
        seating.sit(match, user, seat=seat)
    seating.start(match)
    dealing.deal(match)
    state, facts, seconds = match.state, [], 0.0
    while state.winner is None:
        state, events = engine.apply_move(state, chance.choice(engine.legal_moves(state)))
        seconds += chance.uniform(1, 9)
        move, *rest = facts_of(events)
        facts += [move | {"by": chance.choice(["player", "player", "forced"]), "at": int(seconds)}, *rest]
    match.advance(state, events, now=timezone.now())
    Turn.objects.create(match=match, version=match.version, facts=facts)
    turns.end(match, winner=state.winner, events=events)


@transaction.atomic
def career(name: str, size: int, chance: random.Random) -> User:
    """A player with so many results, half of them at closed tables. Lists read no records, so these have none."""
    user = User.objects.create_user(name)
    companions = [User.objects.create_user(f"{name} {number}") for number in range(COMPANIONS)]
    now, rule_sets = timezone.now(), [dump_rules(rules) for rules in engine.RULE_SETS.values()]
    matches = Match.objects.bulk_create(
        Match(
            kind=Match.Kind.PRIVATE,
            allow_spectators=chance.random() < 0.5,
            rule_fields=chance.choice(rule_sets),
            status=Match.Status.FINISHED,
            winner=(winner := chance.randrange(2)),
            snapshot={"score": [1 - winner, winner]},
            started_at=now,
            ended_at=now,
        )
        for _ in range(size)
    )
    players, rows = [], []
    for match in matches:
        rivals = chance.sample(companions[2:], 2)
        seated = [user, rivals[0], chance.choice(companions[:2]), rivals[1]]
        players += [Player(match=match, seat=seat, user=each) for seat, each in enumerate(seated)]
        rows += [
            Result(
                user=each,
                match=match,
                seat=seat,
                partner=seated[match.rules.partner_of(seat)],
                rule_set=match.rules.name,
                outcome=Result.Outcome.WON if match.winner == engine.team_of(seat) else Result.Outcome.LOST,
                kills=chance.randrange(9),
                deaths=chance.randrange(9),
                listed=match.allow_spectators,
            )
            for seat, each in enumerate(seated)
        ]
    Player.objects.bulk_create(players, batch_size=1000)
    Result.objects.bulk_create(rows, batch_size=1000)
    results.recount(user)
    return user


def _database_bytes() -> int:
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("VACUUM FULL")
            cursor.execute("SELECT sum(pg_total_relation_size(relid)) FROM pg_stat_user_tables")
        else:
            cursor.execute("VACUUM")
            cursor.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")
        return int(cursor.fetchone()[0])
