"""What anybody who may see a tournament can look at."""

import json
from collections.abc import Callable, Iterable
from functools import partial, wraps
from typing import Any

from django.core.cache import cache
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.safestring import mark_safe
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
from games.services import pictures, rated
from games.views.finished import as_picture
from leaderboard import elo
from tournaments.forms import StartForm
from tournaments.models import FEWEST_ENTRIES, Entrant, Fixture, Tournament
from tournaments.selectors import files, finding, showing
from tournaments.selectors.draw import Draw
from tournaments.services.organising import can_be_corrected

WORKBOOK = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
PAST_SHOWN = 12
ON_SCREEN = 16  # Rows of a table, or matches beside it.
SHARED_SECONDS = 10  # Marbles and names change with no new revision.
REFRESHES_A_SECOND = 10  # After a change, a large tournament's open pages spread out their asking.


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
    """All its players may ask at once, so only the reader's own part is worked out for each of them."""
    entrant = tournament.entrants.filter(user=request.user.pk or 0).select_related("entry").first()
    draw, runs = Draw(tournament, around=entrant or Entrant(pk=0)), finding.may_run(tournament, request.user)
    own, step = draw.number_of(entrant), showing.next_step(draw, entrant)
    size = tournament.entrants.filter(status=Entrant.Status.IN, must_agree=False).count()
    partner = next(
        (one for one in draw.entrants if entrant and one != entrant and one.entry_id == entrant.entry_id), None
    )
    is_alone = step in {"entered", "check_in"} and not partner and tournament.side_size == 2
    asked_round = plain(request.GET.get("round", ""))[:3]
    shown = {
        "runs": runs,
        "corrects": runs and can_be_corrected(tournament),
        "chooses": is_alone and tournament.chosen_partners,
        "round": int(asked_round) if asked_round.isdecimal() else None,
    }
    body = _shared(tournament, shown.values(), lambda: _body(tournament, shown))
    mark = f'data-entrant="{entrant and entrant.pk}"' if tournament.is_open else f'data-entry="{own}"'
    table = finding.table_of(request.user.pk, tournament.pk) if step == "play" else None
    own_matches = [one for one in draw.undecided if step == "arrange" or one.state == Fixture.State.WOODEN]
    context: dict[str, Any] = {
        "tournament": tournament,
        "body": mark_safe(body.replace(mark, "data-own")),
        "champions": _champions(tournament),
        "entrant": entrant,
        "step": "wait" if step == "play" and not table else step,
        "table": table,
        "own": own,
        "own_matches": showing.cards(draw, own_matches[:3]),
        "loss": _loss_to_check(draw, own),
        "partner": partner,
        "runs": runs,
        "missing": max(0, FEWEST_ENTRIES * tournament.side_size - size),
        "spread": max(1, size / REFRESHES_A_SECOND),
        "most_at_stake": elo.k_factor(0),
        "link": absolute_url(request, _way_in(tournament, request)),
    }
    if runs and tournament.is_running:
        people = tournament.entrants.select_related("user").order_by("pk")
        context |= {"people": people.filter(status=Entrant.Status.IN).exclude(user=None)}
        context |= {
            "reserves": context["people"].filter(entry=None, must_agree=False),
            "placed": people.exclude(entry=None),
        }
    if is_by_htmx(request):
        return render(request, "tournaments/live.html", context)
    context |= {"house_rules": house_differences(tournament.rules), "start_form": StartForm()}
    context["may_rate"] = not tournament.is_wooden and rated.allows(tournament.rules, tournament.turn_seconds)
    if context["champions"]:
        query = {"lang": get_language(), "v": pictures.digest_of(map(str, context["champions"]))}
        context["picture"] = reverse("tournament_picture", args=[tournament.code], query=query)
    return render(request, "tournaments/tournament.html", context)


def _loss_to_check(draw: Draw, own: int | None) -> Fixture | None:
    """The reader's latest match, if they lost it on the wooden board. A guest has no inbox to be told in."""
    last = max((one for one in draw.fixtures if one.game), key=lambda one: one.game_id or 0, default=None)
    is_lost = last and last.outcome == "wooden" and draw.results[last.pairing] != own and not last.is_disputed
    return last if is_lost else None


def _shared(tournament: Tournament, variant: Iterable[object], draw_it: Callable[[], str]) -> str:
    key = ":".join(map(str, ["tournament", tournament.code, tournament.revision, get_language(), *variant]))
    return cache.get_or_set(key, draw_it, SHARED_SECONDS) or ""


def _body(tournament: Tournament, shown: dict[str, Any]) -> str:
    draw = Draw(tournament)
    context = {"changes": showing.changes(draw), "reserves": [] if shown["runs"] else draw.reserves}
    return render_to_string("tournaments/body.html", _standing(draw, shown["round"]) | shown | context)


@require_safe
@never_cache
def screen(request: HttpRequest, key: str) -> HttpResponse:
    if not (tournament := Tournament.objects.filter(screen_key=codes.in_address(key)).first()):
        return HttpResponseClientRefresh() if is_by_htmx(request) else redirect("tune_in")
    link = absolute_url(request, tournament.get_absolute_url())

    def draw_it() -> str:
        context = _standing(Draw(tournament), None) | {"champions": _champions(tournament), "link": link}
        if columns := context.get("bracket"):
            context["bracket"] = showing.for_the_screen(columns)
        elif "rows" in context:
            context["rows"] = context["rows"][:ON_SCREEN]
            context["cards"] = sorted(context["cards"], key=lambda card: card.fixture.is_over)[:ON_SCREEN]
        return render_to_string("tournaments/screen_live.html", context | {"on_screen": True})

    body = mark_safe(_shared(tournament, [link], draw_it))
    if is_by_htmx(request):
        return HttpResponse(body)
    return render(
        request,
        "clubs/screen.html",
        {"title": tournament, "body": body, "sheets": ["tournaments/tournaments.css"], "on_screen": True},
    )


def _standing(draw: Draw, asked_round: int | None) -> dict[str, Any]:
    context: dict[str, Any] = {"tournament": draw.tournament}
    if not draw.fixtures:
        return context | {
            "people": sorted((one for one in draw.entrants if one.is_in), key=lambda one: one.entry_id or 0)
        }
    if draw.is_knockout:
        return context | {"bracket": showing.bracket(draw)}
    fixtures = [one for one in draw.fixtures if one.round == asked_round] or showing.under_way(draw)
    rounds = sorted({fixture.round for fixture in draw.fixtures})
    return context | {"rows": showing.table_rows(draw), "rounds": rounds, "cards": showing.cards(draw, fixtures)}


def _champions(tournament: Tournament) -> list[Entrant]:
    champions = tournament.entrants.filter(entry=tournament.champion_id).select_related("user").order_by("pk")
    return list(champions) if tournament.champion_id else []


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
    text = _shared(tournament, ["json"], lambda: json.dumps(showing.as_json(Draw(tournament)), ensure_ascii=False))
    return HttpResponse(text, "application/json")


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
    if not (champions := list(map(str, _champions(tournament)))):
        raise Http404
    svg = partial(files.picture, tournament, champions)
    return as_picture(
        pictures.png_of(tournament.code, [tournament.name, *champions], svg, address=address_hash(request))
    )
