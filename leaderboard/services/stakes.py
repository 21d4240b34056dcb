"""What a rated match can win or lose for everybody, which is fixed before the deal."""

from collections.abc import Collection, Sequence

from django.db import transaction

from accounts.models import User
from games import engine
from games.models import Match, Player
from games.services import seating
from leaderboard import elo
from leaderboard.models import Rating, Stake
from leaderboard.selectors.opponents import meetings


@transaction.atomic
def start_match(
    users: Sequence[User], rule_set: str, *, pairs: Collection[engine.Team] = (), waits: Sequence[float] = (0, 0, 0, 0)
) -> Match:
    """`users` are in the order of their seats, and `pairs` are the teams who chose each other."""
    stakes = work_out(users, rule_set, pairs)
    match = seating.start_ranked(users, engine.GAMES[rule_set], [shown(stake) for stake in stakes[: len(users)]])
    for stake in stakes:
        stake.match, stake.waited = match, waits[stake.seat]
    Stake.objects.bulk_create(stakes)
    return match


def fix(match: Match) -> None:
    """For a locked table that is rated by agreement, at which partners have chosen each other."""
    users = [player.user for _, player in sorted(match.seats.items()) if player.user]
    stakes = work_out(users, match.rules.game, () if match.rules.duel else (0, 1))
    for stake in stakes:
        stake.match = match
    Stake.objects.bulk_create(stakes)
    for seat, player in match.seats.items():
        player.rating = shown(stakes[seat])
    Player.objects.bulk_update(match.seats.values(), ["rating"])


def work_out(users: Sequence[User], rule_set: str, pairs: Collection[engine.Team]) -> list[Stake]:
    """The players' stakes and then the pairs', not yet saved."""
    ratings = [_rating(rule_set, user) for user in users]
    return _stakes(ratings, {team: _rating(rule_set, *users[team::2]) for team in pairs})


def foresee(users: Sequence[User | None], rule_set: str) -> list[dict[str, int]]:
    """By seat, as `shown`, with nothing stored. An empty seat is taken for a newcomer."""
    found = Rating.objects.filter(kind=Rating.Kind.PLAYER, rule_set=rule_set, user__in=[user for user in users if user])
    known = {rating.user_id: rating for rating in found}
    return [shown(stake) for stake in _stakes([(user and known.get(user.pk)) or Rating() for user in users], {})]


def _stakes(ratings: Sequence[Rating], together: dict[engine.Team, Rating]) -> list[Stake]:
    skills = [rating.skill for rating in ratings]
    # A pair is measured against the other pair's rating or, if there is none, its two opponents' mean.
    strength = dict(enumerate(elo.team_ratings(skills))) | {team: pair.value for team, pair in together.items()}
    whole = list(zip(ratings, range(len(ratings)), elo.table_odds(skills), strict=True))
    whole += [(pair, team, elo.odds(pair.games, pair.value, strength[1 - team])) for team, pair in together.items()]
    met, stakes = meetings([rating.pk for rating in (*ratings, *together.values()) if rating.pk]), []
    for rating, seat, odds in whole:
        team = engine.team_of(seat)
        less = elo.damped(odds, [met[rating.pk, opponent.pk] for opponent in ratings[1 - team :: 2]])
        stakes.append(
            Stake(rating=rating, seat=seat, chose_partner=team in together, damped=less != odds, **less._asdict())
        )
    return stakes


def shown(stake: Stake) -> dict[str, int]:
    """As the table shows it: see `Player.rating`."""
    rating = stake.rating
    fields = {"rating": rating.value, "provisional": rating.is_provisional, "win": stake.win, "loss": stake.loss}
    return fields | {"damped": True} if stake.damped else fields


def _rating(rule_set: str, *users: User) -> Rating:
    user, *partner = sorted(users, key=lambda user: user.pk)
    kind = Rating.Kind.PAIR if partner else Rating.Kind.PLAYER
    return Rating.objects.get_or_create(kind=kind, rule_set=rule_set, user=user, partner=next(iter(partner), None))[0]
