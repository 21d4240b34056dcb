from django import template

from accounts.models import User
from accounts.selectors.notifications import unread_count

register = template.Library()


@register.filter
def unread(user: User) -> int:
    return unread_count(user.pk)
