"""Clubs and tournaments as a release stored them, in their awkward states, become facts with nothing lost."""

from datetime import timedelta

import pytest
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from clubs.models import Club
from games import engine
from games.engine.snapshot import dump_rules
from games.services import seating
from tests.support.cups import draw_of, finish, tally
from tests.support.people import new_user
from tournaments.models import Tournament
from tournaments.selectors import showing
from tournaments.services import clockwork

RULES = engine.GAMES["classic_duel"]


@pytest.fixture
def released(transactional_db):
    """The models of these two apps as they were released."""
    MigrationExecutor(connection).migrate([("tournaments", "0001_initial")])
    MigrationExecutor(connection).migrate([("clubs", "0001_initial")])
    loader = MigrationExecutor(connection).loader
    yield loader.project_state(list(loader.applied_migrations)).apps.get_model
    call_command("migrate", verbosity=0)


def test_a_league_over_weeks_with_a_substitute_a_correction_and_walkovers(released, monkeypatch):
    salem, noura, badr, hessa, fahad = map(new_user, ("Salem", "Noura", "Badr", "Hessa", "Fahad"))
    day = [timezone.now() + timedelta(days=n - 9) for n in range(20)]
    with monkeypatch.context() as patch:  # Today's receivers cannot read the old tables.
        for signal in ("match_started", "match_finished"):
            patch.setattr(f"games.signals.{signal}.send", lambda *args, **kwargs: [])
        played, waiting = (
            seating.start_appointed("tournament", two, RULES, 3600, wait=timedelta(hours=1))
            for two in ([salem, noura], [fahad, hessa])
        )
        finish(played)
    same = {"name": "Majlis", "rule_fields": dump_rules(RULES), "turn_seconds": 3600}
    club = released("clubs.Club").objects.create(**same)

    def old_game(winner, loser):
        game = club.games.create(entered_by_id=salem.pk)
        for user in (winner, loser):
            game.scores.create(club=club, month=day[0].date(), user_id=user.pk, won=user is winner)
        return game

    old_game(hessa, salem)
    cup = club.tournaments.create(format="league", status="running", days_a_round=7, drawn=4, started_at=day[0], **same)
    for number, user in enumerate([salem, fahad, badr, hessa]):
        cup.entrants.create(user_id=user.pk, entry=cup.entries.create(number=number))
    cup.entrants.create(user_id=noura.pk, standing="left")
    stored = [
        (0, 1, {"outcome": "corrected", "winner": 1, "club_game": old_game(fahad, salem)}),  # Noura played it.
        (1, 2, {"outcome": "wooden", "winner": 1}),  # This too. It was then binned in the club.
        (0, 2, {"outcome": "walkover", "winner": 0, "due_at": day[7]}),
        (2, 3, {"outcome": "neither", "due_at": day[7]}),
        (1, 3, {"due_at": day[19]}),
        (0, 3, {"due_at": day[8], "second_ready_at": day[1]}),
    ]
    fixtures = [
        cup.fixtures.create(round=1, slot=slot, first=first, second=second, **fields)
        for slot, (first, second, fields) in enumerate(stored)
    ]
    cup.tables.create(match_id=played.pk, fixture=fixtures[0])
    cup.tables.create(match_id=waiting.pk, fixture=fixtures[4])
    cup.changes.create(kind="wooden", numbers=[2, 1], by_id=salem.pk, at=day[1])
    cup.changes.create(kind="substituted", who_id=fahad.pk, other_id=noura.pk, at=day[2])
    cup.changes.create(kind="corrected", numbers=[1, 0], by_id=salem.pk, at=day[3])

    call_command("migrate", verbosity=0)

    club, cup = Club.objects.get(), Tournament.objects.get()
    assert [
        (one["sides"], one["winner"], one["outcome"], one["state"]) for one in showing.as_json(draw_of(cup))["matches"]
    ] == [
        ([["Salem"], ["Noura"]], 1, "corrected", "decided"),
        ([["Noura"], ["Badr"]], 1, "wooden", "decided"),
        ([["Salem"], ["Badr"]], 0, "walkover", "decided"),
        ([["Badr"], ["Hessa"]], None, "neither", "decided"),
        ([["Fahad"], ["Hessa"]], None, None, "called"),
        ([["Salem"], ["Hessa"]], None, None, "waiting"),
    ]
    assert sorted(tally(club)) == [("Badr", 1, 0), ("Hessa", 1, 0), ("Noura", 1, 1), ("Salem", 0, 2)]
    assert (cup.pace, club.games.get(match=played).amendments.get().by) == ("weeks", salem)
    finish(waiting)
    clockwork.tick()
    draw = draw_of(cup)
    assert (draw.fixtures[5].winner, draw.tournament.champion.entrants.get().user) == (1, fahad)
