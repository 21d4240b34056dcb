"""Cases and their reports, appeals, the audit log, and what moderators keep for the site: its notice and word list."""

from datetime import timedelta
from typing import Any, NoReturn

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import get_language, pgettext_lazy
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.models.sanction import Sanction
from games.models import Match
from moderation import spelling


class Reason(models.TextChoices):
    ABUSE = "abuse", pgettext_lazy("report", "Abuse")
    NAME = "name", pgettext_lazy("report", "Offensive name")
    STALLING = "stalling", pgettext_lazy("report", "Stalling or throwing")
    CHEATING = "cheating", pgettext_lazy("report", "Cheating or boosting")
    VOICE = "voice", pgettext_lazy("report", "Abuse by voice")
    TITLE = "title", pgettext_lazy("report", "Offensive name of a club or tournament")
    # The site's own flags
    WORD = "word", pgettext_lazy("report", "Filtered word")
    MEETINGS = "meetings", pgettext_lazy("report", "One-sided meetings")
    SAME_TWO = "same_two", pgettext_lazy("report", "The same two in duel after duel")
    SAME_FOUR = "same_four", pgettext_lazy("report", "The same four again")
    RESIGNATIONS = "resignations", pgettext_lazy("report", "Quick resignations")
    ADDRESS = "address", pgettext_lazy("report", "Opponents on one network")
    SHARING = "sharing", pgettext_lazy("report", "Partners who know each other’s cards")
    PEEKING = "peeking", pgettext_lazy("report", "Knowing an opponent’s cards")
    ASSISTED = "assisted", pgettext_lazy("report", "Copying the bot")


REPORTABLE = (Reason.ABUSE, Reason.NAME, Reason.STALLING, Reason.CHEATING)


class Case(models.Model):
    """Every report on one player, until a moderator closes it. The next report then opens another."""

    CLAIM_LASTS = timedelta(hours=2)

    class Status(models.TextChoices):
        OPEN = "open", pgettext_lazy("case", "Open")
        UPHELD = "upheld", pgettext_lazy("case", "Action taken")
        DISMISSED = "dismissed", pgettext_lazy("case", "Dismissed")

    class Severity(models.IntegerChoices):
        LOW = 1, pgettext_lazy("severity", "Low")
        MEDIUM = 2, pgettext_lazy("severity", "Medium")
        HIGH = 3, pgettext_lazy("severity", "High")

    subject = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="cases")
    subject_name = models.CharField(max_length=150)  # As it was when the case was opened.
    mailbox = models.CharField(max_length=64, blank=True)  # Of a subject who deleted their account while it was open.
    status = models.CharField(max_length=10, choices=Status, default=Status.OPEN)
    opened_at = models.DateTimeField(default=timezone.now)
    closed_at = models.DateTimeField(null=True, blank=True)
    claimed_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+")
    claimed_at = models.DateTimeField(null=True, blank=True)

    # What follows from its reports, so that the queue is one query.
    severity = models.PositiveSmallIntegerField(choices=Severity, default=Severity.LOW)
    weight = models.FloatField(default=0)
    reporters = models.PositiveIntegerField(default=0)
    reasons = models.JSONField(default=list)

    class Meta:
        permissions = [("end_table", "Can end a stuck table"), ("correct_ratings", "Can void a match and refund")]
        indexes = [
            models.Index(fields=["status", "-severity", "-weight", "id"], name="case_queue"),
            models.Index(fields=["status", "-closed_at"], name="case_archive"),
            models.Index(fields=["mailbox"], condition=~Q(mailbox=""), name="case_by_mailbox"),
        ]
        constraints = [
            models.UniqueConstraint(fields=["subject"], condition=Q(status="open"), name="one_open_case_a_player"),
            models.CheckConstraint(condition=Q(status="open") ^ Q(closed_at__isnull=False), name="a_case_closes_once"),
        ]

    def __str__(self) -> str:
        return _("Case %(number)s") % {"number": self.pk}

    def get_absolute_url(self) -> str:
        return reverse("admin:moderation_case_change", args=[self.pk])

    @property
    def is_open(self) -> bool:
        return self.status == self.Status.OPEN

    @property
    def holder(self) -> User | None:
        """A claim lapses, so that a moderator who is called away holds nothing up."""
        is_fresh = self.claimed_at and timezone.now() - self.claimed_at < self.CLAIM_LASTS
        return self.claimed_by if self.is_open and is_fresh else None

    @property
    def name(self) -> str:
        return self.subject.name if self.subject else self.subject_name

    @property
    def reason_labels(self) -> list[str]:
        return [str(Reason(reason).label) for reason in self.reasons]

    def matches(self) -> models.QuerySet[Match]:
        """The subject's ranked matches or, if the account is deleted, those that were reported."""
        theirs = Q(players__user=self.subject_id) if self.subject_id else Q(pk__in=self.reports.values("match"))
        return Match.objects.with_policy("rated").filter(theirs)


class Report(models.Model):
    """One player's complaint, or one of the site's own flags."""

    case = models.ForeignKey(Case, models.CASCADE, related_name="reports")
    reporter = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="reports_made")
    reason = models.CharField(max_length=20, choices=Reason)
    match = models.ForeignKey(Match, models.SET_NULL, null=True, related_name="+")
    version = models.PositiveIntegerField(null=True)  # The moment of the match.
    evidence = models.JSONField()  # A copy, which no rename or deletion changes: see `selectors.evidence`.
    made_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.get_reason_display()

    @property
    def is_flag(self) -> bool:
        return self.reason not in {*REPORTABLE, Reason.VOICE, Reason.TITLE}


class Note(models.Model):
    LONGEST = 1000

    case = models.ForeignKey(Case, models.CASCADE, related_name="notes")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    text = models.CharField(max_length=LONGEST)
    written_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.text


class Appeal(models.Model):
    LONGEST = 1000

    class Status(models.TextChoices):
        WAITING = "waiting", pgettext_lazy("appeal", "Waiting")
        GRANTED = "granted", pgettext_lazy("appeal", "Granted")
        REFUSED = "refused", pgettext_lazy("appeal", "Turned down")

    sanction = models.OneToOneField(Sanction, models.CASCADE, related_name="appeal")
    text = models.CharField(max_length=LONGEST)
    made_at = models.DateTimeField(default=timezone.now)
    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING)
    answer = models.CharField(max_length=Sanction.LONGEST_REASON, blank=True)

    class Meta:
        indexes = [models.Index(fields=["status", "id"], name="appeal_queue")]
        constraints = [models.CheckConstraint(condition=Q(status="waiting") ^ ~Q(answer=""), name="an_appeal_answered")]

    def __str__(self) -> str:
        return _("Appeal %(number)s") % {"number": self.pk}

    def get_absolute_url(self) -> str:
        return reverse("admin:moderation_appeal_change", args=[self.pk])

    @property
    def is_waiting(self) -> bool:
        return self.status == self.Status.WAITING


class Verb(models.TextChoices):
    CLAIM = "claim", pgettext_lazy("log", "Claimed a case")
    RELEASE = "release", pgettext_lazy("log", "Released a case")
    OPEN = "open", pgettext_lazy("log", "Opened a case")
    REOPEN = "reopen", pgettext_lazy("log", "Reopened a case")
    NOTE = "note", pgettext_lazy("log", "Added a note")
    UPHOLD = "uphold", pgettext_lazy("log", "Closed a case with action")
    DISMISS = "dismiss", pgettext_lazy("log", "Dismissed a case")
    IMPOSE = "impose", pgettext_lazy("log", "Imposed a sanction")
    LIFT = "lift", pgettext_lazy("log", "Lifted a sanction")
    GRANT = "grant", pgettext_lazy("log", "Granted an appeal")
    REFUSE = "refuse", pgettext_lazy("log", "Turned down an appeal")
    REOPEN_APPEAL = "reopen_appeal", pgettext_lazy("log", "Reopened an appeal")
    VOID = "void", pgettext_lazy("log", "Voided a match")
    REFUND = "refund", pgettext_lazy("log", "Refunded victims")
    RESTORE = "restore", pgettext_lazy("log", "Undid a void or a refund")
    END_TABLE = "end_table", pgettext_lazy("log", "Ended a table")
    REMOVE_TITLE = "remove_title", pgettext_lazy("log", "Removed a club’s or tournament’s name")
    SAVE_WORD = "save_word", pgettext_lazy("log", "Saved a word")
    REMOVE_WORD = "remove_word", pgettext_lazy("log", "Removed a word")
    SAVE_NOTICE = "save_notice", pgettext_lazy("log", "Posted a notice")
    REMOVE_NOTICE = "remove_notice", pgettext_lazy("log", "Removed a notice")
    APPOINT = "appoint", pgettext_lazy("log", "Changed a role")
    EXPORT = "export", pgettext_lazy("log", "Exported the log")


class StaffAction(models.Model):
    """One action by staff. It is written once, and only age removes it."""

    at = models.DateTimeField(default=timezone.now, db_index=True)
    verb = models.CharField(max_length=20, choices=Verb)
    actor = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    actor_name = models.CharField(max_length=150, blank=True)  # Empty for a command from the shell.
    subject = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    subject_name = models.CharField(max_length=150, blank=True)
    case_number = models.PositiveBigIntegerField(null=True, db_index=True)  # It outlives the case.
    sanction_kind = models.CharField(max_length=10, choices=Sanction.Kind, blank=True)
    until = models.DateTimeField(null=True, blank=True)  # When that sanction was to end.
    detail = models.TextField(blank=True)
    sanction = models.ForeignKey(Sanction, models.SET_NULL, null=True, blank=True, related_name="+")
    undoes = models.OneToOneField("self", models.SET_NULL, null=True, blank=True, related_name="undone_by")
    # Any of `before` and `after`, the values that changed; the ids of the `matches`, of the `ledger` lines that were
    # written, and of the `row` of a list.
    trail = models.JSONField(default=dict, blank=True)
    names = models.TextField(blank=True, editable=False)  # As they were then, folded for searching.

    class Meta:
        db_table = "moderation_entry"
        default_permissions = ["view"]

    def __str__(self) -> str:
        return self.get_verb_display()

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise TypeError("The log cannot be edited")
        super().save(*args, **kwargs)

    @property
    def is_undone(self) -> bool:
        return hasattr(self, "undone_by")

    @property
    def can_be_undone(self) -> bool:
        """From the log. Sanctions, cases, appeals and roles are reversed on their own pages."""
        is_correction = self.verb in {Verb.VOID, Verb.REFUND} and bool(self.trail.get("ledger"))
        return (is_correction or "row" in self.trail) and not self.is_undone

    def delete(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise TypeError("The log cannot be edited")


class Party(models.Model):
    """A player whom an action touched though it was not about them: a victim, or someone else at the table."""

    entry = models.ForeignKey(StaffAction, models.CASCADE, related_name="parties")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    change = models.IntegerField(null=True)  # To their ratings, in all.

    class Meta:
        verbose_name_plural = "parties"
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Party {self.pk}"


class PendingEnforcement(models.Model):
    """News of a sanction that has yet to reach sockets. A shell has no way to an embedded site's but this row."""

    class Event(models.TextChoices):
        IMPOSED = "imposed"
        RECHECK = "recheck"
        LIFTED = "lifted"

    sanction = models.ForeignKey(Sanction, models.CASCADE, related_name="+")
    event = models.CharField(max_length=10, choices=Event)
    due_at = models.DateTimeField(default=timezone.now)

    class Meta:
        db_table = "moderation_dispatch"

    def __str__(self) -> str:
        return f"Sanction {self.sanction_id} {self.event}"


class QueueAddress(models.Model):
    """The keyed hash of the network address from which a player queued for a ranked match."""

    match = models.ForeignKey(Match, models.CASCADE, related_name="+", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    address = models.CharField(max_length=64)
    at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        db_table = "moderation_sighting"
        verbose_name_plural = "queue addresses"
        constraints = [models.UniqueConstraint(fields=["match", "user"], name="one_sighting_a_seat")]

    def __str__(self) -> str:
        return f"Address of {self.user_id} in match {self.match_id}"


class ExaminationQuerySet(models.QuerySet["Examination"]):
    def pending(self) -> "ExaminationQuerySet":
        return self.filter(status=Examination.Status.PENDING)

    def ask(self, match_ids: list[int], *, urgent: bool = False) -> None:
        """A match is examined once. Asking urgently also tries again one that failed."""
        self.bulk_create([Examination(match_id=match) for match in match_ids], ignore_conflicts=True)
        if urgent:
            undone = self.filter(match__in=match_ids).exclude(status=Examination.Status.DONE)
            undone.update(status=Examination.Status.PENDING, is_urgent=True, attempts=0)


class Examination(models.Model):
    """The fair-play checks of one match. The table is their queue, and holds the work so far."""

    KEPT = timedelta(days=180)  # From the end of the match.

    class Status(models.TextChoices):
        PENDING = "pending"
        DONE = "done"
        FAILED = "failed"

    match = models.OneToOneField(Match, models.CASCADE, primary_key=True, related_name="+")
    status = models.CharField(max_length=10, choices=Status, default=Status.PENDING)
    is_urgent = models.BooleanField(default=False)  # One of its players has been reported for cheating.
    asked_at = models.DateTimeField(default=timezone.now)
    deals_done = models.PositiveIntegerField(default=0)
    attempts = models.PositiveSmallIntegerField(default=0)  # At the next deal.
    scores = models.JSONField(default=list)  # Until it is done, when they become findings.

    objects = ExaminationQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["-is_urgent", "asked_at"], condition=Q(status="pending"), name="to_examine")]

    def __str__(self) -> str:
        return f"Examination {self.pk}"


class Finding(models.Model):
    """How one player's choices in one match fit one sign of cheating. The fields are those of a `fairplay.Score`."""

    match = models.ForeignKey(Match, models.CASCADE, related_name="+")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="findings")
    other = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+")  # Whose cards.
    sign = models.CharField(max_length=10)
    choices = models.PositiveIntegerField()
    fitting = models.PositiveIntegerField()
    gain = models.FloatField()
    moments = models.JSONField()
    is_filed = models.BooleanField(default=False)  # It is part of a flag, and so counts towards no other.

    def __str__(self) -> str:
        return f"Finding {self.pk}"


class NoticeQuerySet(models.QuerySet["Notice"]):
    def current(self) -> "NoticeQuerySet":
        return self.filter(Q(ends_at=None) | Q(ends_at__gt=timezone.now()))


class Notice(models.Model):
    """A line at the top of every page."""

    arabic = models.CharField(max_length=300)
    english = models.CharField(max_length=300)
    ends_at = models.DateTimeField(null=True, blank=True)

    objects = NoticeQuerySet.as_manager()

    def __str__(self) -> str:
        return self.arabic if get_language() == "ar" else self.english

    @property
    def is_showing(self) -> bool:
        return self.ends_at is None or self.ends_at > timezone.now()


class Word(models.Model):
    LONGEST = 60

    class Treatment(models.TextChoices):
        STOP = "stop", pgettext_lazy("word", "Stop it")
        WATCH = "watch", pgettext_lazy("word", "Only flag it")
        ALLOW = "allow", pgettext_lazy("word", "Innocent")

    class Place(models.TextChoices):
        BOTH = "both", pgettext_lazy("word", "Names and chat")
        NAMES = "names", pgettext_lazy("word", "Names")
        CHAT = "chat", pgettext_lazy("word", "Chat")

    text = models.CharField(max_length=LONGEST)
    key = models.CharField(max_length=200, unique=True, editable=False)
    treatment = models.CharField(max_length=5, choices=Treatment, default=Treatment.STOP)
    place = models.CharField(max_length=5, choices=Place, default=Place.BOTH)
    is_shipped = models.BooleanField(default=False, editable=False)

    def __str__(self) -> str:
        return self.text

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.key = spelling.key_of(self.text)
        super().save(*args, **kwargs)
