"""A moderator's corrections. Each is a new line of the ledger, which reverses a result or puts it back."""

from collections.abc import Collection
from datetime import datetime

from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet
from django.db.models.functions import Mod
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.refusals import Refusal
from accounts.services.notifications import notify
from games.models import Match, Player
from games.services import results, turns
from games.services.turns import store
from leaderboard import notices
from leaderboard.models import Rating, RatingChange, Stake
from leaderboard.services.rebuilding import rebuild


@transaction.atomic
def void_match(match_id: int) -> list[RatingChange]:
    """Call off a running ranked match, or take back all that a finished one changed. Gives the new lines."""
    match = Match.objects.lock(match_id)
    if not match.policy.rated:
        raise Refusal(_("Only a rated match can be voided."))
    if not match.ended_at:
        turns.end(match, winner=None, void=True)
    return _reverse(match.entries.all(), RatingChange.Note.VOIDED)


@transaction.atomic
def refund_victims(cheat: User, *, since: datetime | None = None) -> list[RatingChange]:
    """Give back what the cheat's opponents lost to them, other than by abandoning. Gives the new lines."""
    return _reverse(refundable(cheat, since=since), RatingChange.Note.REFUNDED)


def refundable(cheat: User, *, since: datetime | None = None) -> QuerySet[RatingChange]:
    """The losses that a refund would reverse."""
    own = Stake.objects.filter(rating__user=cheat, rating__kind=Rating.Kind.PLAYER)
    opposed = Stake.objects.filter(match=OuterRef("match"), rating=OuterRef("rating")).annotate(team=Mod("seat", 2))
    opposed = opposed.exclude(team=F("match__winner"))
    won = own.annotate(team=Mod("seat", 2)).filter(team=F("match__winner"))
    losses = RatingChange.objects.filter(Exists(opposed), match__in=won.values("match"), change__lt=0)
    losses = losses.exclude(note=RatingChange.Note.ABANDONED)
    return _unreversed(losses.filter(at__gte=since) if since else losses)


@transaction.atomic
def restore(line_ids: Collection[int]) -> list[RatingChange]:
    """Undo the void or refund that wrote these lines. Gives the new lines."""
    asked = RatingChange.objects.filter(pk__in=line_ids)
    ratings = _lock(asked)
    lines = list(asked.reversals().order_by("pk"))
    refunded = [line.match_id for line in lines if line.note == RatingChange.Note.REFUNDED]
    if RatingChange.objects.filter(match__in=refunded, note=RatingChange.Note.VOIDED).reversals().exists():
        raise Refusal(_("One of those matches has been voided since. Undo that first."))
    return _correct_all(ratings, lines, RatingChange.Note.RESTORED)


def _unreversed(entries: QuerySet[RatingChange]) -> QuerySet[RatingChange]:
    reversal = RatingChange.objects.filter(match=OuterRef("match"), rating=OuterRef("rating")).reversals()
    return entries.filter(~Exists(reversal), kind=RatingChange.Kind.RESULT)


def _reverse(entries: QuerySet[RatingChange], note: RatingChange.Note) -> list[RatingChange]:
    chosen = RatingChange.objects.filter(pk__in=list(entries.values_list("pk", flat=True)))
    ratings = _lock(chosen)
    return _correct_all(ratings, list(_unreversed(chosen).order_by("pk")), note)


def _lock(entries: QuerySet[RatingChange]) -> dict[int, Rating]:
    """Matches, then totals, then ratings, as the end of a match takes them."""
    matches = Match.objects.filter(pk__in=entries.values("match")).order_by("pk").select_for_update()
    results.lock_totals(list(matches.values_list("pk", flat=True)))
    everybody = RatingChange.objects.filter(match__in=entries.values("match")).values("rating")
    return {rating.pk: rating for rating in Rating.objects.filter(pk__in=everybody).lock()}


def _correct_all(ratings: dict[int, Rating], lines: list[RatingChange], note: RatingChange.Note) -> list[RatingChange]:
    made = [_correct(ratings[line.rating_id], line, note) for line in lines]
    for rating in ratings.values():
        rebuild(rating.pk)
        own = [entry.change for entry in made if entry.rating_id == rating.pk]
        if own and rating.kind == Rating.Kind.PLAYER and rating.user:
            notify(rating.user, notices.CORRECTED, note=note.value, rule_set=rating.rule_set, change=sum(own))
    matches = {line.match_id for line in lines}
    struck = set(RatingChange.objects.filter(match__in=matches).reversals().values_list("match", flat=True))
    results.set_counted({match_id: match_id not in struck for match_id in matches})
    for match_id in sorted(matches):
        store(Match.objects.lock(match_id))  # A result that is still on somebody's screen is drawn again.
    return made


def _correct(rating: Rating, line: RatingChange, note: RatingChange.Note) -> RatingChange:
    rating.value -= line.change
    if rating.kind == Rating.Kind.PLAYER:
        seat = rating.stakes.get(match=line.match_id).seat
        player = Player.objects.get(match=line.match_id, seat=seat)
        shown = {name: value for name, value in (player.rating or {}).items() if name != "taken_back"}
        is_restored = note == RatingChange.Note.RESTORED
        player.rating = shown | ({"change": -line.change} if is_restored else {"change": 0, "taken_back": note.value})
        player.save(update_fields=["rating"])
    return RatingChange.objects.create(
        rating=rating,
        match_id=line.match_id,
        kind=RatingChange.Kind.CORRECTION,
        note=note,
        change=-line.change,
        after=rating.value,
        at=timezone.now(),
    )
