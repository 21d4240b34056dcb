from datetime import datetime, timedelta

from babel.dates import format_timedelta
from django import template
from django.utils import timezone
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.selectors.notifications import unread_count

register = template.Library()


@register.filter
def unread(user: User) -> int:
    return unread_count(user.pk)


@register.filter
def ago(moment: datetime) -> str:
    """Django's `timesince` cannot inflect the Arabic dual after "ago"; Babel has whole phrases."""
    since = timezone.now() - moment
    if since < timedelta(minutes=1):
        return _("Just now")
    return format_timedelta(-since, threshold=1, add_direction=True, locale=get_language())
