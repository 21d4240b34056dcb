"""Where clubs hear of tables and accounts."""

from typing import Any

from django.db.models import F
from django.dispatch import receiver

from accounts import signals
from accounts.models import User
from accounts.services.naming import check_apart
from clubs import selectors
from clubs.models import Amendment, Club, ClubTable, Game, Night, Role
from clubs.services import line, members, play, results
from clubs.signals import member_barred, member_left
from games import codes
from games.models import Match, Player
from games.services import pictures
from games.signals import bar_checked, match_finished, match_started, matches_recounted, player_removed, rematch_opened

KINDS = {Match.Kind.CLUB, Match.Kind.CLUB_NIGHT}


def _club_of(match: Match) -> Club | None:
    return Club.objects.filter(tables__match=match).first() if match.kind in KINDS else None


@receiver(rematch_opened)
def keep_rematch_in_the_club(previous: Match, match: Match, **kwargs: Any) -> None:
    if match.kind in KINDS and (club := _club_of(previous)):
        ClubTable.objects.create(club=club, match=match)


@receiver(match_started)
def note_deal(match: Match, **kwargs: Any) -> None:
    if club := _club_of(match):
        results.note_deal(club, match)
        play.call_later(match) if match.policy.has_room else line.note_deal(match)


@receiver(player_removed)
def note_removal(match: Match, player: Player, **kwargs: Any) -> None:
    results.note_removal(match, player)


@receiver(match_finished)
def note_end(match: Match, **kwargs: Any) -> None:
    if club := _club_of(match):
        results.note_end(club, match)
        play.call_later(match) if match.policy.has_room else line.note_end(match)


@receiver(matches_recounted)
def follow_the_moderators(matches: dict[int, bool], **kwargs: Any) -> None:
    """A tournament follows them itself, under its own lock."""
    for game in Game.objects.filter(match__in=matches, match__kind__in=KINDS).exclude(winner=None):
        if (counts := matches[game.match_id or 0]) != (game.status == Game.Status.COUNTED):
            results.amend(game, Amendment.Kind.UPHELD if counts else Amendment.Kind.STRUCK, None)


@receiver(bar_checked)
def is_barred(match: Match, user_id: int, **kwargs: Any) -> bool:
    return match.kind in KINDS and selectors.barring(user_id).filter(tables__match=match).exists()


@receiver(member_left)
def leave_the_night(club: Club, user: User, **kwargs: Any) -> None:
    line.drop(user, club.nights.current())


@receiver(member_barred)
def shut_out_old_screens(club: Club, **kwargs: Any) -> None:
    """A big screen asks for no sign-in, and whoever was barred may have its address."""
    for night in club.nights.current():
        club.nights.filter(pk=night.pk).update(screen_key=codes.new_code())


@receiver(signals.name_wanted)
def keep_names_apart(user: User, name: str, **kwargs: Any) -> None:
    clubs = user.memberships.exclude(role=Role.BARRED).values_list("club", flat=True)
    check_apart(name, selectors.people_in(clubs).exclude(pk=user.pk))


@receiver(signals.guest_merging)
def keep_place(guest: User, user: User, **kwargs: Any) -> None:
    members.hand_over(guest, user)
    results.hand_over(guest, user)
    line.hand_over(guest, user)


@receiver(signals.account_deleting)
def pass_on_clubs(user: User, **kwargs: Any) -> None:
    for club in Club.objects.filter(games__scores__user=user).distinct():  # A picture holds names.
        pictures.forget([club.code, *club.nights.values_list("code", flat=True)])
    members.pass_on_clubs(user)
    line.drop(user, Night.objects.current().filter(places__user=user))
    results.forget(user)
    Club.objects.filter(notice_by=user).update(notice="")


@receiver(signals.data_requested)
def export(user: User, **kwargs: Any) -> dict[str, Any]:
    joined = user.memberships.select_related("club").order_by("pk")
    scores = user.club_scores.exclude(game__status=Game.Status.PLAYING).select_related("game__club")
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
        "club_games": [
            {
                "won": score.side == score.game.winner,
                "club_name": score.game.club and score.game.club.name,
                "at": score.game.played_at,
                "how": score.game.how,
                "status": score.game.status,
            }
            for score in scores
        ],
        "club_nights": list(user.night_replies.values("is_coming", at=F("night__starts_at"))),
        "club_lines": list(user.night_places.values("state", at=F("night__starts_at"))),
        "club_notices": list(Club.objects.filter(notice_by=user).exclude(notice="").values("name", "notice")),
        "results_changed": list(Amendment.objects.filter(by=user).values("kind", "at")),
    }
