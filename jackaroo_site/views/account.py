"""A player's own account: its settings, its data and its end. And any reader's language, theme and sound."""

from typing import Any

from allauth.account.adapter import get_adapter
from allauth.account.models import EmailAddress
from allauth.core import ratelimit
from allauth.mfa.utils import is_mfa_enabled
from allauth.usersessions.adapter import get_adapter as get_devices_adapter
from allauth.usersessions.models import UserSession
from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import logout
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from accounts import avatars, countries, names
from accounts.access import UserRequest, registered_required
from accounts.addresses import next_page
from accounts.models import User
from accounts.refusals import BadMessage, TooFast
from accounts.selectors.export import all_data
from accounts.services import deletion, guests

_NOT_ON_OFFER = {"invalid_choice": _("Choose one from the list."), "required": _("Choose one from the list.")}
# Each choice's cookie, and what it may hold.
_CHOICES = {
    "language": (settings.LANGUAGE_COOKIE_NAME, set(dict(settings.LANGUAGES))),
    "theme": ("theme", {"light", "dark", "auto"}),
    "sound": ("sound", {"on", "off"}),
}

require_form = require_http_methods(["GET", "HEAD", "POST"])


def _country_choices() -> list[tuple[Any, Any]]:
    known = countries.names()
    gulf = [(code, known[code]) for code in countries.GULF]
    rest = [(code, name) for code, name in known.items() if code not in countries.GULF]
    return [("", _("Not shown")), (_("The Gulf"), gulf), (_("Everywhere else"), rest)]


class SettingsForm(forms.Form):
    avatar = forms.ChoiceField(label=_("Picture"), choices=avatars.choices, error_messages=_NOT_ON_OFFER)
    country = forms.ChoiceField(
        label=_("Country"), choices=_country_choices, required=False, error_messages=_NOT_ON_OFFER
    )
    language = forms.ChoiceField(label=_("Language"), choices=settings.LANGUAGES, error_messages=_NOT_ON_OFFER)
    theme = forms.ChoiceField(
        label=_("Appearance"),
        choices=[("light", _("Light")), ("dark", _("Dark")), ("auto", _("Automatic"))],
        error_messages=_NOT_ON_OFFER,
    )
    sound = forms.BooleanField(label=_("Sound at the table"), required=False)

    @property
    def pictures(self) -> list[tuple[str, object, str]]:
        return [(key, name, avatars.url(key)) for key, name in avatars.choices()]

    def cookies(self) -> dict[str, str]:
        chosen = self.cleaned_data
        sound = "on" if chosen["sound"] else "off"
        return {settings.LANGUAGE_COOKIE_NAME: chosen["language"], "theme": chosen["theme"], "sound": sound}


class DeletionForm(forms.Form):
    """Asks for the password or, of someone who has none, their name."""

    def __init__(self, user: User, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.user = user
        if user.has_usable_password():
            widget = forms.PasswordInput({"autocomplete": "current-password"})
            self.fields["password"] = forms.CharField(strip=False, widget=widget)
        else:
            self.fields["name"] = forms.CharField(label=_("Type your name to confirm"), help_text=user.name)

    def clean_password(self) -> None:
        if not get_adapter().reauthenticate(self.user, self.cleaned_data["password"]):
            raise get_adapter().validation_error("incorrect_password")

    def clean_name(self) -> None:
        if names.fold(self.cleaned_data["name"]) != names.fold(self.user.name):
            raise forms.ValidationError(_("That is not your name here."))


@require_form
@never_cache
@registered_required
def edit_settings(request: UserRequest) -> HttpResponse:
    user = request.user
    current = {
        "avatar": user.avatar,
        "country": user.country,
        "language": translation.get_language(),
        "theme": request.COOKIES.get("theme", "auto"),
        "sound": request.COOKIES.get("sound") != "off",
    }
    form = SettingsForm(request.POST if request.method == "POST" else None, initial=current)
    if not form.is_valid():
        context = {
            "form": form,
            "address": EmailAddress.objects.filter(user=user).order_by("-verified").first(),
            "two_factor": is_mfa_enabled(user),
            "has_providers": bool(settings.SOCIALACCOUNT_PROVIDERS),
        }
        return render(request, "accounts/settings.html", context)
    user.avatar, user.country = form.cleaned_data["avatar"], form.cleaned_data["country"]
    user.save(update_fields=["avatar", "country"])
    with translation.override(form.cleaned_data["language"]):
        messages.success(request, str(_("Your settings are saved.")))
    response = redirect("settings")
    for name, value in form.cookies().items():
        response.set_cookie(name, value, max_age=settings.LANGUAGE_COOKIE_AGE, samesite="Lax")
    return response


@require_POST
@registered_required
def sign_out_device(request: UserRequest, device: int) -> HttpResponse:
    others = UserSession.objects.filter(user=request.user).exclude(session_key=request.session.session_key)
    if found := list(others.filter(pk=device)):
        get_devices_adapter().end_sessions(found)
        messages.success(request, _("That device is signed out."))
    return redirect("usersessions_list")


@require_POST
@never_cache
def download_data(request: HttpRequest) -> HttpResponse:
    """For guests too."""
    if not isinstance(request.user, User):
        return redirect_to_login(reverse("settings"))
    if not ratelimit.consume(request, action="export"):
        raise TooFast(_("You can download your data five times an hour. Try again later."))
    headers = {"Content-Disposition": 'attachment; filename="jackaroo-data.json"'}
    return JsonResponse(all_data(request.user), json_dumps_params={"ensure_ascii": False, "indent": 1}, headers=headers)


@require_form
@never_cache
def delete_account(request: HttpRequest) -> HttpResponse:
    """For guests too."""
    if not isinstance(user := request.user, User):
        return redirect_to_login(request.path)
    form = DeletionForm(user, request.POST if request.method == "POST" else None)
    if not form.is_valid():
        return render(request, "accounts/delete.html", {"form": form})
    deletion.delete_account(user)
    logout(request)
    messages.success(request, _("Your account is deleted. You are welcome back any time."))
    return redirect("home")


@require_safe
def privacy(request: HttpRequest) -> HttpResponse:
    context = {"guest_days": guests.KEPT_FOR.days, "has_providers": bool(settings.SOCIALACCOUNT_PROVIDERS)}
    return render(request, "accounts/privacy.html", context)


@require_POST
def choose(request: HttpRequest, field: str) -> HttpResponse:
    (cookie, choices), choice = _CHOICES[field], request.POST.get(field, "")
    if choice not in choices:
        raise BadMessage
    response = redirect(next_page(request) or "home")
    response.set_cookie(cookie, choice, max_age=settings.LANGUAGE_COOKIE_AGE, samesite="Lax")
    return response
