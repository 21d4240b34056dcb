from datetime import datetime

from django import template
from django.conf import settings
from django.utils.formats import date_format
from django.utils.html import format_html
from django.utils.safestring import SafeString

from accounts.models import User
from accounts.text import isolated
from clubs import selectors
from clubs.models import Club, Membership, Night, Role
from clubs.selectors import Standing
from games.models import Match

register = template.Library()


@register.filter
def local(moment: datetime) -> SafeString:
    """In the site's time zone, until times.js puts it in the reader's."""
    words = date_format(moment.astimezone(settings.JACKAROO_TIME_ZONE), "l j F, H:i T")
    return format_html('<time datetime="{}" data-local>{}</time>', moment.isoformat(), words)


@register.filter
def players(standings: Standing | list[Standing]) -> str:
    """As text, for a picture."""
    people = [user for one in (standings if isinstance(standings, list) else [standings]) for user in one.players]
    return " · ".join(isolated(user.name) for user in people[:3]) + " …" * (len(people) > 3)


@register.simple_tag
def night_of(club: Club) -> Night | None:
    return club.nights.current().first()


@register.simple_tag
def clubs_of(user: User) -> list[Membership]:
    return selectors.clubs_of(user.pk)


@register.simple_tag
def club_of(match: Match, user: User) -> Club | None:
    """Only for one of its members: anybody may have been sent a table's link."""
    if match.kind not in {Match.Kind.CLUB, Match.Kind.CLUB_NIGHT} or not user.pk:
        return None
    return Club.objects.filter(tables__match=match, memberships__user=user, memberships__role__gte=Role.MEMBER).first()
