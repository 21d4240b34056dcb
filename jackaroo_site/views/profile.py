"""A player's page, with their matches. An account's history is its own profile."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.models import User
from games import wording
from games.forms.history import HistoryForm
from games.models import Tally
from games.selectors import results
from training import progress
from training.models import Progress

BEST_PARTNERS, PARTNERS_ON_OFFER = 5, 50


@require_safe
@never_cache
def history(request: HttpRequest) -> HttpResponse:
    user = request.user
    if isinstance(user, User) and not user.is_guest:
        return _show(request, user)
    return render(request, "games/history.html", _matches(request, user) if isinstance(user, User) else {})


@require_safe
@never_cache
def profile(request: HttpRequest, username: str) -> HttpResponse:
    subject = User.objects.named(username).first()
    if subject is None:
        raise Http404
    if subject.username != username:
        query = request.GET.urlencode()
        return redirect(subject.get_absolute_url() + (query and f"?{query}"))
    return _show(request, subject)


def _matches(request: HttpRequest, user: User) -> dict[str, Any]:
    """What `games/history/list.html` needs, to show `user`'s matches to whoever is asking."""
    partners = results.best_partners(user, PARTNERS_ON_OFFER)
    form = HistoryForm(request.GET, [record.other for record in partners])
    page = results.page_of(user, viewer_id=request.user.pk, before=form.cleaned_data.get("before"), **form.filters)
    return {"subject": user, "partners": partners, "form": form, "page": page, "shows_accuracy": user == request.user}


def _show(request: HttpRequest, subject: User) -> HttpResponse:
    context = _matches(request, subject)
    tallies = results.tallies_of(subject)
    viewer, is_shown = request.user, Progress.objects.of(subject.pk).shows_accuracy
    context |= {
        "overall": tallies.get(Tally.ALL, Tally()),
        "duels": tallies.get(Tally.DUELS, Tally()),
        "by_rule_set": [(label, tallies[name]) for name, label in wording.GAME_NAMES.items() if name in tallies],
        "best_partners": [record for record in context["partners"][:BEST_PARTNERS] if record.wins],
        "lately": is_shown and progress.of(subject.pk),
        "shows_accuracy": is_shown or subject == viewer,
        "between": results.pairings_between(viewer, subject) if isinstance(viewer, User) else {},
    }
    return render(request, "site/profile.html", context)
