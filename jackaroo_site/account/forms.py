from typing import Any

from allauth.account.adapter import get_adapter
from django import forms
from django.conf import settings
from django.utils.translation import gettext_lazy as _

from accounts import avatars, countries, names
from accounts.models import User

_NOT_ON_OFFER = {"invalid_choice": _("Choose one from the list."), "required": _("Choose one from the list.")}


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
