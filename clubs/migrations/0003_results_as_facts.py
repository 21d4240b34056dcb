from typing import Any

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


def name_the_sides(apps: Any, schema_editor: Any) -> None:
    """The winners become side 0. A score's club, month and partner all follow from its game."""
    games = apps.get_model("clubs", "Game").objects
    games.update(winner=0)
    games.filter(match=None).update(how="wooden")
    apps.get_model("clubs", "Score").objects.filter(won=False).update(side=1)
    schema_editor.connection.check_constraints()  # PostgreSQL alters no table that has checks pending.


class Migration(migrations.Migration):
    dependencies = [
        ("clubs", "0002_calls_owed"),
        ("games", "0013_rated_by_agreement"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Amendment",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("disputed", "Disputed"),
                            ("upheld", "Confirmed"),
                            ("corrected", "Given to the other side"),
                            ("struck", "Taken out"),
                        ],
                        max_length=10,
                    ),
                ),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.AlterModelOptions(
            name="score",
            options={"ordering": ["pk"]},
        ),
        migrations.RemoveIndex(
            model_name="score",
            name="score_by_month",
        ),
        migrations.AddField(
            model_name="game",
            name="how",
            field=models.CharField(
                choices=[
                    ("played", "Played"),
                    ("forfeit", "The host removed an opponent"),
                    ("wooden", "On the wooden board"),
                    ("walkover", "Walkover"),
                    ("corrected", "Corrected"),
                ],
                default="played",
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="game",
            name="revision",
            field=models.PositiveIntegerField(default=1),
        ),
        migrations.AddField(
            model_name="game",
            name="status",
            field=models.CharField(
                choices=[
                    ("playing", "Playing"),
                    ("counted", "Counted"),
                    ("disputed", "Disputed"),
                    ("struck", "Struck"),
                ],
                default="counted",
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="game",
            name="winner",
            field=models.PositiveSmallIntegerField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="score",
            name="former",
            field=models.PositiveBigIntegerField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="score",
            name="side",
            field=models.PositiveSmallIntegerField(default=0),
        ),
        migrations.AlterField(
            model_name="game",
            name="club",
            field=models.ForeignKey(
                blank=True,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="games",
                to="clubs.club",
            ),
        ),
        migrations.AlterField(
            model_name="game",
            name="match",
            field=models.OneToOneField(
                blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="games.match"
            ),
        ),
        migrations.AddField(
            model_name="amendment",
            name="by",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="amendment",
            name="game",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="amendments", to="clubs.game"
            ),
        ),
        migrations.RunPython(name_the_sides, migrations.RunPython.noop),
        migrations.RemoveField(
            model_name="score",
            name="club",
        ),
        migrations.RemoveField(
            model_name="score",
            name="month",
        ),
        migrations.RemoveField(
            model_name="score",
            name="partner",
        ),
        migrations.RemoveField(
            model_name="score",
            name="won",
        ),
    ]
