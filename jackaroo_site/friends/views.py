from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from accounts import names
from accounts.access import UserRequest, is_registered, player, post_action, registered_required
from accounts.addresses import address_hash, next_page
from accounts.models import User
from accounts.refusals import NotAllowed, is_by_htmx, is_by_script
from accounts.selectors.blocks import blocked_users
from accounts.selectors.friends import Relationship, find_players, relationships
from accounts.services.friends import settings_of
from accounts.text import one_line
from games.forms.new_game import NewGameForm
from games.selectors import tables
from games.services import capacity
from jackaroo_site.friends import invitations, people


@require_safe
@never_cache
def friends(request: HttpRequest) -> HttpResponse:
    user = request.user
    if not (isinstance(user, User) and is_registered(user)):
        if is_by_htmx(request):  # Signed out in another tab.
            return HttpResponseClientRefresh()
        return render(request, "friends/welcome.html", {"blocked": blocked_users(user.pk) if user.pk else []})
    query = one_line(request.GET.get("q", "")[: names.MOST_TYPED])
    relationship = relationships(user.pk)
    context: dict[str, Any] = {"query": query, "back": request.get_full_path()}
    if query:
        context["too_short"] = len(names.fold(query)) < names.SHORTEST
        context["found"] = people.describe(user.pk, find_players(query, viewer_id=user.pk), relationship)
    else:
        known = people.everyone_known(user.pk, relationship)
        context["lists"] = {kind.value: [each for each in known if each.listed_as == kind] for kind in Relationship}
        context["has_clubmates"] = any(each.is_clubmate for each in known)
    if is_by_htmx(request):
        return render(request, "friends/lists.html", context)
    context["link"] = reverse("friend_link", args=[settings_of(user).link_token])
    return render(request, "friends/friends.html", context)


@require_safe
@never_cache
@registered_required
def buttons(request: UserRequest, user_id: int) -> HttpResponse:
    other = player(user_id)
    (person,) = people.describe(request.user.pk, [other], relationships(request.user.pk))
    return render(request, "friends/profile_actions.html", {"person": person, "back": other.get_absolute_url()})


@require_safe
@never_cache
@registered_required
def invitees(request: UserRequest, code: str) -> HttpResponse:
    """Empty for whoever has no seat, since the waiting room asks on behalf of everyone who looks in."""
    user, match = request.user, tables.find(code)
    if match is None or not invitations.may_invite(user, match):
        return HttpResponse()
    listed = [
        each
        for each in people.everyone_known(user.pk, relationships(user.pk))
        if each.may_be_challenged and not match.player_for(each.user.pk)
    ]
    invited = invitations.recently_invited(user, match, (each.user.pk for each in listed))
    context = {"match": match, "listed": listed, "invited": invited, "back": match.get_absolute_url()}
    return render(request, "friends/invitees.html", context)


@require_POST
@registered_required
def invite(request: UserRequest, code: str, user_id: int) -> HttpResponse:
    match = tables.find(code)
    if match is None:
        raise NotAllowed(_("Only the players at a private table can invite others to it."))
    if theirs := invitations.invite_or_meet(request.user, player(user_id), match.pk):
        messages.success(request, _("They invited you a moment ago, so here is their table."))
        return redirect(theirs)
    return HttpResponse(status=204) if is_by_script(request) else redirect(next_page(request) or "friends")


@require_POST
@registered_required
def challenge(request: UserRequest, user_id: int) -> HttpResponse:
    other, form = player(user_id), NewGameForm.for_a_duel(request)
    capacity.check()
    options = {"address": address_hash(request), "level": form.cleaned_data["level"]}
    match = invitations.challenge(
        request.user, other, form.rule_set(), form.turn_seconds(), rated=request.POST.get("rated") == "on", **options
    )
    return redirect(match)


@require_POST
@registered_required
def accept_challenge(request: UserRequest, code: str) -> HttpResponse:
    match = tables.find(code)
    if match is None:
        raise Http404
    invitations.accept_challenge(request.user, match.pk)
    return redirect(match)


@post_action
def decline_challenge(request: UserRequest, code: str) -> None:
    if match := tables.find(code):
        invitations.decline_challenge(request.user, match.pk)
