from datetime import timedelta
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from accounts.models import Sanction
from accounts.refusals import BadMessage, checked
from leaderboard.wording import until
from moderation import seen, spelling
from moderation.models import REPORTABLE, Notice, Reason, Word
from moderation.services import undoing

HOURS = [
    (1, _("An hour")),
    (24, _("A day")),
    (72, _("Three days")),
    (168, _("A week")),
    (720, _("A month")),
    (0, _("No end")),
]


def _length(hours: str) -> timedelta | None:
    return timedelta(hours=int(hours)) or None


def cleaned(form: forms.Form) -> dict[str, Any]:
    """For a form of choices, where only a script or a stale page can go wrong."""
    return checked(form, _("Choose one from the list.")).cleaned_data


class ReportForm(forms.Form):
    player = forms.IntegerField()
    reason = forms.ChoiceField(choices=[(reason.value, reason.label) for reason in (*REPORTABLE, Reason.VOICE)])
    table = forms.CharField(required=False)
    line = forms.IntegerField(required=False)


class SanctionForm(forms.Form):
    kind = forms.ChoiceField(choices=Sanction.Kind.choices)
    lasts = forms.TypedChoiceField(choices=HOURS, coerce=_length, required=False)

    def clean(self) -> dict[str, Any]:
        """No length is assumed: a day and for ever are one slip apart."""
        chosen = self.cleaned_data
        if chosen.get("lasts") == "":
            if chosen.get("kind") not in {None, *Sanction.DEMANDS}:
                raise BadMessage(_("Choose for how long."))
            chosen["lasts"] = None
        return chosen


class ListForm(forms.ModelForm):  # type: ignore[type-arg]
    """Does not overwrite, unseen, what another moderator has saved meanwhile."""

    seen = forms.CharField(widget=forms.HiddenInput, required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["seen"] = seen.stamp({"row": undoing.values_of(self.instance if self.instance.pk else None)})

    def clean(self) -> dict[str, Any]:
        row = undoing.stored(self.instance)
        facts = {"row": undoing.values_of(row)}
        if seen.changed(self.cleaned_data.get("seen", ""), facts):
            self.data = {**{name: self.data[name] for name in self.data}, "seen": seen.stamp(facts)}
            if row is None:
                raise forms.ValidationError(
                    _("Somebody has removed this since you opened it. Save again to put it back.")
                )
            message = _(
                "Somebody has changed this since you opened it, and it now reads “%(text)s”. Save again to replace it."
            )
            raise forms.ValidationError(message % {"text": f"\u2068{row}\u2069"})
        return self.cleaned_data


class WordForm(ListForm):
    class Meta:
        model = Word
        fields = ["text", "treatment", "place"]
        labels = {"text": _("Word or phrase"), "treatment": _("What to do"), "place": _("Where")}
        widgets = {"text": forms.TextInput({"dir": "auto", "autocomplete": "off"})}
        help_texts = {
            "text": _("One spelling is enough. End it with * to catch every word that starts with it."),
            "treatment": _("An innocent word or phrase is an exception to the rest of the list."),
        }

    def clean_text(self) -> str:
        text: str = self.cleaned_data["text"]
        key = spelling.key_of(text)
        if not 2 <= len(key.removesuffix(spelling.ANY_ENDING)) <= Word.LONGEST:
            raise forms.ValidationError(_("Use 2 to 60 letters."))
        if Word.objects.filter(key=key).exclude(pk=self.instance.pk).exists():
            raise forms.ValidationError(_("That is on the list already, in this or another spelling."))
        return text


class NoticeForm(ListForm):
    KEEP = "keep"

    lasts = forms.TypedChoiceField(label=_("Show it for"), choices=HOURS, coerce=_length, initial=24)

    class Meta:
        model = Notice
        fields = ["arabic", "english"]
        labels = {"arabic": _("In Arabic"), "english": _("In English")}
        widgets = {
            "arabic": forms.Textarea({"dir": "rtl", "lang": "ar", "rows": 3}),
            "english": forms.Textarea({"dir": "ltr", "lang": "en", "rows": 3}),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        """Mending a notice's words leaves its end as it is."""
        super().__init__(*args, **kwargs)
        if self.instance.pk:
            now = until(self.instance.ends_at)
            self.fields["lasts"] = forms.TypedChoiceField(
                label=self.fields["lasts"].label,
                choices=[(self.KEEP, _("As it is (%(length)s)") % {"length": now}), *HOURS],
                coerce=lambda hours: hours if hours == self.KEEP else _length(hours),
                initial=self.KEEP,
            )
