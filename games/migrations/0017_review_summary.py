import json
import zlib
from typing import Any

from django.db import migrations, models


def summarise(apps: Any, schema_editor: Any) -> None:
    """The first method's accuracy was on another scale, so its reviews get no summary."""
    reviews = apps.get_model("games", "Review").objects
    for pk in list(reviews.filter(status="done").values_list("pk", flat=True)):
        findings = json.loads(zlib.decompress(reviews.get(pk=pk).packed))
        if findings.get("method", 1) < 2:
            continue
        seats = []
        for seat, player in enumerate(findings["players"]):
            costs: dict[str, float] = {}
            for error in findings["errors"]:
                if error["seat"] == seat and (theme := (error.get("remark") or {}).get("theme")):
                    costs[theme] = round(costs.get(theme, 0) + error["weighed"], 1)
            cards, skill = (findings["luck"][part] * (-1 if seat % 2 else 1) for part in ("cards", "choices"))
            seats.append(
                {
                    "accuracy": player["accuracy"],
                    "choices": player["choices"],
                    "cards": cards,
                    "skill": skill,
                    "costs": costs,
                }
            )
        reviews.filter(pk=pk).update(summary=seats)


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0016_pace"),
    ]

    operations = [
        migrations.AddField(
            model_name="review",
            name="asked",
            field=models.BooleanField(db_default=True, default=True),
        ),
        migrations.AddField(
            model_name="review",
            name="summary",
            field=models.JSONField(editable=False, null=True),
        ),
        migrations.RunPython(summarise, migrations.RunPython.noop),
    ]
