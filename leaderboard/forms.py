import re

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from games.forms.new_game import PlainChoiceField
from games.wording import GAME_NAMES, RULE_SET_NAMES
from leaderboard.models import Rating
from leaderboard.selectors.ladders import Key

DUELS_KIND = "duels"  # In an address, beside a rule set's name: the ladder of its duels.
_KEY = re.compile(r"(-?[0-9]{1,6})_([0-9]{1,18})")


class SearchForm(forms.Form):
    rules = forms.ChoiceField(choices=RULE_SET_NAMES)
    players = PlainChoiceField(
        choices={"4": gettext_lazy("Four players"), "2": gettext_lazy("One on one"), "any": gettext_lazy("Either")},
        initial="4",
    )
    friend = forms.IntegerField(required=False, min_value=1, max_value=2**62)


class KeyField(forms.CharField):
    def clean(self, value: object) -> Key | None:
        if not (text := super().clean(value)):
            return None
        if not (parts := _KEY.fullmatch(text)):
            raise forms.ValidationError(_("The ladder has no such page."))
        return Key(*map(int, parts.groups()))


class LadderForm(forms.Form):
    rules = forms.ChoiceField(choices=GAME_NAMES, required=False)
    kind = forms.ChoiceField(choices=[*Rating.Kind.choices, (DUELS_KIND, DUELS_KIND)], required=False)
    among = forms.ChoiceField(choices={name: name for name in ("everyone", "friends", "country")}, required=False)
    season = forms.IntegerField(required=False, min_value=0, max_value=99_984)
    after = KeyField(required=False)
    before = KeyField(required=False)
    unplaced = KeyField(required=False)
    me = forms.BooleanField(required=False)
