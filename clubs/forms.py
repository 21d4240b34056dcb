from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from django import forms
from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.text import one_line, plain
from clubs.models import MOST_TABLES, Amendment, Club, Emblem, Membership, Night
from games import engine, timing
from games.engine.snapshot import dump_rules
from games.forms.new_game import PlainChoiceField
from games.forms.room import ChosenForm, NamedRulesForm

FURTHEST = timedelta(days=365)
OWN_FIELDS = ("name", "emblem", "needs_approval", "is_listed", "notice")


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

    notice = forms.CharField(
        label=_("Pinned notice"),
        help_text=_("Members see it at the top of the club’s page."),
        required=False,
        max_length=200,
        widget=forms.TextInput({"dir": "auto", "autocomplete": "off"}),
    )

    emblems = list(Emblem)

    @classmethod
    def showing(cls, club: Club | None) -> "ClubForm":
        if club is None:
            return cls(initial=cls.values_of(engine.CLASSIC, timing.turn_seconds("normal")))
        own = {name: getattr(club, name) for name in OWN_FIELDS}
        return cls(initial=cls.values_of(club.rules, club.turn_seconds) | own)

    def clean_notice(self) -> str:
        return one_line(self.cleaned_data["notice"])

    def club_fields(self) -> dict[str, Any]:
        own = {name: self.cleaned_data[name] for name in OWN_FIELDS}
        return own | {"rule_fields": dump_rules(self.rule_set()), "turn_seconds": self.clock()}


class NightForm(WhenForm):
    weekly = forms.BooleanField(required=False)
    turns = PlainChoiceField(
        label=_("After each game"),
        choices=[("stay", _("Winners stay on")), ("rotate", _("Everybody rotates"))],
        initial="stay",
    )
    boards = PlainChoiceField(label=_("Wooden boards"), choices=[(str(n), n) for n in range(5)], initial="0")
    most_tables = PlainChoiceField(
        label=_("Tables on the site"),
        choices=[*((str(n), n) for n in range(4)), (str(MOST_TABLES), _("As needed"))],
        initial=str(MOST_TABLES),
    )

    @classmethod
    def showing(cls, night: Night | None) -> "NightForm":
        if night is None:
            return cls(initial={"weekly": True})
        initial = {"boards": str(night.boards), "most_tables": str(night.most_tables), "weekly": night.weekly}
        return cls(initial=initial | {"turns": "stay" if night.winners_stay else "rotate"})

    def clean(self) -> None:
        if self.cleaned_data.get("boards") == self.cleaned_data.get("most_tables") == "0":
            raise forms.ValidationError(_("A night needs a wooden board or a table on the site."))

    def night_fields(self) -> dict[str, Any]:
        asked = self.cleaned_data
        return {
            **{name: asked[name] for name in ("starts_at", "weekly")},
            **{name: int(asked[name]) for name in ("boards", "most_tables")},
            "winners_stay": asked["turns"] == "stay",
            "zone": str(self.time_zone()),
        }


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
