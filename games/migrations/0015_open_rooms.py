from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0014_club_night"),
    ]

    operations = [
        migrations.AddField(
            model_name="match",
            name="open_to",
            field=models.CharField(
                choices=[("link", "Link"), ("friends", "Friends"), ("everyone", "Everyone")],
                db_default="link",
                default="link",
                max_length=10,
            ),
        ),
    ]
