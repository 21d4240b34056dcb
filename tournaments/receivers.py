"""Where tournaments hear of matches and accounts."""

from datetime import datetime
from typing import Any

from django.dispatch import receiver

from accounts import signals
from accounts.models import User
from accounts.services.naming import check_apart
from clubs.models import Club
from clubs.selectors import barring
from clubs.signals import club_closing, member_barred, member_left, night_planned
from games import codes
from games.models import Match
from games.signals import bar_checked, match_finished, match_started, matches_recounted
from tournaments.models import Entrant, Tournament
from tournaments.services import advancing, entries, organising


@receiver(match_started)
def show_match_under_way(match: Match, **kwargs: Any) -> None:
    if match.policy.all_must_arrive:
        advancing.note_deal(match)


@receiver(match_finished)
def take_result(match: Match, **kwargs: Any) -> None:
    if match.policy.all_must_arrive:
        advancing.take_result(match)


@receiver(matches_recounted)
def follow_the_moderators(matches: dict[int, bool], **kwargs: Any) -> None:
    advancing.recount(matches)


@receiver(member_left)
def leave_clubs_tournaments(club: Club, user: User, **kwargs: Any) -> None:
    entries.take_out(user, club.tournaments.all(), Entrant.Status.LEFT)


@receiver(bar_checked)
def is_barred(match: Match, user_id: int, **kwargs: Any) -> bool:
    return match.kind == Match.Kind.TOURNAMENT and barring(user_id).filter(tournaments__tables__match=match).exists()


@receiver(member_barred)
def shut_out_old_screens(club: Club, **kwargs: Any) -> None:
    """A big screen asks for no sign-in, and whoever was barred may have its address."""
    for tournament_id in club.tournaments.live().order_by("pk").values_list("pk", flat=True):
        club.tournaments.filter(pk=tournament_id).update(screen_key=codes.new_code())


@receiver(night_planned)
def follow_the_night(club: Club, starts_at: datetime | None, **kwargs: Any) -> None:
    organising.follow_the_night(club, starts_at)


@receiver(club_closing)
def outlive_the_club(club: Club, **kwargs: Any) -> None:
    organising.close_all(club.tournaments.all())
    club.tournaments.update(has_lost_its_club=True)
    club.games.exclude(fixture=None).update(club=None)


@receiver(signals.name_wanted)
def keep_names_apart(user: User, name: str, **kwargs: Any) -> None:
    entered = Tournament.objects.live().filter(entrants__user=user)
    check_apart(name, User.objects.filter(tournament_places__tournament__in=entered).exclude(pk=user.pk))


@receiver(signals.guest_merging)
def keep_places(guest: User, user: User, **kwargs: Any) -> None:
    entries.hand_over(guest, user)
    entries.take_out(user, Tournament.objects.filter(club__in=barring(user.pk)), Entrant.Status.LEFT)


@receiver(signals.account_deleting)
def withdraw(user: User, **kwargs: Any) -> None:
    """Their results stay, without their name. What they organised goes on by itself, once it has started."""
    organising.lose(user, for_good=True)
    user.tournament_places.filter(entry=None).delete()


@receiver(signals.data_requested)
def export(user: User, **kwargs: Any) -> dict[str, Any]:
    places = Entrant.objects.filter(user=user).select_related("tournament").order_by("pk")
    return {
        "tournaments": [
            {
                "name": str(place.tournament),
                "entered_at": place.joined_at,
                "standing": place.status,
                "won": place.entry_id is not None and place.entry_id == place.tournament.champion_id,
            }
            for place in places
        ],
        "tournaments_organised": list(user.organised.order_by("pk").values("name", "format", "status", "created_at")),
    }
