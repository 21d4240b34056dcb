"""A club's pages. To an outsider a private club answers exactly as one that does not exist."""

from collections.abc import Callable
from datetime import timedelta
from functools import wraps
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from accounts.access import UserRequest, player_of, registered_required
from accounts.addresses import absolute_url, address_hash, next_page
from accounts.refusals import BadMessage, NotAllowed, checked, is_by_htmx, shown_on
from accounts.services.guests import newcomer
from clubs import selectors
from clubs.forms import ClubForm, RoleForm
from clubs.models import Club, Game, Membership, Role, Sitting
from clubs.services import members, play, results
from games import codes
from games.house_rules import house_differences
from games.services import capacity, rated

page_with_a_form = require_http_methods(["GET", "HEAD", "POST"])
ROLES = {"remove": None, "bar": Role.BARRED, "member": Role.MEMBER, "helper": Role.HELPER, "owner": Role.OWNER}
PAIRS_SHOWN, LATEST_GAMES = 50, 5
LAST_NIGHT_SHOWN = timedelta(days=1)


def in_club(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @wraps(view)
    def find(request: HttpRequest, code: str, **more: Any) -> HttpResponse:
        club = Club.objects.filter(code=codes.in_address(code)).first()
        if club and (member := selectors.membership(club, request.user.pk)):
            return view(request, member, **more)
        if is_by_htmx(request):
            return HttpResponseClientRefresh()
        if club and club.is_listed and request.path == club.get_absolute_url():
            return _at_the_door(request, club)
        return render(request, "clubs/no_such_club.html", status=404)

    return never_cache(find)


@require_safe
@never_cache
def index(request: HttpRequest) -> HttpResponse:
    mine = selectors.clubs_of(request.user.pk)
    others = [club for club in selectors.listed() if club.pk not in {member.club_id for member in mine}]
    return render(request, "clubs/index.html", {"memberships": mine, "listed": others})


@page_with_a_form
@registered_required
def new(request: UserRequest) -> HttpResponse:
    form = ClubForm(request.POST) if request.method == "POST" else ClubForm.showing(None)
    if form.is_valid():
        with shown_on(form):
            return redirect(members.found(request.user, **form.club_fields()))
    return render(request, "clubs/form.html", {"form": form}, status=400 if form.errors else 200)


@page_with_a_form
@never_cache
def invitation(request: HttpRequest, key: str) -> HttpResponse:
    if not (club := Club.objects.filter(invitation=codes.in_address(key)).first()):
        return render(request, "clubs/no_such_club.html", status=404)
    if selectors.membership(club, request.user.pk):
        return redirect(next_page(request) or club)
    return _at_the_door(request, club)


def _at_the_door(request: HttpRequest, club: Club) -> HttpResponse:
    if request.method == "POST":
        member = members.join(club.pk, newcomer(request))
        return redirect(request.get_full_path() if member.role == Role.ASKING else next_page(request) or club)
    is_asking = club.memberships.filter(user=request.user.pk or 0, role=Role.ASKING).exists()
    context = {"club": club, "size": club.memberships.admitted().count(), "is_asking": is_asking}
    return render(request, "clubs/door.html", context)


@page_with_a_form
@in_club
def home(request: HttpRequest, member: Membership) -> HttpResponse:
    club = member.club
    if request.method == "POST":  # A second tap on a listed club's "Join".
        return redirect(club)
    Membership.objects.filter(pk=member.pk).update(seen_at=timezone.now())
    everyone, live = selectors.members(club), selectors.live_tables(club)
    context: dict[str, Any] = {
        "club": club,
        "member": member,
        "here": selectors.here_now(everyone, live, member.user_id),
        "open_tables": [match for match in live if match.is_waiting],
        "playing": [
            match for match in live if not match.is_waiting and match.allow_spectators and match.policy.has_room
        ],
        "asking": member.manages and club.memberships.filter(role=Role.ASKING).count(),
        "disputes": member.manages and club.games.filter(status=Game.Status.DISPUTED).count(),
        # A guest has no inbox.
        "losses": member.user.is_guest
        and member.user.notifications.filter(kind=results.LOST.name, expires_at__gt=timezone.now())[:3],
    }
    context |= _tonight(member)
    played = selectors.Results(club)
    if request.GET.get("seen") != played.version or not is_by_htmx(request):
        context |= _standings(request, played, member, everyone)
    if is_by_htmx(request):
        return render(request, "clubs/refresh.html", context)
    context |= {
        "size": len(everyone),
        "link": absolute_url(request, club.invitation_url),
        "house_rules": house_differences(club.rules),
        "may_rate": rated.allows(club.rules, club.turn_seconds, [member.user]),
    }
    return render(request, "clubs/club.html", context)


def _tonight(member: Membership) -> dict[str, Any]:
    nights = member.club.nights
    lately = nights.filter(ended_at__gt=timezone.now() - LAST_NIGHT_SHOWN, sittings__state=Sitting.State.ENDED)
    context: dict[str, Any] = {"last_night": lately.last()}
    if not (night := nights.current().first()):
        return context
    calls = selectors.calls(member.club_id) if night.is_on else {}
    return context | {
        "night": night,
        "reply": night.replies.filter(user=member.user_id).first(),
        "coming": night.replies.filter(is_coming=True).count(),
        "present": len(calls),
        "call": calls.get(member.user_id),
    }


def _standings(
    request: HttpRequest, played: selectors.Results, member: Membership, everyone: list[Membership]
) -> dict[str, Any]:
    months, pairs = played.months(), request.GET.get("of") == "pairs"
    month = next((month for month in months if f"{month:%Y-%m}" == request.GET.get("month")), None)
    span = selectors.span_of(month) if month else (None, None)
    table = played.table(span, pairs=True, most=PAIRS_SHOWN) if pairs else played.table(span)
    against, games = {} if pairs else played.against(member.user_id), selectors.games_of(member.club)
    return {
        "version": played.version,
        "months": months,
        "month": month,
        "pairs": pairs,
        "standings": [(standing, against.get(standing.row.who[0])) for standing in table],
        "member_ids": {other.user_id for other in everyone},
        "games": games[:LATEST_GAMES],
    }


@require_POST
@in_club
def open_table(request: HttpRequest, member: Membership) -> HttpResponse:
    capacity.check()
    user = player_of(request)
    match, is_called = play.open_table(member.club, user, address=address_hash(request), rated="rated" in request.POST)
    if match.host_id != user.pk:
        play.sit_down(match, user)
        messages.info(request, _("Another member had just opened a table, so you have joined it."))
    elif is_called:
        messages.info(request, _("The members are being told."))
    else:
        messages.info(request, _("Your table is on the club’s page."))
    return redirect(match)


@page_with_a_form
@in_club
def roll(request: HttpRequest, member: Membership) -> HttpResponse:
    club = member.club
    if request.method == "POST":
        if (wanted := request.POST.get("do")) not in ROLES:
            raise BadMessage
        asked = checked(RoleForm(request.POST)).cleaned_data
        members.set_role(club.pk, player_of(request), asked["id"], ROLES[wanted], seen=asked["seen"])
        return redirect("club_members", club.code)
    outside = club.memberships.filter(role__lt=Role.MEMBER).select_related("user").order_by("pk")
    waiting = list(outside) if member.manages else []
    groups = [
        (_("Asking to join"), [other for other in waiting if other.role == Role.ASKING]),
        (_("Members"), selectors.members(club)),
        (_("Barred"), [other for other in waiting if other.role == Role.BARRED]),
    ]
    return render(
        request,
        "clubs/members.html",
        {"club": club, "member": member, "groups": groups, "Role": dict(Role.__members__)},
    )


@page_with_a_form
@in_club
def edit(request: HttpRequest, member: Membership) -> HttpResponse:
    if not member.owns:
        raise NotAllowed
    club = member.club
    form = ClubForm(request.POST) if request.method == "POST" else ClubForm.showing(club)
    if form.is_valid():
        with shown_on(form):
            members.change(club.pk, player_of(request), **form.club_fields())
            return redirect(club)
    return render(request, "clubs/form.html", {"form": form, "club": club}, status=400 if form.errors else 200)


@require_POST
@in_club
def act(request: HttpRequest, member: Membership) -> HttpResponse:
    """The small buttons of a club's pages."""
    club, user = member.club, player_of(request)
    match request.POST.get("do"):
        case "calls_on" | "calls_off" as wanted:
            Membership.objects.filter(pk=member.pk).update(wants_calls=wanted == "calls_on")
        case "renew_link":
            members.renew_link(club.pk, user)
            messages.success(request, _("The club has a new link, and the old one no longer works."))
        case "leave":
            members.leave(club.pk, user)
            return redirect("clubs")
        case "close":
            members.close(club.pk, user)
            return redirect("clubs")
        case _:
            raise BadMessage
    return redirect(next_page(request) or club)
