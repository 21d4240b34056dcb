"""What a rated table asks of its rules and its players."""

from collections.abc import Iterable

from django.utils.translation import gettext as _

from accounts.models import User
from accounts.refusals import NotAllowed, Refusal
from games import engine
from games.house_rules import house_differences
from games.models import Match, Player
from games.signals import about_to_play_rated


def check(rules: engine.RuleSet, turn_seconds: float | None, users: Iterable[User | None] = ()) -> None:
    """Raise the refusal that says why these players cannot have a rated game of these rules."""
    if house_differences(rules):
        raise Refusal(_("A rated game has no house rules."))
    if not turn_seconds:
        raise Refusal(_("A rated game needs a clock."))
    for user in users:
        try:
            check_player(user)
        except Refusal as refusal:  # Why not is their own business.
            name = user.name if user else _("Former player")
            if user and user.is_guest:
                raise Refusal(_("%(name)s needs an account to play a rated game.") % {"name": name}) from refusal
            raise Refusal(_("%(name)s cannot play a rated game just now.") % {"name": name}) from refusal


def allows(rules: engine.RuleSet, turn_seconds: float | None, users: Iterable[User | None] = ()) -> bool:
    try:
        check(rules, turn_seconds, users)
    except Refusal:
        return False
    return True


def check_player(user: User | None) -> None:
    """In words for that player."""
    if user is None or user.is_guest:
        raise NotAllowed(_("Rated games are for players with an account. Sign in or sign up first."))
    about_to_play_rated.send(Match, user=user)


def check_start(match: Match) -> None:
    """Raise the refusal that says why a room's game cannot begin yet."""
    if unsure := next((player for player in match.humans if player.must_agree), None):
        raise Refusal(_("%(name)s has not yet agreed to the change.") % {"name": unsure.name})
    if not match.rated:
        return
    if len(match.humans) < match.rules.players:
        raise Refusal(_("A rated game has no bots, so every seat needs a player."))
    users = [player.user for player in match.humans]
    check(match.rules, match.turn_seconds, users)
    elsewhere = Match.objects.live().filter(rated=True).exclude(status=Match.Status.WAITING)
    if busy := Player.objects.filter(match__in=elsewhere, user__in=users, abandoned="").first():
        raise Refusal(_("%(name)s is still playing another rated game.") % {"name": busy.name})


def ask_again(match: Match) -> None:
    """The host has changed the terms of a locked room, so the others must say that they still want to play."""
    for player in match.humans:
        set_agreed(player, agreed=player.user_id in {match.host_id, None})


def set_agreed(player: Player, *, agreed: bool) -> None:
    player.must_agree = not agreed
    player.save(update_fields=["must_agree"])
