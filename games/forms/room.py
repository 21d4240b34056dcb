from dataclasses import replace
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from accounts.services import naming
from accounts.text import one_line
from games import codes, engine, timing
from games.forms.new_game import NewGameForm
from games.house_rules import HOUSE_RULES
from games.models import Match

CLOCK_OFF = "off"


class OptionsForm(NewGameForm):
    """Everything that a host can set. The switches count only for the rule set that they were drawn for."""

    switches_for = forms.CharField(required=False, max_length=20)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        speed = self.fields["speed"]
        speed.choices = [*speed.choices, (CLOCK_OFF, _("No clock"))]  # type: ignore[attr-defined]
        self.fields |= {field: forms.BooleanField(required=False) for field in HOUSE_RULES}

    @classmethod
    def of(cls, match: Match) -> "OptionsForm":
        return cls(
            initial=cls.values_of(match.rules, match.turn_seconds) | {"level": match.bot_level, "rated": match.rated}
        )

    @staticmethod
    def values_of(rules: engine.RuleSet, turn_seconds: float | None) -> dict[str, Any]:
        speed = next((name for name in timing.SPEEDS if timing.turn_seconds(name) == turn_seconds), "normal")
        initial = {
            "rules": rules.name,
            "players": str(rules.players),
            "speed": speed if turn_seconds else CLOCK_OFF,
            "rounds": str(rules.rounds_to_win),
            "quick_start": rules.quick_start,
        }
        return initial | {field: getattr(rules, field) for field in HOUSE_RULES}

    def keeps_switches(self) -> bool:
        return bool(self.cleaned_data["switches_for"] == self.cleaned_data["rules"])

    def rule_set(self) -> engine.RuleSet:
        switches = {field: self.cleaned_data[field] for field in HOUSE_RULES} if self.keeps_switches() else {}
        return replace(super().rule_set(), **switches)

    def clock(self) -> float | None:
        return None if self.cleaned_data["speed"] == CLOCK_OFF else self.turn_seconds()

    @property
    def switches(self) -> list[tuple[forms.BoundField, Any]]:
        return [(self[field], rule) for field, rule in HOUSE_RULES.items()]


class NamedRulesForm(OptionsForm):
    """What a club and a tournament both have: a name, and rules, which games/rules_fields.html shows."""

    name = forms.CharField(
        label=_("Name"),
        max_length=200,
        widget=forms.TextInput({"dir": "auto", "autocomplete": "off"}),
        error_messages={"required": _("Give it a name.")},
    )

    def clean_name(self) -> str:
        return naming.title(self.cleaned_data["name"])

    @property
    def switch_sets(self) -> list[OptionsForm]:
        """One for each rule set, of which the page shows the chosen one's."""
        held = {name: self[name].value() for name in ("rules", *HOUSE_RULES)}
        is_own = not self.is_bound or self.data.get("switches_for") == held["rules"]
        return [
            OptionsForm(initial=held if name == held["rules"] and is_own else self.values_of(rules, None))
            for name, rules in engine.RULE_SETS.items()
        ]


class SeatForm(forms.Form):
    seat = forms.IntegerField(min_value=0, max_value=3)
    rated = forms.NullBooleanField()  # As the page showed the table.


class OpenToForm(forms.Form):
    open_to = forms.ChoiceField(choices=Match.OpenTo)


class ChosenForm(forms.Form):
    """One row that a button names: a player, a user or a saved set."""

    id = forms.IntegerField(min_value=1, max_value=2**63 - 1)


class SaveRulesForm(forms.Form):
    name = forms.CharField(label=_("Save these rules as"), max_length=30)

    def clean_name(self) -> str:
        if not (name := one_line(self.cleaned_data["name"])):
            raise forms.ValidationError(_("Give the set a name."))
        return name


class CodeForm(forms.Form):
    code = forms.CharField(
        label=_("Table code or link"),
        max_length=2000,
        widget=forms.TextInput({"autocomplete": "off", "autocapitalize": "off", "inputmode": "numeric", "dir": "ltr"}),
        error_messages={"required": _("Type the table’s code, or paste its link.")},
    )

    def clean_code(self) -> str:
        if not (code := codes.read(self.cleaned_data["code"])):
            raise forms.ValidationError(_("A table’s code is eight digits. You can paste its link too."))
        return code
