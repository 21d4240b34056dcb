from datetime import timedelta
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from accounts.models.sanction import Sanction
from accounts.refusals import BadMessage
from jackaroo_site.moderation import spelling
from jackaroo_site.moderation.models import Notice, Word
from jackaroo_site.moderation.models.case import REPORTABLE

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
    if not form.is_valid():
        raise BadMessage(_("Choose one from the list."))
    return form.cleaned_data


class ReportForm(forms.Form):
    player = forms.IntegerField()
    reason = forms.ChoiceField(choices=[(reason.value, reason.label) for reason in REPORTABLE])
    table = forms.CharField(required=False)
    line = forms.IntegerField(required=False)


class SanctionForm(forms.Form):
    kind = forms.ChoiceField(choices=Sanction.Kind.choices)
    lasts = forms.TypedChoiceField(choices=HOURS, coerce=_length)


class WordForm(forms.ModelForm):  # type: ignore[type-arg]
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


class NoticeForm(forms.ModelForm):  # type: ignore[type-arg]
    lasts = forms.TypedChoiceField(label=_("Show it for"), choices=HOURS, coerce=_length, initial=24)

    class Meta:
        model = Notice
        fields = ["arabic", "english"]
        labels = {"arabic": _("In Arabic"), "english": _("In English")}
        widgets = {
            "arabic": forms.Textarea({"dir": "rtl", "lang": "ar", "rows": 3}),
            "english": forms.Textarea({"dir": "ltr", "lang": "en", "rows": 3}),
        }
