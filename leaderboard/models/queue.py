from datetime import timedelta

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from games.engine import DUELS
from games.models import Match
from leaderboard import elo, timing


class MatchmakerManager(models.Manager["Matchmaker"]):
    def lock(self) -> "Matchmaker":
        """The first step of every change to the queue, which puts all tabs and workers in single file."""
        return self.select_for_update().get_or_create(pk=1, defaults={"ran_at": timezone.now()})[0]


class Matchmaker(models.Model):
    """One row: the queue's lock, and when the last pairing pass ended. A gap shows that the site was down."""

    ran_at = models.DateTimeField()

    objects = MatchmakerManager()

    def __str__(self) -> str:
        return f"Paired at {self.ran_at}"


class ReadyCheck(models.Model):
    """Players who are being asked whether they are still there."""

    players = models.PositiveSmallIntegerField(default=4, db_default=4)
    deadline = models.DateTimeField()
    is_call = models.BooleanField(default=False, db_default=False)  # Somebody is being called to it by push.
    excused = models.BooleanField(default=False)  # The site was down during it, so missing it is nobody's fault.

    def __str__(self) -> str:
        return f"Ready check {self.pk}"

    @property
    def length(self) -> timedelta:
        return timing.CALLED_CHECK if self.is_call else timing.READY_CHECK


class Ticket(models.Model):
    """A place in the queue, for one player or a pair."""

    rule_set = models.CharField(max_length=20)
    # One player may search for both, and takes whichever comes first.
    for_four = models.BooleanField(default=True, db_default=True)
    for_duel = models.BooleanField(default=False, db_default=False)
    since = models.DateTimeField(default=timezone.now)
    # Until this friend accepts, the ticket is not yet searching.
    invited = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, blank=True, related_name="+")
    # The wait that a pair had, while one who missed a ready check is invited again.
    kept = models.DurationField(default=timedelta(0), db_default=timedelta(0))
    call_until = models.DateTimeField(null=True, blank=True)  # Until then it needs no open page.
    any_rating = models.BooleanField(default=False, db_default=False)  # It took up a wish in the lobby.
    ready_check = models.ForeignKey(ReadyCheck, models.SET_NULL, null=True, blank=True, related_name="tickets")

    def __str__(self) -> str:
        return f"Ticket {self.pk}"

    @property
    def games(self) -> list[str]:
        """What it is searching for, as keys of `GAMES`."""
        return self.games_of(self.rule_set, self.for_four, self.for_duel)

    @staticmethod
    def games_of(rule_set: str, for_four: bool, for_duel: bool) -> list[str]:
        return [rule_set] * for_four + [DUELS[rule_set].game] * for_duel

    @property
    def is_on_call(self) -> bool:
        return self.call_until is not None and self.call_until > timezone.now()


class Contender(models.Model):
    """A player who is in the queue or in a ranked match. The key is the user, so nobody is ever in two."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="+")
    ticket = models.ForeignKey(Ticket, models.CASCADE, null=True, blank=True, related_name="contenders")
    match = models.ForeignKey(Match, models.CASCADE, null=True, blank=True, related_name="+")
    rating = models.IntegerField()
    duel_rating = models.IntegerField(default=elo.START, db_default=elo.START)
    address = models.CharField(max_length=32, blank=True, editable=False)  # A hash, cleared when the match is made.

    connected = models.BooleanField(default=False)
    seen_at = models.DateTimeField(default=timezone.now)

    # In a ready check
    seat = models.PositiveSmallIntegerField(null=True, blank=True)
    asked = models.BooleanField(default=False)  # The question has been sent to a page of theirs.
    accepted = models.BooleanField(default=False)

    class Meta:
        db_table = "leaderboard_entrant"
        constraints = [
            models.CheckConstraint(
                condition=Q(ticket=None, match__isnull=False) | Q(ticket__isnull=False, match=None),
                name="queuing_or_playing",
            )
        ]

    def __str__(self) -> str:
        return f"Contender {self.pk}"

    @property
    def is_present(self) -> bool:
        return self.connected and timezone.now() - self.seen_at < timing.SILENCE
