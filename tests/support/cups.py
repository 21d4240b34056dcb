"""Clubs and tournaments, made through the real services."""

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from accounts.services.guests import create_guest
from clubs.selectors import Results
from clubs.services import members
from games import engine
from games.engine.snapshot import dump_rules
from games.models import Match
from games.services import dealing, turns
from tests.support.people import new_user
from tournaments.models import Tournament
from tournaments.selectors import showing
from tournaments.selectors.draw import Draw
from tournaments.services import entries, organising


def new_club(owner, *others, **fields):
    fields = {"name": "Majlis", "rule_fields": dump_rules(engine.CLASSIC), "turn_seconds": 3600} | fields
    club = members.found(owner, **fields)
    for user in others:
        members.join(club.pk, user)
    return club


def new_cup(people, format="knockout", *, game="classic_duel", start=True, organiser=None, club=None, **fields):  # noqa: A002
    """`people` is a list of users, or a number of new guests."""
    organiser = organiser or new_user(f"Organiser{Tournament.objects.count()}")
    fields = {"name": "Ramadan cup", "rule_fields": dump_rules(engine.GAMES[game]), "turn_seconds": 3600} | fields
    fields["pace"] = "weeks" if fields.get("days_a_round") else "evening"
    cup = organising.create(organiser, club, format=format, **fields)
    for user in [create_guest() for _ in range(people)] if isinstance(people, int) else people:
        entries.join(cup.pk, user)
    if start:
        organising.start(cup.pk, organiser)
    return Tournament.objects.get(pk=cup.pk)


def draw_of(cup):
    return Draw(Tournament.objects.get(pk=cup.pk))


def tables_of(cup):
    """Those that count and have not ended, oldest first."""
    return list(Match.objects.live().filter(tournament_table__fixture__tournament=cup).order_by("pk"))


def step(cup, user):
    draw = draw_of(cup)
    return showing.next_step(draw, draw.entrant(user.pk))


def users_at(match):
    return [player.user for player in match.humans]


def fixture_at(match):
    return match.tournament_table.fixture


@transaction.atomic
def finish(match, team=0):
    """Dealt, and at once given up by the other team."""
    match = Match.objects.lock(match.pk)
    if match.is_starting:
        dealing.deal(match)
    turns.concede(match, match.seats[1 - team])


def play_out(cup, team=0):
    while tables := tables_of(cup):
        finish(tables[0], team)
    return draw_of(cup)


def decide(cup, fixture, how, winner=None, by=None):
    draw = draw_of(cup)
    fixture = next(one for one in draw.fixtures if one.pk == fixture.pk)
    organising.set_result(cup.pk, by or cup.organiser, fixture.pk, how, winner, organising.state_of(draw, fixture))


def this_month():
    return timezone.localdate(timezone=settings.JACKAROO_TIME_ZONE).replace(day=1)


def tally(club, span=(None, None), *, pairs=False):
    """The standings, as names with wins and losses."""
    table = Results(club).table(span, pairs=pairs)
    return [(*(user.name for user in one.players), one.row.wins, one.row.losses) for one in table]
