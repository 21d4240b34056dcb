"""What the buttons of a private table's room do. The table's socket then tells every page to redraw."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from accounts.access import player_of
from accounts.models import User
from accounts.refusals import NotAllowed, Refusal, checked, is_by_htmx, is_by_script
from accounts.services import naming
from accounts.services.guests import user_or_new_guest
from games.forms.room import ChosenForm, OpenToForm, OptionsForm, SaveRulesForm, SeatForm
from games.models import Match
from games.refusals import HostOnly
from games.services import hosting, rooms, saved_rules, short_codes
from games.views.finding import at_table
from games.views.room import show_room


def action(act: Callable[[HttpRequest, Match], HttpResponse | None]) -> Callable[[HttpRequest, str], HttpResponse]:
    def view(request: HttpRequest, match: Match) -> HttpResponse:
        if response := act(request, match):
            return response
        return HttpResponse(status=204) if is_by_htmx(request) else redirect("room", match.code)

    return require_POST(at_table(view))


@action
def sit(request: HttpRequest, match: Match) -> HttpResponse | None:
    seat, as_rated = checked(SeatForm(request.POST)).cleaned_data.values()
    if not request.user.is_authenticated:
        rooms.check_seat(match, seat, None)  # No guest is made for a seat that cannot be had.
    rooms.take_seat(match.pk, user_or_new_guest(request), seat, as_rated=as_rated)
    return None if is_by_htmx(request) else redirect(match)


@action
def add_bot(request: HttpRequest, match: Match) -> None:
    rooms.add_bot(match.pk, request.user.pk, _seat(request))


@action
def move(request: HttpRequest, match: Match) -> None:
    rooms.move(match.pk, request.user.pk, _chosen(request), _seat(request))


@action
def remove(request: HttpRequest, match: Match) -> None:
    rooms.remove(match.pk, request.user.pk, _chosen(request))


@action
def readmit(request: HttpRequest, match: Match) -> None:
    rooms.readmit(match.pk, request.user.pk, _chosen(request))


@action
def spectators(request: HttpRequest, match: Match) -> None:
    hosting.set_spectators(match.pk, request.user.pk, allowed="allowed" in request.POST)


@action
def open_to(request: HttpRequest, match: Match) -> None:
    rooms.set_open_to(match.pk, request.user.pk, checked(OpenToForm(request.POST)).cleaned_data["open_to"])


@action
def talk(request: HttpRequest, match: Match) -> None:
    asked = {name: name in request.POST for name in ("voice", "guests_may_type")}
    hosting.set_talk(match.pk, request.user.pk, **asked)


@action
def choose_name(request: HttpRequest, match: Match) -> HttpResponse | None:
    if not match.player_for(request.user.pk):
        raise NotAllowed
    typed = request.POST.get("own_name", "")
    try:
        naming.choose(player_of(request), typed)
    except Refusal as refusal:
        if not is_by_htmx(request):
            raise
        return render(request, "games/room/name.html", {"match": match, "typed": typed, "error": refusal.message})
    if is_by_htmx(request):
        return render(request, "games/room/name.html", {"match": match, "is_saved": True})
    return HttpResponse(status=204) if is_by_script(request) else None


@action
def renew_code(request: HttpRequest, match: Match) -> None:
    short_codes.renew(match.pk, request.user.pk)


@action
def start(request: HttpRequest, match: Match) -> HttpResponse | None:
    rooms.start(match.pk, request.user.pk)
    return None if is_by_htmx(request) else redirect(match)  # The room sends its seed before it leaves.


@action
def options(request: HttpRequest, match: Match) -> HttpResponse | None:
    form = OptionsForm(request.POST)
    form.fields["players"].initial = match.rules.players
    checked(form)
    level, rated = form.cleaned_data["level"], form.cleaned_data["rated"]
    rooms.set_options(match.pk, request.user.pk, form.rule_set(), form.clock(), level, rated=rated)
    if form.keeps_switches() or not is_by_htmx(request):
        return None
    return render(request, "games/room/switches.html", {"form": OptionsForm.of(Match.objects.get(pk=match.pk))})


@action
def save_rules(request: HttpRequest, match: Match) -> HttpResponse | None:
    host, form = _host(request, match), SaveRulesForm(request.POST)
    try:
        if form.is_valid():
            saved_rules.save(host, form.cleaned_data["name"], match.rules)
    except NotAllowed as refusal:
        form.add_error("name", str(refusal.message))
    return show_room(request, match, status=400, save_form=form) if form.errors else None


@action
def use_rules(request: HttpRequest, match: Match) -> None:
    saved_rules.use(match, _host(request, match), _chosen(request))


@action
def delete_rules(request: HttpRequest, match: Match) -> None:
    _host(request, match).saved_rules.filter(pk=_chosen(request)).delete()


def _host(request: HttpRequest, match: Match) -> User:
    if not (isinstance(request.user, User) and request.user.pk == match.host_id):
        raise HostOnly
    return request.user


def _seat(request: HttpRequest) -> int:
    return int(checked(SeatForm(request.POST)).cleaned_data["seat"])


def _chosen(request: HttpRequest) -> int:
    return int(checked(ChosenForm(request.POST)).cleaned_data["id"])
