"""What one player can do about another, who may reach them, and the link that makes a friend of whoever accepts it."""

from collections.abc import Callable

from django import forms
from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from accounts import refusals
from accounts.access import UserRequest, is_registered, player, post_action, registered_required
from accounts.addresses import next_page
from accounts.models import FriendSettings, User
from accounts.refusals import NotAllowed
from accounts.selectors.blocks import blocked_ids, blocked_users
from accounts.selectors.friends import Relationship, link_owner, relationships
from accounts.services import friends
from accounts.text import plain

ACCEPTED_LINK = "accepted_friend_link"  # In the session of a visitor who has accepted, until they have an account.


class FriendSettingsForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = FriendSettings
        fields = ["invited_by", "seen_by", "hears_wishes"]
        labels = {
            "invited_by": gettext_lazy("Who may invite me to a table"),
            "seen_by": gettext_lazy("Who may see that I am online or in a game"),
        }


@post_action
def change(request: UserRequest, user_id: int, service: Callable[[User, User], None]) -> None:
    service(request.user, player(user_id))


@require_POST
def change_block(request: HttpRequest, user_id: int, service: Callable[[User, User], None]) -> HttpResponse:
    """As `change`, but for guests too."""
    back = next_page(request) or reverse("friends")
    if not isinstance(request.user, User):
        return refusals.in_place(request, NotAllowed()) or redirect_to_login(back)
    service(request.user, player(user_id))
    return HttpResponse(status=204) if refusals.is_by_script(request) else redirect(back)


@require_safe
@never_cache
def is_blocked(request: HttpRequest, user_id: int) -> HttpResponse:
    """For the switch on a table's sheet about a person."""
    return JsonResponse({"blocked": isinstance(request.user, User) and user_id in blocked_ids(request.user.pk)})


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
@registered_required
def reach(request: UserRequest) -> HttpResponse:
    form = FriendSettingsForm(
        request.POST if request.method == "POST" else None, instance=friends.settings_of(request.user)
    )
    if form.is_valid():
        friends.choose_settings(request.user, **form.cleaned_data)
        messages.success(request, _("Your choices have been saved."))
        return redirect("friend_settings")
    return render(request, "friends/settings.html", {"form": form, "blocked": blocked_users(request.user.pk)})


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def follow_link(request: HttpRequest, token: str) -> HttpResponse:
    token = "".join(filter(str.isalnum, plain(token)))  # A chat app may take in the punctuation after a link.
    owner = link_owner(token)
    if owner is None:
        return render(request, "friends/no_such_link.html", status=404)
    user = request.user if isinstance(request.user, User) and is_registered(request.user) else None
    if request.method == "POST" and user is None:
        request.session[ACCEPTED_LINK] = token
        return redirect_to_login(request.path, "account_login" if "sign_in" in request.POST else "account_signup")
    if request.method == "POST" and user:
        friends.follow_link(user, owner)
    if user and (request.method == "POST" or relationships(user.pk).get(owner.pk) == Relationship.FRIEND):
        return redirect("friends")
    return render(request, "friends/link.html", {"owner": owner, "is_registered": bool(user)})


@post_action
def renew_link(request: UserRequest) -> None:
    friends.renew_link(request.user)
    messages.success(request, _("You have a new link. The old one no longer works."))
