"""A moderator's corrections. Each is a new line that reverses a result, and a result is reversed at most once."""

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
from games.services import endings
from leaderboard import notices
from leaderboard.models import Entry, Rating, Stake
from leaderboard.services.rebuilding import rebuild


@transaction.atomic
def void_match(match_id: int) -> list[Entry]:
    """Call off a running ranked match, or take back all that a finished one changed. Gives the new lines."""
    match = Match.objects.lock(match_id)
    if not match.is_ranked:
        raise Refusal(_("Only a ranked match can be voided."))
    if not match.ended_at:
        endings.end(match, winner=None, void=True)
    return _reverse(match.entries.all(), Entry.Note.VOIDED)


@transaction.atomic
def refund_victims(cheat: User, *, since: datetime | None = None) -> list[Entry]:
    """Give back what the cheat's opponents lost to them, other than by abandoning. Gives the new lines."""
    own = Stake.objects.filter(rating__user=cheat, rating__kind=Rating.Kind.PLAYER)
    opposed = Stake.objects.filter(match=OuterRef("match"), rating=OuterRef("rating")).annotate(team=Mod("seat", 2))
    opposed = opposed.exclude(team=F("match__winner"))
    won = own.annotate(team=Mod("seat", 2)).filter(team=F("match__winner"))
    losses = Entry.objects.filter(Exists(opposed), match__in=won.values("match"), change__lt=0)
    losses = losses.exclude(note=Entry.Note.ABANDONED)
    return _reverse(losses.filter(at__gte=since) if since else losses, Entry.Note.REFUNDED)


def _reverse(entries: QuerySet[Entry], note: Entry.Note) -> list[Entry]:
    results = list(entries.filter(kind=Entry.Kind.RESULT).order_by("pk"))
    ratings = {rating.pk: rating for rating in Rating.objects.filter(pk__in={r.rating_id for r in results}).lock()}
    corrections = Entry.objects.filter(kind=Entry.Kind.CORRECTION, rating__in=ratings)
    done = set(corrections.values_list("rating", "match"))
    made = [_correct(ratings[r.rating_id], r, note) for r in results if (r.rating_id, r.match_id) not in done]
    for rating in ratings.values():
        if own := [entry for entry in made if entry.rating_id == rating.pk]:
            rebuild(rating.pk)
            if rating.kind == Rating.Kind.PLAYER and rating.user:
                change = sum(entry.change for entry in own)
                notify(rating.user, notices.CORRECTED, note=note.value, rule_set=rating.rule_set, change=change)
    return made


def _correct(rating: Rating, result: Entry, note: Entry.Note) -> Entry:
    rating.value -= result.change
    if rating.kind == Rating.Kind.PLAYER:
        seat = rating.stakes.get(match=result.match_id).seat
        player = Player.objects.get(match=result.match_id, seat=seat)
        player.rating = (player.rating or {}) | {"change": 0}
        player.save(update_fields=["rating"])
    return Entry.objects.create(
        rating=rating,
        match_id=result.match_id,
        kind=Entry.Kind.CORRECTION,
        note=note,
        change=-result.change,
        after=rating.value,
        at=timezone.now(),
    )
