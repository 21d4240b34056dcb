"""The two things that moderators edit: the word list and the notice."""

from typing import Any

from django.contrib import admin, messages
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from moderation import seen, spelling
from moderation.admin.admin_site import site
from moderation.admin.sections import M, Section, staff
from moderation.forms import NoticeForm, WordForm
from moderation.models import Notice, Word
from moderation.services import undoing


class Editable(Section[M]):
    """Admin's ordinary forms, which here write to our log and not to its own."""

    pages = {"changelist", "add", "change", "delete"}
    change_form_template = delete_confirmation_template = "moderation/admin/edit.html"

    def changeform_view(
        self,
        request: HttpRequest,
        object_id: str | None = None,
        form_url: str = "",
        extra_context: dict[str, Any] | None = None,
    ) -> HttpResponse:
        if request.method == "POST" and request.POST.get("seen") and not self.get_object(request, object_id or ""):
            object_id = None  # It has been removed meanwhile. The form says so, and keeps what was typed.
        return super().changeform_view(request, object_id, form_url, {"title": self.title})

    @transaction.atomic
    def delete_view(
        self, request: HttpRequest, object_id: str, extra_context: dict[str, Any] | None = None
    ) -> HttpResponse:
        row: Any = self.get_object(request, object_id)
        if row and seen.changed(request.POST.get("seen", ""), {"row": undoing.values_of(undoing.stored(row))}):
            messages.error(request, _("Somebody has changed this since you opened it, so it was not removed."))
            return redirect("../change/")
        return super().delete_view(request, object_id, {"title": self.title})

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        before = undoing.values_of(undoing.stored(obj))
        obj.save()
        undoing.record_change(staff(request), obj, before, undoing.values_of(obj))

    def log_addition(self, request: HttpRequest, obj: M, message: Any) -> Any:
        """`save_model` does it, since it knows the old values."""

    log_change = log_addition

    def log_deletions(self, request: HttpRequest, queryset: Any) -> Any:
        for row in queryset:
            undoing.record_change(staff(request), row, undoing.values_of(row), None)

    def response_add(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        messages.success(request, _("Done."))
        return redirect(self.url())

    response_change = response_delete = response_add


@admin.register(Word, site=site)
class Words(Editable[Word]):
    slug, title, place = "words", gettext_lazy("Word filter"), 6
    form = WordForm
    ordering = ["-pk"]

    def get_search_fields(self, request: HttpRequest) -> list[str]:
        return ["key"]

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Word], search_term: str
    ) -> tuple[QuerySet[Word], bool]:
        """A sentence finds the entries that would catch it, which is how to try the list out."""
        if not (key := spelling.key_of(search_term)):
            return queryset, False
        caught = spelling.find(search_term[:200], list(queryset.values_list("key", flat=True)))
        return queryset.filter(key__in=caught) | queryset.filter(key__contains=key), False


@admin.register(Notice, site=site)
class Notices(Editable[Notice]):
    slug, title, place = "notices", gettext_lazy("Site notice"), 7
    form = NoticeForm
    ordering = ["-pk"]

    def save_model(self, request: HttpRequest, obj: Notice, form: NoticeForm, change: bool) -> None:
        if (lasts := form.cleaned_data["lasts"]) != form.KEEP:
            obj.ends_at = timezone.now() + lasts if lasts else None
        super().save_model(request, obj, form, change)
