from datetime import timedelta
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from accounts.access import UserRequest, registered_required
from accounts.addresses import address_hash
from accounts.rate_limits import Quota
from accounts.refusals import TooFast, checked, is_by_script
from accounts.services.guests import user_or_new_guest
from accounts.text import plain
from games.coach_wording import THEME_NAMES
from games.learning.staging import as_message
from games.refusals import SiteFull
from games.services import capacity, seating
from games.views.starting import site_full
from games.views.table import board_context
from training import collection, progress, selectors
from training.analysis import positions
from training.collection import Puzzle
from training.forms import SoloForm, TryForm
from training.models import Mistake, Progress
from training.services import mistakes, solo, solving

THEME_CARDS = ("Q", "A", "4", "7", "2", "K", "9", "J", "5")  # One to stand for each.
NEW_SOLVERS = Quota("new-solvers", 300, timedelta(hours=1))  # Guests made at one address by trying a puzzle.


@require_safe
@never_cache
def train(request: HttpRequest) -> HttpResponse:
    context = next_steps(request.user.pk)
    context |= {
        "rungs": selectors.rungs(context["progress"]),
        "form": SoloForm(initial={"players": str(context["solo_players"])}),
        "lately": progress.of(request.user.pk, request.GET.get("game", "")),
        "mistakes": progress.due_mistakes(request.user.pk).count(),
        "last_result": request.user.is_authenticated and request.user.results.select_related("match").last(),
    }
    return render(request, "training/train.html", context)


def next_steps(user_id: int | None) -> dict[str, Any]:
    """What `training/next_bot.html` and `training/daily.html` need."""
    reached, daily = Progress.objects.of(user_id), collection.daily(selectors.today())
    return {
        "progress": reached,
        "next_rung": selectors.next_rung(reached),
        "solo_players": selectors.solo_players(user_id),
        "solo_game": selectors.solo_game(user_id),
        "daily_attempt": selectors.attempt_at(user_id, daily),
        "streak": selectors.streak(user_id),
    }


@require_POST
def play_solo(request: HttpRequest) -> HttpResponse:
    asked, address = checked(SoloForm(request.POST)).cleaned_data, address_hash(request)
    if unfinished := selectors.solo_game(request.user.pk):
        messages.info(request, _("Finish this game, or resign it, before you start another on the ladder."))
        return redirect(unfinished)
    try:
        capacity.check()
    except SiteFull as refusal:
        return site_full(request, refusal)
    if not request.user.is_authenticated:
        seating.check_address(address)
    return redirect(solo.play(user_or_new_guest(request), asked["bot"], int(asked["players"]), address=address))


@require_POST
@registered_required
def show_accuracy(request: UserRequest) -> HttpResponse:
    shows = "shown" in request.POST
    Progress.objects.update_or_create(user_id=request.user.pk, defaults={"shows_accuracy": shows})
    messages.success(
        request, _("Your profile shows your accuracy.") if shows else _("Your accuracy is off your profile.")
    )
    return redirect("train")


@require_safe
@never_cache
def next_mistake(request: HttpRequest) -> HttpResponse:
    if due := progress.due_mistakes(request.user.pk).first():
        return redirect("mistake", due.pk)
    messages.info(request, _("None of your mistakes is waiting for you just now."))
    return redirect("train")


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def mistake(request: HttpRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(Mistake.objects.select_related("result"), pk=pk, result__user=request.user.pk or 0)
    view = mistakes.view_of(found)
    if request.method == "POST":
        return JsonResponse(mistakes.try_move(pk, view, checked(TryForm(request.POST)).cleaned_data["move"]))
    state = mistakes.state_of(found, view)
    if is_by_script(request):
        return JsonResponse(state)
    task = {"view": as_message(view) | {"version": 1, "practice": True}, "state": state}
    context = board_context(view.rules, bottom=found.result.seat) | {"mistake": found, "task": task}
    return render(request, "training/puzzle.html", context)


@require_safe
@never_cache
def puzzles(request: HttpRequest) -> HttpResponse:
    daily = collection.daily(selectors.today())
    themes = [(theme, name, rank) for (theme, name), rank in zip(THEME_NAMES.items(), THEME_CARDS, strict=True)]
    context = {"themes": themes, "position": _one_card(daily)}
    return render(request, "training/puzzles.html", next_steps(request.user.pk) | context)


@require_safe
@never_cache
def next_puzzle(request: HttpRequest) -> HttpResponse:
    theme = _theme(request)
    key = selectors.next_puzzle(request.user.pk, theme).key
    return redirect(reverse("puzzle", args=[key], query={"theme": theme} if theme else None))


@require_safe
@never_cache
def daily_puzzle(request: HttpRequest) -> HttpResponse:
    return _show(request, collection.daily(selectors.today()))


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def puzzle(request: HttpRequest, key: str) -> HttpResponse:
    if not (found := collection.ever_shipped().get(plain(key))):
        raise Http404
    if found.is_withdrawn and request.method != "POST" and not is_by_script(request):  # An open page may finish it.
        messages.info(request, _("This is no longer a puzzle: the coach now finds no one move clearly best."))
        return redirect(positions.address(found.view))
    if request.method != "POST":
        return _show(request, found)
    asked = checked(TryForm(request.POST)).cleaned_data
    if not (request.user.is_authenticated or NEW_SOLVERS.spend(address_hash(request))):
        raise TooFast
    return JsonResponse(solving.try_move(user_or_new_guest(request), found, asked["move"]))


def _show(request: HttpRequest, found: Puzzle) -> HttpResponse:
    user_id, view, theme = request.user.pk, found.view, _theme(request)
    state = solving.state_of(user_id, found, selectors.attempt_at(user_id, found))
    if is_by_script(request):  # A page that has been open for a while asks whether it is still true.
        return JsonResponse(state)
    context = board_context(view.rules) | {
        "puzzle": found,
        "day": state["day"],
        "theme": theme,
        "theme_name": THEME_NAMES.get(theme),
        "task": {"view": as_message(view) | {"version": 1, "practice": True}, "state": state},
    }
    return render(request, "training/puzzle.html", context)


def _theme(request: HttpRequest) -> str:
    theme = plain(request.GET.get("theme", ""))
    return theme if theme in THEME_NAMES else ""


def _one_card(found: Puzzle) -> str:
    """As a diagram takes a position."""
    table, _space, hand = found.position.rpartition(" ")
    return f"{table} {hand.partition(',')[0]}"
