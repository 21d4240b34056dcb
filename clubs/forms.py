from collections.abc import Sequence
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from clubs.models import Club, Emblem, Membership
from games import engine, timing
from games.engine.snapshot import dump_rules
from games.forms.new_game import PlainChoiceField
from games.forms.room import ChosenForm, NamedRulesForm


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
