from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from django import forms
from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.text import plain
from clubs.models import Amendment, Club, Emblem, Membership
from games import engine, timing
from games.engine.snapshot import dump_rules
from games.forms.new_game import PlainChoiceField
from games.forms.room import ChosenForm, NamedRulesForm

FURTHEST = timedelta(days=365)


class WhenForm(forms.Form):
    """A time as somebody's phone shows it. Its script gives the `zone`; without that, the site's is taken."""

    starts_at = forms.CharField(
        label=_("Starts at"),
        required=False,
        max_length=40,
        widget=forms.TextInput({"type": "datetime-local"}),
    )
    zone = forms.CharField(required=False, max_length=60, widget=forms.HiddenInput)

    def time_zone(self) -> ZoneInfo:
        named = self.data.get("zone", "")
        return ZoneInfo(named) if named in available_timezones() else settings.JACKAROO_TIME_ZONE

    def clean_starts_at(self) -> datetime | None:
        if not (typed := plain(self.cleaned_data["starts_at"])):
            return None
        try:
            moment = datetime.fromisoformat(typed.upper())
        except ValueError as error:
            raise forms.ValidationError(_("Give a date and a time, such as 2027-02-18 21:30.")) from error
        moment = moment if moment.tzinfo else moment.replace(tzinfo=self.time_zone())
        if not timezone.now() < moment < timezone.now() + FURTHEST:
            raise forms.ValidationError(_("Choose a time in the coming year."))
        return moment


class ClubForm(NamedRulesForm):
    emblem = PlainChoiceField(choices=Emblem.choices, initial=Emblem.STAR.value)
    needs_approval = forms.BooleanField(required=False)
    is_listed = forms.BooleanField(required=False)

    emblems = list(Emblem)

    @classmethod
    def showing(cls, club: Club | None) -> "ClubForm":
        if club is None:
            return cls(initial=cls.values_of(engine.CLASSIC, timing.turn_seconds("normal")))
        own = {name: getattr(club, name) for name in ("name", "emblem", "needs_approval", "is_listed")}
        return cls(initial=cls.values_of(club.rules, club.turn_seconds) | own)

    def club_fields(self) -> dict[str, Any]:
        own = {name: self.cleaned_data[name] for name in ("name", "emblem", "needs_approval", "is_listed")}
        return own | {"rule_fields": dump_rules(self.rule_set()), "turn_seconds": self.clock()}


class RoleForm(ChosenForm):
    seen = forms.IntegerField(required=False)


class AmendmentForm(forms.Form):
    do = forms.ChoiceField(choices=Amendment.Kind.choices)
    seen = forms.IntegerField()


class ResultForm(forms.Form):
    LABELS = {
        "winner": _("Who won"),
        "winners_partner": _("Their partner"),
        "loser": _("Who lost"),
        "losers_partner": _("Their partner"),
    }

    def __init__(self, members: Sequence[Membership], *args: Any) -> None:
        super().__init__(*args)
        people = sorted(((member.user_id, member.user.name) for member in members), key=lambda pair: pair[1].casefold())
        for name, label in self.LABELS.items():
            is_partner = name.endswith("partner")
            choices = [("", _("Nobody: it was a duel") if is_partner else "—"), *people]
            self.fields[name] = forms.TypedChoiceField(
                label=label, choices=choices, coerce=int, required=not is_partner
            )

    def sides(self) -> list[list[int]]:
        ids = [self.cleaned_data[name] for name in self.LABELS]
        return [[pk for pk in side if pk] for side in (ids[:2], ids[2:])]
