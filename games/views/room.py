"""A private table's room, as it is shown."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe
from django_htmx.http import HttpResponseClientRedirect

from accounts.addresses import absolute_url, address_hash
from accounts.models import User
from accounts.refusals import TooFast, is_by_htmx
from accounts.templatetags.people import qr_code
from games import codes, wording
from games.forms.room import CodeForm, OptionsForm, SaveRulesForm
from games.house_rules import house_differences
from games.models import Challenge, Match, ShortCode
from games.selectors import tables
from games.services import short_codes
from games.views.finding import at_table

TEAMS = ((0, 2), (1, 3))


@require_safe
@never_cache
@at_table
def room(request: HttpRequest, match: Match) -> HttpResponse:
    if match.ended_at or not match.policy.has_room:
        if is_by_htmx(request):  # The whole table would be swapped into the room.
            return HttpResponseClientRedirect(match.get_absolute_url())
        return redirect(match)
    return show_room(request, match)


def show_room(request: HttpRequest, match: Match, *, status: int = 200, **context: Any) -> HttpResponse:
    player = match.player_for(request.user.pk)
    is_host = player is not None and player.user_id == match.host_id
    colours = {seat: wording.COLOUR_NAMES[seat] for seat in match.rules.seats}
    context |= {
        "match": match,
        "player": player,
        "is_host": is_host,
        "teams": [[(seat, colours[seat], match.seats.get(seat)) for seat in team if seat in colours] for team in TEAMS],
        "colours": list(colours.items()),
        "empty_seats": len(colours) - len(match.seats),
        "has_room": sum(other.user_id is not None for other in match.humans) < len(colours),
        "is_removed": request.user.pk in match.removed,
        "may_watch": tables.is_open(match),
        "seconds": round(match.turn_seconds or 0),
        "level": wording.LEVEL_NAMES[match.bot_level],
        "house_rules": house_differences(match.rules),
        "removed": User.objects.filter(pk__in=match.removed) if is_host and match.removed else [],
        "short_code": player and ShortCode.objects.filter(match=match, expires_at__gt=timezone.now()).first(),
        "link": (link := absolute_url(request, match.get_absolute_url())),
    }
    # What decides the page's frame. When a redraw finds another, the whole page is loaded again.
    context["frame"] = f"{player is not None} {is_host} {match.is_waiting} {bool(player or tables.is_open(match))}"
    context["awaited_host"] = match.is_waiting and not match.player_for(match.host_id) and match.host
    if is_host and match.is_waiting and context["has_room"]:
        context["challenge"] = Challenge.objects.filter(match=match).select_related("user").first()
    if is_host:
        options = dict(OptionsForm.of(match).initial)
        context["choices"] = options | {"switches_for": options["rules"], "allowed": match.allow_spectators}
        context["choices"] |= {"voice": match.allow_voice, "guests_may_type": match.guests_may_type}
    if "live" in request.GET:
        return render(request, "games/room/live.html", context)
    if player:
        context["qr"] = qr_code(link)
    if is_host and isinstance(request.user, User):
        host = {"form": OptionsForm.of(match), "save_form": SaveRulesForm(), "saved": request.user.saved_rules.all()}
        context = host | context
    return render(request, "games/room.html", context, status=status)


@require_http_methods(["GET", "HEAD", "POST"])
def join(request: HttpRequest) -> HttpResponse:
    form, status = CodeForm(request.POST if request.method == "POST" else None), 400
    if form.is_valid():
        code = form.cleaned_data["code"]
        try:
            match = tables.find(code) if codes.is_code(code) else short_codes.guess(code, address_hash(request))
        except TooFast as refusal:
            form.add_error("code", str(refusal.message))
            status = refusal.status
        else:
            if match:
                return redirect(match)
            form.add_error("code", _("No table has that code. It may have expired: ask for the link."))
            status = 404
    return render(request, "games/join.html", {"code_form": form}, status=status if form.is_bound else 200)
