"""A club's night: its page, its television, its calendar entry, and the pictures of a night and of a month."""

from datetime import date, timedelta
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import get_language
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from django_htmx.http import HttpResponseClientRefresh
from icalendar import Calendar, Event

from accounts.access import player_of
from accounts.addresses import absolute_url, address_hash, next_page, with_next
from accounts.refusals import BadMessage, NotAllowed, checked, is_by_htmx, shown_on
from accounts.text import isolated
from clubs import selectors
from clubs.forms import NightForm
from clubs.models import Club, Membership, Night, Place
from clubs.services import line, nights
from clubs.views.club import in_club, page_with_a_form
from games import codes
from games.forms.room import ChosenForm
from games.learning import diagrams
from games.models import Match
from games.services import pictures, screens
from games.views.finished import as_picture
from games.views.screen import show_code

LASTS = timedelta(hours=3)  # In a calendar.
ON_SCREEN = 12  # Rows of the tally, and of the line.


@require_safe
@in_club
def current(request: HttpRequest, member: Membership) -> HttpResponse:
    """The link for the group chat, which is good for every week. With `onward`, a player's table comes first."""
    club = member.club
    if "onward" in request.GET and (night := club.nights.exclude(opened_at=None).last()):
        return _onward(member, night)
    return redirect(club.nights.last() or club)


def _onward(member: Membership, night: Night) -> HttpResponse:
    code = selectors.calls(member.club_id).get(member.user_id, {}).get("table")
    return redirect("table", code) if code else redirect(night)


@page_with_a_form
@in_club
def plan(request: HttpRequest, member: Membership) -> HttpResponse:
    if not member.manages:
        raise NotAllowed
    club, night = member.club, member.club.nights.current().first()
    form = NightForm(request.POST) if request.method == "POST" else NightForm.showing(night)
    if form.is_valid():
        with shown_on(form):
            return redirect(nights.plan(club.pk, player_of(request), **form.night_fields()))
    context = {"form": form, "club": club, "night": night}
    return render(request, "clubs/night/form.html", context, status=400 if form.errors else 200)


@page_with_a_form
@in_club
def page(request: HttpRequest, member: Membership, key: str) -> HttpResponse:
    club, night = member.club, _night(member, key)
    if request.method == "POST":
        return _act(request, member, night) or redirect(next_page(request) or night)
    context = _state(night) | {"club": club, "member": member, "follows_night": True}
    context["link"] = absolute_url(request, with_next(club.invitation_url, reverse("club_night_now", args=[club.code])))
    if night.is_on:
        places = {place.user_id: place for place in night.places.select_related("partner__user", "sitting__match")}
        call, own = selectors.calls(club.pk).get(member.user_id, {}), places.get(member.user_id)
        others = [one.user for one in selectors.members(club) if one != member]
        taken = {pk for pk, place in places.items() if place.partner_id or place.is_leaving}
        context |= {
            "own": own,
            "call": call,
            "partners": [one for one in others if one.pk not in taken],
            "outside": [one for one in others if not (one.pk in places and places[one.pk].is_in)],
        }
    elif not night.is_planned:
        context["following"] = club.nights.current().first()
    context["reply"] = next((one for one in context["replies"] if one.user_id == member.user_id), None)
    if is_by_htmx(request):
        return render(request, "clubs/night/live.html", context)
    if night.ended_at and context["tally"]:
        context["picture"] = _picture_url("club_night_picture", club, night.code)
    return render(request, "clubs/night/night.html", context)


def _act(request: HttpRequest, member: Membership, night: Night) -> HttpResponse | None:
    """The buttons of a night's page. The services say who may press each."""
    pk, user = night.pk, player_of(request)

    def chosen() -> int:
        return int(checked(ChosenForm(request.POST)).cleaned_data["id"])

    match request.POST.get("do"):
        case "coming" | "not_coming" as answer:
            nights.reply(pk, user, is_coming=answer == "coming")
        case "join":
            line.join(pk, user, chosen() if request.POST.get("id") else None)
            return _onward(member, night)
        case "alone":
            line.play_alone(pk, user)
        case "leave":
            line.leave(pk, user)
        case "add":
            line.add(pk, user, chosen())
        case "absent":
            line.mark_absent(pk, user, chosen())
        case "won 0" | "won 1" as result:
            line.say_who_won(pk, user, chosen(), int(result[-1]))
            return _onward(member, night)
        case "open":
            nights.open_now(pk, user)
        case "call_off":
            nights.call_off(pk, user)
        case "end" | "end_now" as wanted:
            nights.end(pk, user, at_once=wanted == "end_now")
        case "screen":
            digits = screens.code_for(reverse("club_screen", args=[night.screen_key]))
            return show_code(request, digits, night.get_absolute_url())
        case _:
            raise BadMessage
    return None


def _night(member: Membership, key: str) -> Night:
    return get_object_or_404(member.club.nights, code=codes.in_address(key))


def _state(night: Night) -> dict[str, Any]:
    """What its page and its television both show."""
    replies = list(night.replies.select_related("user").order_by("pk"))
    return {
        "night": night,
        "replies": replies,
        "coming": [one.user for one in replies if one.is_coming],
        "not_coming": [one.user for one in replies if not one.is_coming],
        "sittings": list(selectors.sittings_of(night)),
        "line": list(night.places.filter(state=Place.State.WAITING).select_related("user", "partner__user")),
        "tally": selectors.tally(selectors.Results(night.club).table(night.span)) if night.opened_at else [],
    }


@require_safe
@never_cache
def screen(request: HttpRequest, key: str) -> HttpResponse:
    """It needs no sign-in, so it goes dark some hours after its night, and its link opens only for members."""
    found = Night.objects.filter(screen_key=codes.in_address(key)).exclude(ended_at__lt=timezone.now() - LASTS)
    if not (night := found.exclude(status=Night.Status.CANCELLED).first()):
        return HttpResponseClientRefresh() if is_by_htmx(request) else redirect("tune_in")
    context = _state(night) | {"link": absolute_url(request, night.get_absolute_url()), "most": ON_SCREEN}
    context["games"] = [(sitting, _board(sitting.match)) for sitting in context["sittings"]]
    context["honours"] = night.ended_at and selectors.honours(selectors.Results(night.club), night.span)
    body = render_to_string("clubs/night/screen.html", context)
    if is_by_htmx(request):
        return HttpResponse(body)
    context = {"title": night.club, "body": body, "sheets": ["games/board.css"], "on_screen": True}
    return render(request, "clubs/screen.html", context)


def _board(match: Match | None) -> diagrams.Diagram | None:
    return diagrams.drawn(match.rules, match.state.board) if match and match.started_at else None


@require_safe
@in_club
def calendar(request: HttpRequest, member: Membership, key: str) -> HttpResponse:
    """A weekly night is one event that repeats, and it keeps its UID, so a second download moves the first."""
    club, night = member.club, _night(member, key)
    link, made = absolute_url(request, reverse("club_night_now", args=[club.code])), Calendar()
    made.add("prodid", "-//Jackaroo//Clubs//EN")
    made.add("version", "2.0")
    made.add_component(event := Event())
    fields = {
        "uid": f"{club.code}-weekly" if night.weekly else night.code,
        "summary": club.name,
        "dtstart": night.local_start,
        "dtend": night.local_start + LASTS,
        "dtstamp": timezone.now(),
        "sequence": night.revision,
        "url": link,
        "description": link,
    }
    for name, value in (fields | ({"rrule": {"freq": "weekly"}} if night.weekly else {})).items():
        event.add(name, value)
    made.add_missing_timezones()
    headers = {"Content-Disposition": 'attachment; filename="night.ics"'}
    return HttpResponse(made.to_ical(), "text/calendar; charset=utf-8", headers=headers)


@require_safe
@in_club
def month(request: HttpRequest, member: Membership, key: str) -> HttpResponse:
    club, shown = member.club, _month(member.club, key)
    table = selectors.tally(selectors.Results(club).table(selectors.span_of(shown)))
    context = {"club": club, "month": shown, "tally": table, "picture": _picture_url("club_month_picture", club, key)}
    return render(request, "clubs/month.html", context)


@require_safe
@in_club
def month_picture(request: HttpRequest, member: Membership, key: str) -> HttpResponse:
    club, shown = member.club, _month(member.club, key)
    return _picture(request, club, club.code, date_format(shown, "F Y"), selectors.span_of(shown))


@require_safe
@in_club
def night_picture(request: HttpRequest, member: Membership, key: str) -> HttpResponse:
    night = _night(member, key)
    if not night.opened_at:
        raise Http404
    day = night.opened_at.astimezone(night.local_start.tzinfo)
    return _picture(request, member.club, night.code, date_format(day.date(), "l j F"), night.span)


def _month(club: Club, key: str) -> date:
    if not (found := next((one for one in selectors.Results(club).months() if f"{one:%Y-%m}" == key), None)):
        raise Http404
    return found


def _picture_url(route: str, club: Club, key: str) -> str:
    return reverse(route, args=[club.code, key], query={"lang": get_language(), "v": selectors.Results(club).version})


def _picture(request: HttpRequest, club: Club, subject: str, period: str, span: selectors.Span) -> HttpResponse:
    if not (honours := selectors.honours(selectors.Results(club), span)):
        raise Http404
    svg = render_to_string("clubs/picture.svg", {"name": isolated(club.name), "period": period, "honours": honours})
    return as_picture(pictures.png_of(subject, [svg], lambda: svg, address=address_hash(request)))
