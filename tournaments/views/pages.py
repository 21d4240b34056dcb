"""What anybody who may see a tournament can look at."""

from collections.abc import Callable
from functools import partial, wraps
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import get_language
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from django_htmx.http import HttpResponseClientRefresh

from accounts.addresses import absolute_url, address_hash, with_next
from accounts.refusals import is_by_htmx
from accounts.text import plain
from clubs.selectors import membership
from games import codes
from games.house_rules import house_differences
from games.services import pictures
from games.views.finished import as_picture
from tournaments.forms import StartForm
from tournaments.models import FEWEST_ENTRIES, Tournament
from tournaments.selectors import files, finding, showing
from tournaments.selectors.draw import Draw
from tournaments.services.organising import can_be_corrected

WORKBOOK = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
PAST_SHOWN = 12
ON_SCREEN = 16  # Rows of a table, or matches beside it.


def in_tournament(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @wraps(view)
    def find(request: HttpRequest, code: str, **more: Any) -> HttpResponse:
        if tournament := finding.visible(code, request.user.pk):
            return view(request, tournament, **more)
        return (
            HttpResponseClientRefresh()
            if is_by_htmx(request)
            else render(request, "tournaments/missing.html", status=404)
        )

    return never_cache(find)


@require_safe
@never_cache
def index(request: HttpRequest) -> HttpResponse:
    known = Tournament.objects.filter(is_public=True) | finding.concerning(request.user.pk or 0)
    context = {
        "live": finding.for_a_list(known.live()).order_by("-status", "starts_at", "-pk"),
        "past": finding.for_a_list(known.filter(status=Tournament.Status.FINISHED)).order_by("-ended_at")[:PAST_SHOWN],
    }
    return render(request, "tournaments/index.html", context)


@require_safe
@in_tournament
def detail(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    draw = Draw(tournament)
    entrant = draw.entrant(request.user.pk)
    own, runs = draw.number_of(entrant), finding.may_run(tournament, request.user)
    people, step = [one for one in draw.entrants if one.is_in], showing.next_step(draw, entrant)
    context = _standing(draw, own, plain(request.GET.get("round", ""))) | {
        "entrant": entrant,
        "step": "wait" if step == "play" and not finding.table_of(request.user.pk, tournament.pk) else step,
        "own_matches": showing.cards(draw, [one for one in draw.undecided if own in one.numbers][:3], own),
        "partner": entrant
        and entrant.entry_id
        and next((one for one in people if one.entry_id == entrant.entry_id and one != entrant), None),
        "runs": runs,
        "corrects": runs and can_be_corrected(tournament),
        "people": sorted(people, key=lambda one: one.entry_id or 0),
        "missing": max(0, FEWEST_ENTRIES * tournament.side_size - len(people)),
        "reserves": [] if tournament.is_open else draw.reserves,
        "replaceable": [one for one in draw.entrants if one.entry_id],
        "changes": showing.changes(draw),
        "link": absolute_url(request, _way_in(tournament, request)),
    }
    if is_by_htmx(request):
        return render(request, "tournaments/live.html", context)
    context |= {"house_rules": house_differences(tournament.rules), "start_form": StartForm()}
    if context["champions"]:
        query = {"lang": get_language(), "v": pictures.digest_of(map(str, context["champions"]))}
        context["picture"] = reverse("tournament_picture", args=[tournament.code], query=query)
    return render(request, "tournaments/tournament.html", context)


@require_safe
@never_cache
def screen(request: HttpRequest, key: str) -> HttpResponse:
    if not (tournament := Tournament.objects.filter(screen_key=codes.in_address(key)).first()):
        return HttpResponseClientRefresh() if is_by_htmx(request) else redirect("tune_in")
    draw = Draw(tournament)
    context = _standing(draw, None, "") | {
        "people": [one for one in draw.entrants if one.is_in],
        "link": absolute_url(request, tournament.get_absolute_url()),
        "on_screen": True,
    }
    if columns := context.get("bracket"):
        context["bracket"] = showing.for_the_screen(columns)
    elif "rows" in context:
        context["rows"] = context["rows"][:ON_SCREEN]
        context["cards"] = showing.cards(
            draw, [one for one in draw.undecided if one.pk in draw.tables][:ON_SCREEN], None
        )
    return render(request, f"tournaments/screen{'_live' if is_by_htmx(request) else ''}.html", context)


def _standing(draw: Draw, own: int | None, asked_round: str) -> dict[str, Any]:
    tournament = draw.tournament
    champions = [one for one in draw.entrants if one.entry_id and one.entry_id == tournament.champion_id]
    context: dict[str, Any] = {"tournament": tournament, "champions": champions}
    if not draw.fixtures:
        return context
    if draw.is_knockout:
        return context | {"bracket": showing.bracket(draw, own)}
    rounds = sorted({fixture.round for fixture in draw.fixtures})
    current = min((fixture.round for fixture in draw.undecided), default=rounds[-1])
    shown = next((number for number in rounds if str(number) == asked_round), None)
    fixtures = [
        one
        for one in draw.fixtures
        if one.round == (shown or current) or (not shown and not one.outcome and one.pk in draw.tables)
    ]
    return context | {
        "rows": showing.table_rows(draw, own),
        "rounds": rounds,
        "round": shown,
        "cards": showing.cards(draw, fixtures, own),
    }


def _way_in(tournament: Tournament, request: HttpRequest) -> str:
    """A club's tournament is reached through the club's door, which lets a member straight through."""
    club, page = tournament.club, tournament.get_absolute_url()
    return with_next(club.invitation_url, page) if club and membership(club, request.user.pk) else page


@require_safe
@in_tournament
def onward(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    """From a result: to the player's next table if it is ready, and otherwise to the tournament."""
    code = finding.table_of(request.user.pk, tournament.pk)
    return redirect("table", code) if code else redirect(tournament)


@require_safe
@in_tournament
def state(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    return JsonResponse(showing.as_json(Draw(tournament)), json_dumps_params={"ensure_ascii": False})


@require_safe
@in_tournament
def spreadsheet(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    return _download(files.as_csv(Draw(tournament)), "text/csv; charset=utf-8", "results.csv")


@require_safe
@in_tournament
def workbook(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    return _download(files.as_workbook(Draw(tournament)), WORKBOOK, "results.xlsx")


@require_safe
@in_tournament
def calendar(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    link = absolute_url(request, tournament.get_absolute_url())
    events = files.calendar(Draw(tournament), request.user.pk, link)
    return _download(events, "text/calendar; charset=utf-8", "tournament.ics")


def _download(content: bytes, kind: str, name: str) -> HttpResponse:
    return HttpResponse(content, kind, headers={"Content-Disposition": f'attachment; filename="{name}"'})


@require_safe
@in_tournament
def picture(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    draw = Draw(tournament)
    if not (
        champions := [str(one) for one in draw.entrants if one.entry_id and one.entry_id == tournament.champion_id]
    ):
        raise Http404
    svg = partial(files.picture, draw, champions)
    return as_picture(
        pictures.png_of(tournament.code, [tournament.name, *champions], svg, address=address_hash(request))
    )
