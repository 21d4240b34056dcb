from typing import Any

from django.db import migrations, models


def rate_the_ranked(apps: Any, schema_editor: Any) -> None:
    apps.get_model("games", "Match").objects.filter(kind="ranked").update(rated=True)


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0012_chat_audience_and_challenges"),
    ]

    operations = [
        migrations.AddField(
            model_name="match",
            name="rated",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name="player",
            name="must_agree",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.RunPython(rate_the_ranked, migrations.RunPython.noop),
    ]
