"""Keeping somebody from the tables of a club that has barred them. The apps above say who that is."""

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from accounts.models import User
from games.models import Match, Player
from games.services import hosting, turns, voice
from games.signals import bar_checked


def is_barred(match: Match, user_id: int | None) -> bool:
    answers = bar_checked.send(Match, match=match, user_id=user_id) if user_id else []
    return any(answer for _receiver, answer in answers)


def unseat(user: User) -> None:
    """From every table that is now closed to them. After the commit, since a match is locked before a club."""
    transaction.on_commit(lambda: _unseat_everywhere(user), robust=True)


@transaction.atomic
def _unseat_everywhere(user: User) -> None:
    User.objects.lock(user.pk)  # Whoever is sitting down at this moment holds it.
    in_use = Q(ended_at=None) | Q(ended_at__gt=timezone.now() - voice.AFTER_THE_END)
    for match in Match.objects.filter(in_use, players__user=user).order_by("pk"):
        if user.pk not in match.removed and is_barred(match, user.pk):
            _unseat(Match.objects.lock(match.pk), user)


def _unseat(match: Match, user: User) -> None:
    if not (player := match.player_for(user.pk)):
        return
    match.removed, match.screen_key = [*match.removed, user.pk], ""  # They may have the television's address.
    match.save(update_fields=["removed", "screen_key"])
    voice.recheck(match.pk)
    if match.ended_at:
        player.held = True  # So that a rematch does not wait for them.
        player.save(update_fields=["held"])
        return
    if match.policy.strict_attendance:
        turns.forfeit(player, Player.Abandoned.AWAY)
        turns.carry_on(match)
        return
    match.seats.pop(player.seat).delete()
    if not match.is_waiting:
        match.seats[player.seat] = match.players.create(seat=player.seat, is_bot=True, is_substitute=True)
    if match.host_id == user.pk:
        hosting.pass_on(match)
    turns.store(match) if match.humans else turns.end(match, winner=None)
