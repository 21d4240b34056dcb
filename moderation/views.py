"""What players see of moderation: the rules of conduct, where they stand with them, and reporting."""

from allauth.account.adapter import get_adapter
from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import ValidationError
from django.db import IntegrityError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from accounts import refusals
from accounts.access import UserRequest, player_of, post_action
from accounts.addresses import address_hash, contact_of_the_host, is_our_page, next_page
from accounts.models import User
from accounts.refusals import BadMessage, NotAllowed, Refusal
from accounts.services import sanctions
from accounts.services.friends import NoSuchPlayer
from accounts.services.notifications import withdraw
from games import codes
from games.selectors import tables
from moderation import news
from moderation.forms import ReportForm, cleaned
from moderation.models import Reason
from moderation.selectors.permissions import left_to_the_host
from moderation.services import appeals, filing, flags, titles

REPORTS_SHOWN = 20
THANKS = gettext_lazy("Thank you. A moderator will look at it, and the player is not told who reported them.")


@require_safe
def conduct(request: HttpRequest) -> HttpResponse:
    return render(request, "moderation/conduct.html", contact_of_the_host())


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


@require_POST
def report(request: HttpRequest) -> HttpResponse:
    """A script is answered with the words to show, and a plain form goes back to the profile."""
    subject = _file(request)
    thanks = str(THANKS)
    if subject.is_staff and left_to_the_host().filter(subject=subject).exists():
        thanks = _("Thank you. No moderator can judge this player, so your report goes to whoever runs the site.")
    if request.POST["reason"] == Reason.VOICE:
        thanks += " " + _("Voice is never recorded, so they will have only your word and the table’s chat.")
    if refusals.is_by_script(request):
        return JsonResponse({"message": thanks})
    messages.success(request, thanks)
    return redirect(subject.get_absolute_url() or "home")


@require_POST
def report_title(request: HttpRequest) -> HttpResponse:
    of, key = request.POST.get("of", ""), codes.in_address(request.POST.get("key", ""))
    titles.report(player_of(request), of, key, address=address_hash(request))
    messages.success(request, THANKS)
    return redirect(next_page(request) or "home")


def _file(request: HttpRequest) -> User:
    if not isinstance(request.user, User):
        raise NotAllowed(_("Play a game or sign in to report someone."))
    asked = cleaned(ReportForm(request.POST))
    subject = User.objects.filter(pk=asked["player"]).first()
    match = tables.find(asked["table"]) if asked["table"] else None
    if subject is None:
        raise NoSuchPlayer
    if asked["table"] and match is None:
        raise NotAllowed
    address = address_hash(request)
    filing.report(request.user, subject, asked["reason"], match=match, line_id=asked["line"], address=address)
    return subject
