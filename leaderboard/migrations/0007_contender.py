from django.db import migrations, models


class Migration(migrations.Migration):
    """The table keeps its name."""

    dependencies = [("leaderboard", "0006_duels")]
    operations = [
        migrations.AlterModelTable("Entrant", "leaderboard_entrant"),
        migrations.RenameModel("Entrant", "Contender"),
        migrations.AlterField(
            "Contender",
            "ticket",
            models.ForeignKey("leaderboard.ticket", models.CASCADE, null=True, blank=True, related_name="contenders"),
        ),
    ]
