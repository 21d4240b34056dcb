"""Rating a match, inside the transaction that ends it."""

from datetime import datetime
from itertools import dropwhile

from games import engine
from games.models import Match, Player
from games.selectors.schedule import By
from leaderboard import elo, quarters, timing
from leaderboard.models import Conduct, Contender, Rating, RatingChange, Stake, Standing
from leaderboard.selectors import opponents
from leaderboard.services import conduct, listing

MOST_RELIEFS = 3  # In `timing.RELIEF_PERIOD`.


def settle(match: Match) -> None:
    if match.winner is not None:
        _rate(match)
    _judge_conduct(match)
    Contender.objects.filter(match=match).delete()


def _rate(match: Match) -> None:
    assert match.ended_at
    stakes = {stake.rating_id: stake for stake in match.stakes.exclude(loss=0)}  # Or it is no rated game.
    ratings, is_unearned = Rating.objects.filter(pk__in=stakes).lock(), _was_given_up_at_once(match)
    players = {rating.pk: stakes[rating.pk].seat for rating in ratings if rating.kind == Rating.Kind.PLAYER}
    for rating in ratings:
        stake = stakes[rating.pk]
        change, note = _outcome(match, stake, rating, match.ended_at)
        if is_unearned and not note and match.winner == engine.team_of(stake.seat):
            shown = {"change": 0, "unearned": True}  # With no line, it is no game towards a place either.
        else:
            rivals = [pk for pk, seat in players.items() if engine.team_of(seat) != engine.team_of(stake.seat)]
            rating.opponents += len(rivals) - opponents.ever_met(rating.pk, among=rivals)
            line = RatingChange(match=match, kind=RatingChange.Kind.RESULT, note=note, change=change, at=match.ended_at)
            _record(rating, line)
            shown = {"change": change}
        if rating.pk in players:
            player = match.seats[stake.seat]  # The result is announced from this very instance.
            player.rating = (player.rating or {}) | shown
            player.save(update_fields=["rating"])


def _was_given_up_at_once(match: Match) -> bool:
    """In its first deal. A forfeit takes minutes, so whoever walked out is judged by their last move."""
    left = {player.seat for player in match.humans if player.abandoned and engine.team_of(player.seat) != match.winner}
    if not (left or match.resigned):
        return False
    # Deals in which everybody folded pass in an instant, so the first is the one in which a card is played.
    played = dropwhile(lambda fact: fact["type"] != "move", match.record.facts)
    later = list(dropwhile(lambda fact: fact["type"] != "deal", played))
    return not (later and left <= {fact["seat"] for fact in later if fact.get("by") == By.PLAYER})


def _outcome(match: Match, stake: Stake, rating: Rating, now: datetime) -> tuple[int, str]:
    player, partner = match.seats[stake.seat], match.partner_of(stake.seat)
    was_left = partner is not None and partner.abandoned
    if player.abandoned or (rating.kind == Rating.Kind.PAIR and was_left):
        return stake.loss, RatingChange.Note.ABANDONED
    if match.winner == engine.team_of(stake.seat):
        return stake.win, ""
    if was_left and not stake.chose_partner and _has_relief_left(rating, now):
        return elo.halved(stake.loss), RatingChange.Note.HALVED
    return stake.loss, ""


def _has_relief_left(rating: Rating, now: datetime) -> bool:
    """One allowance covers every rule set."""
    if rating.user_id is None:
        return False
    lately = RatingChange.objects.filter(rating__user=rating.user_id, at__gt=now - timing.RELIEF_PERIOD)
    return lately.filter(note=RatingChange.Note.HALVED).count() < MOST_RELIEFS


def _record(rating: Rating, entry: RatingChange) -> None:
    rating.value += entry.change
    rating.games += 1
    if not rating.is_provisional:
        rating.peak = rating.value if rating.peak is None else max(rating.peak, rating.value)
    rating.save(update_fields=["value", "games", "opponents", "peak"])
    entry.rating, entry.after = rating, rating.value
    entry.save()

    seasons = (quarters.ALL_TIME, quarters.of(entry.at))
    standings = {season: new_standing(rating, season) for season in seasons}
    standings |= {standing.season: standing for standing in rating.standings.filter(season__in=seasons)}
    for standing in standings.values():
        standing.value, standing.played_at = rating.value, entry.at
        standing.games += 1
        standing.wins += entry.is_win
    listing.save_listed(rating, standings.values())


def new_standing(rating: Rating, season: int) -> Standing:
    return Standing(rating=rating, season=season, kind=rating.kind, rule_set=rating.rule_set)


def _judge_conduct(match: Match) -> None:
    for player in match.humans:
        if player.user and player.abandoned == Player.Abandoned.NO_SHOW:
            if match.is_ranked:  # Elsewhere somebody else chose the moment.
                conduct.mark(player.user, Conduct.Offence.NO_SHOW)
        elif player.user and player.abandoned and match.winner is not None:
            conduct.mark(player.user, Conduct.Offence.ABANDONED)
    # A game can be resigned in seconds, which must not work off a mark.
    if match.winner is not None and not (match.resigned and (match.rules.duel or _was_given_up_at_once(match))):
        conduct.credit([player.user_id for player in match.humans if player.user_id and not player.abandoned])
