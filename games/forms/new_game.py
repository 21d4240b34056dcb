from dataclasses import replace
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse, QueryDict
from django.utils.translation import gettext_lazy as _

from accounts.text import plain
from games import engine, timing, wording


class PlainChoiceField(forms.ChoiceField):
    """Takes any letter case, stray spaces and Arabic-Indic digits. Left empty, it is its initial value."""

    def to_python(self, value: Any) -> str:
        return plain(str(value or "")) or str(self.initial)


class NewGameForm(forms.Form):
    COOKIE = "new_game"

    rules = PlainChoiceField(
        choices=list(wording.RULE_SET_NAMES.items()),
        initial="classic",
        error_messages={"invalid_choice": _("Choose Classic, Complex or Joker.")},
    )
    players = PlainChoiceField(
        choices=[("4", _("Four players")), ("2", _("One on one"))],
        initial="4",
        error_messages={"invalid_choice": _("A game is for 2 players or for 4.")},
    )
    speed = PlainChoiceField(
        choices=[("fast", _("Fast")), ("normal", _("Normal")), ("slow", _("Relaxed"))],
        initial="normal",
        error_messages={"invalid_choice": _("Choose one of the speeds on offer.")},
    )
    rounds = PlainChoiceField(
        choices=[(rounds, rounds) for rounds in "123"],
        initial="1",
        error_messages={"invalid_choice": _("A match is first to 1, 2 or 3 rounds.")},
    )
    level = PlainChoiceField(
        choices=list(wording.LEVEL_NAMES.items()),
        initial="medium",
        error_messages={"invalid_choice": _("Bots are easy, medium or hard.")},
    )
    quick_start = forms.BooleanField(required=False)
    rated = forms.BooleanField(required=False)  # Only a room heeds it.

    @classmethod
    def remembered(cls, request: HttpRequest) -> "NewGameForm":
        """The form as this browser last sent it."""
        last = cls(QueryDict(request.COOKIES.get(cls.COOKIE, "")[:200]))
        last.is_valid()
        return cls(initial=last.cleaned_data)

    @classmethod
    def for_a_duel(cls, request: HttpRequest) -> "NewGameForm":
        """Bound and valid, with the other choices that this browser last made."""
        form = cls({**cls.remembered(request).initial, "players": "2"})
        form.is_valid()
        return form

    def remember(self, response: HttpResponse) -> None:
        choices = QueryDict(mutable=True)
        choices.update({name: str(value) for name, value in self.cleaned_data.items() if name != "rated"})
        response.set_cookie(self.COOKIE, choices.urlencode(), max_age=365 * 86_400, httponly=True, samesite="Lax")

    def rule_set(self) -> engine.RuleSet:
        data = self.cleaned_data
        rules = engine.RULE_SETS[data["rules"]]
        return replace(
            rules, players=int(data["players"]), rounds_to_win=int(data["rounds"]), quick_start=data["quick_start"]
        )

    def turn_seconds(self) -> float:
        return timing.turn_seconds(self.cleaned_data["speed"])

    @property
    def rule_choices(self) -> list[tuple[str, Any, Any]]:
        return [(name, label, wording.RULE_SET_SUMMARIES[name]) for name, label in wording.RULE_SET_NAMES.items()]

    @property
    def speed_choices(self) -> list[tuple[str, Any, int]]:
        choices = self.fields["speed"].choices  # type: ignore[attr-defined]
        return [
            (speed, label, round(timing.turn_seconds(speed)) if speed in timing.SPEEDS else 0)
            for speed, label in choices
        ]
