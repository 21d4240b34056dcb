from typing import Any

from django.db import migrations, models


def keep_what_was_asked(apps: Any, schema_editor: Any) -> None:
    swiss = apps.get_model("tournaments", "Tournament").objects.filter(format="swiss")
    swiss.update(swiss_rounds=models.F("rounds"))


class Migration(migrations.Migration):
    dependencies = [
        ("tournaments", "0004_results_as_facts"),
    ]

    operations = [
        migrations.AddField(
            model_name="tournament",
            name="swiss_rounds",
            field=models.PositiveSmallIntegerField(default=0),
        ),
        migrations.RunPython(keep_what_was_asked, migrations.RunPython.noop),
    ]
