"""A club's games: entering one, finding one, and changing one."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_safe

from accounts.access import player_of
from accounts.models import User
from accounts.refusals import checked, shown_on
from accounts.services.notifications import withdraw
from accounts.text import plain
from clubs import selectors
from clubs.forms import AmendmentForm, ResultForm
from clubs.models import Amendment, Game, Membership, Score
from clubs.services import results
from clubs.views.club import in_club, page_with_a_form

GAMES_A_PAGE = 30


@page_with_a_form
@in_club
def enter(request: HttpRequest, member: Membership) -> HttpResponse:
    club = member.club
    form = ResultForm(selectors.members(club), request.POST if request.method == "POST" else None)
    if form.is_valid():
        with shown_on(form):
            results.enter(club.pk, player_of(request), *form.sides())
            return redirect(f"{club.get_absolute_url()}#standings")
    return render(request, "clubs/result.html", {"form": form, "club": club}, status=400 if form.errors else 200)


@require_safe
@in_club
def games(request: HttpRequest, member: Membership) -> HttpResponse:
    club, show = member.club, request.GET.get("show", "")
    players = list(User.objects.filter(pk__in=Score.objects.filter(game__club=club).values("user")))
    player = next((one for one in players if str(one.pk) == plain(request.GET.get("player", ""))), None)
    found = selectors.games_of(club)
    if player:
        found = found.filter(scores__user=player)
    if show == "disputed":
        found = found.filter(status=Game.Status.DISPUTED)
    elif show == "changed":
        found = found.filter(pk__in=Amendment.objects.values("game"))
    context = {
        "club": club,
        "page": Paginator(found, GAMES_A_PAGE).get_page(request.GET.get("page")),
        "players": sorted(players, key=lambda one: one.name.casefold()),
        "player": player,
        "show": show,
    }
    return render(request, "clubs/games.html", context)


@page_with_a_form
@in_club
def game(request: HttpRequest, member: Membership, game_id: int) -> HttpResponse:
    found = get_object_or_404(selectors.games_of(member.club), pk=game_id)
    if request.method == "POST":
        asked = checked(AmendmentForm(request.POST)).cleaned_data
        results.change(member.club_id, player_of(request), game_id, asked["do"], asked["seen"])
        return redirect(found)
    if hasattr(found, "fixture"):
        return redirect(found)
    withdraw(results.LOST, str(game_id), user_id=member.user_id)
    context = {"club": member.club, "game": found, "games": [found], "choices": results.choices(found, member)}
    return render(request, "clubs/game.html", context)
