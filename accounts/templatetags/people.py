"""Tags that every template has, for showing a player."""

import segno
from django import template
from django.http import HttpRequest
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from accounts import avatars
from accounts.addresses import destination, with_next
from accounts.models import User
from accounts.selectors.notifications import unread_count

register = template.Library()


@register.simple_tag
def avatar(user: User | None, size: str = "") -> SafeString:
    """`size` is "small" or "large". With no user, the picture is a blank one."""
    source = user.avatar_url if isinstance(user, User) else avatars.url(avatars.NOBODY)
    return format_html('<img class="avatar {}" src="{}" alt="" width="40" height="40">', size, source)


@register.filter
def qr_code(link: str) -> SafeString:
    return mark_safe(segno.make(link).svg_inline(omitsize=True, border=2, svgclass="qr", light="#fff"))


@register.filter
def come_back(request: HttpRequest) -> str:
    """The query that brings someone back to this page, or to where they were going, after signing in."""
    return with_next("", destination(request))


@register.filter
def unread(user: User) -> int:
    return unread_count(user.pk)
