from django.db.models import Case, When
from django.db.models.functions import Length

from accounts import names
from accounts.models import User

MOST_FOUND = 20


def find_players(text: str, *, viewer_id: int) -> list[User]:
    """Accounts whose name holds the text, however it is spelled: those that start with it first, then the shortest."""
    key = names.fold(text).lstrip("@")
    if len(key) < names.SHORTEST:
        return []
    pattern = names.search_pattern(text).lstrip("@")
    found = User.objects.registered().filter(is_active=True, name_key__regex=pattern).exclude(pk=viewer_id)
    starts = Case(When(name_key__startswith=key, then=0), default=1)
    return list(found.select_related("reach").order_by(starts, Length("name_key"), "name_key")[:MOST_FOUND])
