"""Where clubs hear of tables and accounts."""

from typing import Any

from django.db.models import F
from django.dispatch import receiver

from accounts import signals
from accounts.models import User
from accounts.services.naming import check_apart
from clubs import selectors
from clubs.models import Club, ClubTable, Role
from clubs.services import members, play
from games.models import Match
from games.signals import bar_checked, match_finished, match_started, rematch_opened


def _club_of(match: Match) -> Club | None:
    return Club.objects.filter(tables__match=match).first() if match.kind == Match.Kind.CLUB else None


@receiver(rematch_opened)
def keep_rematch_in_the_club(previous: Match, match: Match, **kwargs: Any) -> None:
    if club := _club_of(previous):
        ClubTable.objects.create(club=club, match=match)


@receiver([match_started, match_finished])
def follow_table(match: Match, **kwargs: Any) -> None:
    if club := _club_of(match):
        play.count_match(club, match)
        play.call_later(match)


@receiver(bar_checked)
def is_barred(match: Match, user_id: int, **kwargs: Any) -> bool:
    return match.kind == Match.Kind.CLUB and selectors.barring(user_id).filter(tables__match=match).exists()


@receiver(signals.name_wanted)
def keep_names_apart(user: User, name: str, **kwargs: Any) -> None:
    clubs = user.memberships.exclude(role=Role.BARRED).values_list("club", flat=True)
    check_apart(name, selectors.people_in(clubs).exclude(pk=user.pk))


@receiver(signals.guest_merging)
def keep_place(guest: User, user: User, **kwargs: Any) -> None:
    members.hand_over(guest, user)
    play.hand_over(guest, user)


@receiver(signals.account_deleting)
def pass_on_clubs(user: User, **kwargs: Any) -> None:
    members.pass_on_clubs(user)


@receiver(signals.data_requested)
def export(user: User, **kwargs: Any) -> dict[str, Any]:
    joined = user.memberships.select_related("club").order_by("pk")
    games = user.club_scores.order_by("pk").values("won", club_name=F("club__name"), at=F("game__played_at"))
    return {
        "clubs": [
            {
                "name": row.club.name,
                "role": Role(row.role).name.lower(),
                "since": row.joined_at,
                "calls": row.wants_calls,
            }
            for row in joined
        ],
        "club_games": list(games),
    }
