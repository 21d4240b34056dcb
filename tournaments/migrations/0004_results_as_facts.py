from typing import Any

import django.db.models.deletion
from django.db import migrations, models

RESULTS = {"walkover", "wooden", "corrected", "neither"}  # The kinds of change that gave a match its result.


def name_the_states(apps: Any, schema_editor: Any) -> None:
    tournaments, fixtures, entrants = (
        apps.get_model("tournaments", name).objects for name in ("Tournament", "Fixture", "Entrant")
    )
    tournaments.filter(days_a_round__gt=0).update(pace="weeks")
    entrants.filter(tournament__started_at__isnull=False, status="in").update(checked_in=True)
    fixtures.exclude(first_ready_at=None).update(first_offered=True)
    fixtures.exclude(second_ready_at=None).update(second_offered=True)
    fixtures.filter(outcome="bye").update(state="bye")
    at_a_table = fixtures.filter(outcome="", table__isnull=False)
    at_a_table.update(state="called", first_ready_at=None, second_ready_at=None)
    at_a_table.filter(table__match__started_at__isnull=False).update(state="playing")
    for tournament in tournaments.filter(started_at__isnull=False):
        changes = list(tournament.changes.order_by("pk"))
        for fixture in tournament.fixtures.exclude(outcome__in=["", "bye"]).order_by("pk"):
            record(apps, fixture, changes)
    schema_editor.connection.check_constraints()  # PostgreSQL alters no table that has checks pending.


def record(apps: Any, fixture: Any, changes: list[Any]) -> None:
    """Give a decided fixture its game, with those who really played it, whoever has taken their places since."""
    tournament, numbers = fixture.tournament, [fixture.first, fixture.second]
    rulings: list[Any] = []
    for change in (one for one in changes if sorted(one.numbers) == sorted(numbers)):
        rulings = [] if change.kind == "again" else rulings + [change] * (change.kind in RESULTS)
    match = apps.get_model("games", "Match").objects.filter(tournament_table__fixture=fixture).first()
    game = fixture.game or apps.get_model("clubs", "Game")(club_id=tournament.club_id)
    if match:
        game.match = match if match.started_at else None
        game.played_at = match.ended_at or game.played_at
        sides = [[one.user_id for one in match.players.order_by("seat") if one.seat % 2 == side] for side in (0, 1)]
    else:
        latest = min(filter(None, [fixture.due_at, tournament.ended_at, game.played_at]))
        game.played_at = rulings[0].at if rulings else latest
        sides = [
            list(tournament.entrants.filter(entry__number=n).order_by("pk").values_list("user", flat=True))
            for n in numbers
        ]
        for change in reversed(changes):
            if change.kind == "substituted" and change.at > game.played_at:
                sides = [[change.other_id if pk == change.who_id else pk for pk in side] for side in sides]
    game.how = "walkover" if fixture.outcome == "neither" else fixture.outcome
    game.winner = fixture.winner
    game.entered_by_id = rulings[0].by_id if rulings and rulings[0].kind != "corrected" else None
    game.save()
    game.scores.all().delete()
    seen = set()
    for side, people in enumerate(sides):
        for pk in people:
            game.scores.create(side=side, user_id=None if pk in seen else pk)  # A guest may have become their rival.
            seen.add(pk)
    for change in rulings:
        if change.kind == "corrected":
            game.amendments.create(kind="corrected", by_id=change.by_id, at=change.at)
    fixture.game, fixture.state = game, "decided"
    fixture.save()


class Migration(migrations.Migration):
    dependencies = [
        ("clubs", "0003_results_as_facts"),
        ("tournaments", "0003_entrant_status"),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="fixture",
            name="fixture_due",
        ),
        migrations.RenameField("Fixture", "club_game", "game"),
        migrations.AddField(
            model_name="entrant",
            name="must_agree",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="fixture",
            name="first_offered",
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name="fixture",
            name="game",
            field=models.OneToOneField(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="fixture",
                to="clubs.game",
            ),
        ),
        migrations.AddField(
            model_name="fixture",
            name="second_offered",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="fixture",
            name="state",
            field=models.CharField(
                choices=[
                    ("waiting", "Waiting"),
                    ("called", "Called"),
                    ("playing", "Playing"),
                    ("wooden", "Wooden"),
                    ("decided", "Decided"),
                    ("bye", "Bye"),
                ],
                default="waiting",
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="tournament",
            name="is_behind",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="tournament",
            name="pace",
            field=models.CharField(
                choices=[("evening", "Evening"), ("weeks", "Weeks")], default="evening", max_length=10
            ),
        ),
        migrations.AddField(
            model_name="tournament",
            name="rated",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="tournament",
            name="repeats",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="tournament",
            name="revision",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="tournament",
            name="venue",
            field=models.CharField(
                choices=[("site", "On the site"), ("wooden", "On the wooden board")], default="site", max_length=10
            ),
        ),
        migrations.AlterField(
            model_name="change",
            name="kind",
            field=models.CharField(
                choices=[
                    ("started", "Started"),
                    ("moved", "Moved"),
                    ("too_few", "Too Few"),
                    ("more_time", "More Time"),
                    ("walkover", "Walkover"),
                    ("wooden", "Wooden"),
                    ("corrected", "Corrected"),
                    ("neither", "Neither"),
                    ("again", "Again"),
                    ("disputed", "Disputed"),
                    ("upheld", "Upheld"),
                    ("to_wood", "To Wood"),
                    ("to_site", "To Site"),
                    ("nobody_came", "Nobody Came"),
                    ("rated", "Rated"),
                    ("unrated", "Unrated"),
                    ("admitted", "Admitted"),
                    ("substituted", "Substituted"),
                    ("removed", "Removed"),
                    ("cancelled", "Cancelled"),
                ],
                max_length=20,
            ),
        ),
        migrations.RunPython(name_the_states, migrations.RunPython.noop),
        migrations.RemoveField(
            model_name="fixture",
            name="outcome",
        ),
        migrations.RemoveField(
            model_name="fixture",
            name="winner",
        ),
        migrations.AddIndex(
            model_name="fixture",
            index=models.Index(
                condition=models.Q(("due_at__isnull", False), ("state", "waiting")),
                fields=["due_at"],
                name="fixture_due",
            ),
        ),
    ]
