"""What becomes of a host's tables and saved rules when their account changes."""

from typing import Any

from django.dispatch import receiver

from accounts.hooks import data_requested, guest_merging
from accounts.models import User
from games.models import Match
from games.services.changes import store


@receiver(guest_merging)
def keep_hosting(guest: User, user: User, **_: Any) -> None:
    for match in Match.objects.live().filter(host=guest).select_for_update().order_by("pk"):
        match.host = user
        store(match, also=["host"])
    Match.objects.filter(host=guest).update(host=user)
    taken = list(user.saved_rules.values_list("name", flat=True))
    guest.saved_rules.exclude(name__in=taken).update(owner=user)


@receiver(data_requested)
def export_saved_rules(user: User, **_: Any) -> dict[str, Any]:
    return {"saved_rules": [{"name": saved.name, "rules": saved.rule_fields} for saved in user.saved_rules.all()]}
