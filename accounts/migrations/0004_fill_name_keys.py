from django.db import migrations
from django.db.migrations.state import StateApps

from accounts.names import fold


def fill(apps: StateApps, schema_editor: object) -> None:
    users = apps.get_model("accounts", "User").objects
    for pk, username in users.values_list("pk", "username"):
        users.filter(pk=pk).update(name_key=fold(username))


class Migration(migrations.Migration):
    dependencies = [("accounts", "0003_profile")]
    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
