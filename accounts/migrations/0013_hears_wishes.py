from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0012_outbox"),
    ]

    operations = [
        migrations.AddField(
            model_name="friendsettings",
            name="hears_wishes",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AlterField(
            model_name="pushmute",
            name="topic",
            field=models.CharField(
                choices=[
                    ("invitations", "An invitation or a challenge"),
                    ("clubs", "A club’s table wants a player"),
                    ("matches", "My match is ready, in a tournament or after a search"),
                    ("turns", "It is my turn at a table with no clock"),
                ],
                max_length=20,
            ),
        ),
    ]
