"""The rules of conduct, and where a player stands with them."""

from allauth.account.adapter import get_adapter
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import ValidationError
from django.db import IntegrityError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from accounts.access import UserRequest, post_action
from accounts.addresses import is_our_page
from accounts.models import User
from accounts.refusals import BadMessage, Refusal
from accounts.services import sanctions
from accounts.services.notifications import withdraw
from moderation import news
from moderation.selectors.permissions import left_to_the_host
from moderation.services import appeals, flags

REPORTS_SHOWN = 20


@require_safe
def conduct(request: HttpRequest) -> HttpResponse:
    contact = settings.JACKAROO_CONTACT
    link = contact if contact.startswith("https://") else f"mailto:{contact}"
    return render(request, "moderation/conduct.html", {"contact": contact, "contact_link": link})


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def standing(request: HttpRequest) -> HttpResponse:
    """For guests too."""
    if not isinstance(user := request.user, User):
        return redirect_to_login(request.path)
    refusal = None
    if request.method == "POST":
        try:
            return _act(request, user)
        except Refusal as error:
            refusal = error
    found = user.sanctions.select_related("appeal").order_by("-pk")
    context = {
        "sanctions": sorted(found, key=lambda sanction: not sanction.is_in_force),
        "reports": user.reports_made.select_related("case__subject").order_by("-pk")[:REPORTS_SHOWN],
        "with_the_host": set(left_to_the_host().values_list("pk", flat=True)),
        "refusal": refusal,
        "typed": request.POST,
    }
    return render(request, "moderation/standing.html", context, status=refusal.status if refusal else 200)


@post_action
def acknowledge(request: UserRequest, sanction_id: int) -> None:
    """From the warning's notification."""
    _acknowledge(request.user, sanction_id)


def _acknowledge(user: User, sanction_id: int) -> None:
    sanctions.acknowledge(user, sanction_id)
    withdraw(news.IMPOSED, str(sanction_id), user_id=user.pk)


def _act(request: HttpRequest, user: User) -> HttpResponse:
    number = request.POST.get("sanction", "")
    sanction_id = int(number) if number.isdecimal() and len(number) < 18 else 0
    match request.POST.get("do"):
        case "appeal":
            appeals.appeal(user, sanction_id, request.POST.get("text", ""))
            messages.success(request, _("Your appeal is sent. The answer will appear on this page."))
            return redirect(request.get_full_path())
        case "acknowledge":
            _acknowledge(user, sanction_id)
        case "rename" if not user.is_guest:
            _rename(user, request.POST.get("name", ""))
        case _:
            raise BadMessage
    back = request.GET.get("next", "")
    return redirect(back if is_our_page(back) else "home")


def _rename(user: User, name: str) -> None:
    try:
        if sanctions.choose_name(user, get_adapter().clean_username(name)):
            flags.flag_name(user)
    except ValidationError as error:
        raise BadMessage(error.messages[0]) from error
    except IntegrityError as error:  # Somebody took it in the same instant.
        user.refresh_from_db()
        raise BadMessage(get_adapter().error_messages["username_taken"]) from error
