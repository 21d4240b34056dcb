"""Games on the ladder of bots, and the solo rating that they move. The bots' own ratings never do."""

from dataclasses import replace

from django.db import transaction
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from accounts.refusals import NotAllowed
from games import engine
from games.bots.characters import CHARACTERS, MEDIUM_RATING
from games.models import Match
from games.services import seating, turns
from leaderboard import elo
from training import selectors
from training.models import Progress

RUNGS = list(CHARACTERS)


@transaction.atomic
def play(user: User, character: str, players: int, *, address: str = "") -> Match:
    """With no character, the next to beat. A game in progress must be finished first, so it is given instead."""
    seating.lock_user(user)
    if unfinished := selectors.solo_game(user.pk):
        return unfinished
    progress = Progress.objects.of(user.pk)
    character = character or selectors.next_rung(progress).persona.key
    if RUNGS.index(character) > progress.beaten:
        raise NotAllowed(_("Beat the bots before this one first."))
    rules = replace(engine.CLASSIC, players=players)
    ours = {"rating": progress.solo_rating, "provisional": progress.solo_games < elo.PROVISIONAL_GAMES}
    theirs = {"rating": CHARACTERS[character].rating, "provisional": False}
    ratings = [ours | odds(progress, character, rules)._asdict(), theirs]
    return seating.start_solo(user, rules, character, ratings, address=address)


def odds(progress: Progress, character: str, rules: engine.RuleSet) -> elo.Odds:
    """In a game of four the player has the medium bot beside them, and a team's strength is the sum of its two."""
    rival = CHARACTERS[character].rating
    return elo.odds(progress.solo_games, progress.solo_rating, rival if rules.duel else 2 * rival - MEDIUM_RATING)


def settle(match: Match) -> None:
    """Inside the transaction that ends a solo match."""
    player = match.seats[0]
    is_helped_win = player.took_hint and match.winner == 0
    if player.user_id and match.winner is not None and not is_helped_win:
        progress = Progress.objects.lock(player.user_id)
        before, change = progress.solo_rating, _count(progress, match)
        progress.save()
        player.rating = (player.rating or {}) | {"rating": before, "change": change}
        player.save(update_fields=["rating"])
        turns.store(match)


def recount(progress: Progress, user_ids: list[int]) -> None:
    """From the start, over the solo matches of all these users."""
    fresh = Progress()
    progress.beaten, progress.solo_rating, progress.solo_games = fresh.beaten, fresh.solo_rating, fresh.solo_games
    matches = Match.objects.with_policy("solo").filter(players__user__in=user_ids).exclude(winner=None)
    for match in matches.order_by("ended_at"):
        if "change" in (match.seats[0].rating or {}):  # It counted when it ended.
            _count(progress, match)


def _count(progress: Progress, match: Match) -> int:
    character = match.seats[1].character
    win, loss = odds(progress, character, match.rules)
    if match.winner == 0:
        progress.beaten = max(progress.beaten, RUNGS.index(character) + 1)
    change = loss if match.winner else win
    progress.solo_rating += change
    progress.solo_games += 1
    return change
