from django.db import migrations, models


class Migration(migrations.Migration):
    """The column keeps its name."""

    dependencies = [("tournaments", "0002_walkovers")]
    operations = [
        migrations.AlterField(
            "Entrant",
            "standing",
            models.CharField(
                choices=[("in", "In"), ("left", "Left"), ("removed", "Removed")],
                db_column="standing",
                default="in",
                max_length=10,
            ),
        ),
        migrations.RenameField("Entrant", "standing", "status"),
    ]
