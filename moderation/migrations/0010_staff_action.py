from typing import Any

from django.db import migrations


def rename_permission(apps: Any, schema_editor: Any) -> None:
    """Django would make a new one, which no moderator has."""
    old = apps.get_model("auth", "Permission").objects.filter(
        content_type__app_label="moderation", codename="view_entry"
    )
    old.update(codename="view_staffaction", name="Can view staff action")


class Migration(migrations.Migration):
    """The table keeps its name."""

    dependencies = [("moderation", "0009_voice_and_titles")]
    operations = [
        migrations.AlterModelTable("Entry", "moderation_entry"),
        migrations.RenameModel("Entry", "StaffAction"),
        migrations.AlterModelOptions("StaffAction", {"default_permissions": ["view"]}),
        migrations.RunPython(rename_permission),
    ]
