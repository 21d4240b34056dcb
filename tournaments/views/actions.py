"""What players and organisers do."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.access import player_of
from accounts.refusals import BadMessage, NotAllowed, checked, shown_on
from accounts.services.guests import newcomer
from accounts.services.notifications import withdraw
from clubs.selectors import clubs_of
from clubs.services import results
from clubs.views.club import page_with_a_form
from games import engine, timing
from games.forms.room import ChosenForm
from games.services import rated, screens
from games.views.screen import show_code
from tournaments.forms import DecisionForm, StartForm, TournamentForm
from tournaments.models import Tournament
from tournaments.selectors import finding, showing
from tournaments.selectors.draw import Draw
from tournaments.services import entries, organising
from tournaments.views.pages import in_tournament


@page_with_a_form
def new(request: HttpRequest) -> HttpResponse:
    code = request.GET.get("club") or request.POST.get("club")
    club = next((one.club for one in clubs_of(request.user.pk) if one.club.code == code and one.manages), None)
    if code and not club:
        raise NotAllowed(_("Only a club’s owner and helpers can make its tournaments."))
    rules, seconds = (club.rules, club.turn_seconds) if club else (engine.GAMES["classic_duel"], None)
    initial = TournamentForm.values_of(rules, seconds or timing.turn_seconds("normal"))
    form = TournamentForm(request.POST) if request.method == "POST" else TournamentForm(initial=initial)
    if form.is_valid():
        with shown_on(form):
            return redirect(organising.create(newcomer(request), club, **form.tournament_fields()))
    return render(request, "tournaments/new.html", {"form": form, "club": club}, status=400 if form.errors else 200)


@require_POST
@in_tournament
def join(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    if tournament.rated and not request.user.is_authenticated:
        rated.check_player(None)
    entries.join(
        tournament.pk, newcomer(request), as_rated={"true": True, "false": False}.get(request.POST.get("rated", ""))
    )
    return redirect(tournament)


@require_POST
@in_tournament
def start(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    organising.start(tournament.pk, player_of(request))
    return redirect(tournament)


@require_POST
@in_tournament
def act(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    """The small buttons of a tournament's page. The services say who may press each."""
    pk, user = tournament.pk, player_of(request)

    def chosen(field: str = "id") -> int:
        form = ChosenForm({"id": request.POST.get(field) or request.GET.get(field)})
        return int(checked(form, _("Choose one from the list.")).cleaned_data["id"])

    match request.POST.get("do"):
        case "leave":
            entries.leave(pk, user)
        case "partner" | "part" as wanted:
            entries.choose_partner(pk, user, chosen() if wanted == "partner" else None)
        case "ready":
            entries.say_ready(pk, user, chosen())
            return redirect("tournament_onward", tournament.code)
        case "move":
            organising.move_start(pk, user, checked(StartForm(request.POST)).cleaned_data["starts_at"])
        case "rated" | "unrated" as wanted:
            organising.set_rated(pk, user, is_rated=wanted == "rated")
        case "stop_repeating":
            organising.stop_repeating(pk, user)
        case "admit":
            organising.admit(pk, user, chosen())
        case "substitute":
            organising.substitute(pk, user, chosen(), chosen("out"))
        case "remove":
            organising.remove(pk, user, chosen())
        case "cancel":
            organising.cancel(pk, user)
        case _:
            raise BadMessage
    return redirect(tournament)


@page_with_a_form
@in_tournament
def match_page(request: HttpRequest, tournament: Tournament, fixture_id: int) -> HttpResponse:
    if request.method == "POST":
        pk, user, asked = tournament.pk, player_of(request), checked(DecisionForm(request.POST)).cleaned_data
        how, _space, winner = asked["do"].partition(" ")
        if how == "more_time":
            organising.give_more_time(pk, user, fixture_id)
        elif how == "dispute":
            organising.dispute(pk, user, fixture_id)
        elif how in {"to_wood", "to_site"}:
            organising.move_match(pk, user, fixture_id, to_wood=how == "to_wood")
        else:
            organising.set_result(pk, user, fixture_id, how, int(winner) if winner else None, asked["seen"])
        return redirect(tournament)
    draw, user_id = Draw(tournament), request.user.pk
    if not (fixture := draw.fixture(fixture_id)):
        return redirect(tournament)
    if fixture.game and user_id:
        withdraw(results.LOST, str(fixture.game_id), user_id=user_id)
    card, *undone = showing.cards(draw, [fixture, *draw.undone_by_changing(fixture)])
    is_open = organising.can_be_corrected(tournament)
    context = {
        "tournament": tournament,
        "card": card,
        "fixture": fixture,
        "game": fixture.game,
        "undone": undone,
        "seen": organising.state_of(draw, fixture),
        "decides": is_open and finding.may_run(tournament, request.user),
        "enters": organising.may_enter_result(draw, fixture, user_id),
        "disputes": is_open and fixture.game and results.may_dispute(fixture.game, user_id),
    }
    return render(request, "tournaments/match.html", context)


@require_POST
@in_tournament
def show_on_screen(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    if not finding.may_run(tournament, request.user):
        raise NotAllowed(_("Only the organiser can do that."))
    code = screens.code_for(reverse("tournament_screen", args=[tournament.screen_key]))
    return show_code(request, code, tournament.get_absolute_url())
