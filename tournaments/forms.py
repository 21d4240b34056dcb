from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from clubs.forms import WhenForm
from games.engine.snapshot import dump_rules
from games.forms.new_game import PlainChoiceField
from games.forms.room import CLOCK_OFF, NamedRulesForm
from tournaments.models import Format, Tournament


class StartForm(WhenForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["starts_at"].help_text = _("Leave it empty to start it yourself.")


def _numbers(*numbers: int) -> list[tuple[str, Any]]:
    return [(str(number), number) for number in numbers]


class TournamentForm(NamedRulesForm, StartForm):
    format = PlainChoiceField(
        label=_("Format"),
        choices=Format.choices,
        initial=Format.KNOCKOUT.value,
        error_messages={"invalid_choice": _("Choose a knock-out, a league or a Swiss.")},
    )
    partners = PlainChoiceField(
        label=_("Partners"), choices=[("lot", _("Drawn by lot")), ("chosen", _("Players choose"))], initial="lot"
    )
    third_place = forms.BooleanField(required=False)
    final_rounds = PlainChoiceField(
        label=_("Rounds to win the final"), choices=[("0", _("As the others")), *_numbers(2, 3)], initial="0"
    )
    swiss_rounds = PlainChoiceField(
        label=_("Matches for each entry"), choices=[("0", _("Automatic")), *_numbers(3, 4, 5, 7)], initial="0"
    )
    days_a_round = PlainChoiceField(
        label=_("Time for each round"),
        choices=[("0", _("One evening")), ("1", _("A day")), ("3", _("Three days")), ("7", _("A week"))],
        initial="0",
    )
    grace_minutes = PlainChoiceField(
        label=_("Minutes to come to the table"), choices=_numbers(1, 2, 5, 10, 15), initial="5"
    )
    venue = PlainChoiceField(label=_("Where it is played"), choices=Tournament.Venue.choices, initial="site")
    repeats = forms.BooleanField(required=False)
    no_voice = forms.BooleanField(required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        speed: Any = self.fields["speed"]
        speed.choices = [choice for choice in speed.choices if choice[0] != CLOCK_OFF]  # Everybody would wait for it.

    def tournament_fields(self) -> dict[str, Any]:
        asked = self.cleaned_data
        return {
            **{name: asked[name] for name in ("name", "format", "starts_at", "venue", "repeats")},
            **{name: int(asked[name]) for name in ("final_rounds", "days_a_round", "grace_minutes")},
            "pace": Tournament.Pace.WEEKS if int(asked["days_a_round"]) else Tournament.Pace.EVENING,
            "rated": asked["rated"] and asked["venue"] == Tournament.Venue.SITE,
            "rule_fields": dump_rules(self.rule_set()),
            "turn_seconds": self.turn_seconds(),
            "third_place": asked["third_place"] and asked["format"] == Format.KNOCKOUT,
            "swiss_rounds": int(asked["swiss_rounds"]) * (asked["format"] == Format.SWISS),
            "chosen_partners": asked["partners"] == "chosen",
            "allow_voice": not asked["no_voice"],
        }


class DecisionForm(forms.Form):
    """One button of a match's page, such as "walkover 1"."""

    do = forms.RegexField(
        r"^((walkover|wooden|corrected) [01]|neither|again|upheld|dispute|more_time|to_wood|to_site)\Z"
    )
    seen = forms.CharField(required=False, max_length=2000)
