"""Where ranked play hears of matches and accounts."""

from typing import Any

from allauth.account.signals import email_confirmed, user_signed_up
from django.db import transaction
from django.db.models import F
from django.dispatch import receiver

from accounts import signals
from accounts.models import User
from games.models import Match
from games.signals import about_to_play_rated, match_finished, match_starting
from leaderboard.models import Conduct, Rating
from leaderboard.selectors import admission
from leaderboard.selectors.queue import contender_of
from leaderboard.services import conduct, listing, queueing, results, stakes


@receiver(about_to_play_rated)
def admit(user: User, **kwargs: Any) -> None:
    admission.check(user)


@receiver(match_starting)
def prepare(match: Match, **kwargs: Any) -> None:
    if match.rated and not match.is_ranked:  # The queue brings its own, since it knows who came as a pair.
        stakes.fix(match)
    if len(match.humans) > 1:  # After the commit, since the queue is locked before a match.
        transaction.on_commit(lambda: queueing.make_way_for(match), robust=True)


@receiver(match_finished)
def settle_ranked_match(match: Match, **kwargs: Any) -> None:
    if match.policy.rated:
        results.settle(match)


@receiver(signals.profile_changed)
def relist(user: User, **kwargs: Any) -> None:
    listing.refresh(user.pk)


@receiver(signals.account_deleting)
def leave_the_ladders(user: User, **kwargs: Any) -> None:
    """Their ratings and ledger lines stay, with no name, so that partners' records and final tables keep whole."""
    if not user.is_guest:
        queueing.drop(user)
        listing.set_unlisted(user, unlisted=True)
        conduct.leave_behind(user)


@receiver(user_signed_up)
def recognise_newcomer(user: User, **kwargs: Any) -> None:
    conduct.inherit(user)


@receiver(email_confirmed)
def recognise_address(email_address: Any, **kwargs: Any) -> None:
    conduct.inherit(email_address.user)


@receiver(signals.data_requested)
def export(user: User, **kwargs: Any) -> dict[str, Any]:
    ratings = Rating.objects.of(user.pk).select_related("user", "partner").order_by("pk")
    marks = Conduct.objects.filter(user=user).values("marks", "offence", "offended_at", "banned_until", "unlisted")
    contender = contender_of(user.pk)
    ticket = contender.ticket if contender else None
    return {
        "ratings": [_exported(rating, user) for rating in ratings],
        "ranked_conduct": marks.first(),
        "ranked_queue": ticket
        and {
            "rule_set": ticket.rule_set,
            "games": ticket.games,
            "since": ticket.since,
            "call_until": ticket.call_until,
        },
    }


def _exported(rating: Rating, user: User) -> dict[str, Any]:
    entries = rating.entries.order_by("pk").values("at", "kind", "note", "change", "after", table=F("match__code"))
    return {
        "rule_set": rating.rule_set,
        "kind": rating.kind,
        "partner": next((member.name for member in rating.members if member and member != user), None),
        "rating": rating.value,
        "games": rating.games,
        "opponents": rating.opponents,
        "peak": rating.peak,
        "seasons": list(rating.standings.order_by("season").values("season", "value", "games", "wins", "place")),
        "ledger": list(entries),
    }
