"""Seating a ranked match, with what it can win or lose for everybody."""

from collections.abc import Collection, Sequence

from django.db import transaction

from accounts.models import User
from games import engine
from games.models import Match, Player
from games.services import seating
from leaderboard import elo
from leaderboard.models import Rating, Stake
from leaderboard.selectors.careers import recent_duels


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
    skills = [rating.skill for rating in ratings]
    stakes = [
        Stake(rating=ratings[seat], seat=seat, win=win, loss=loss, chose_partner=engine.team_of(seat) in pairs)
        for seat, (win, loss) in enumerate(elo.table_odds(skills))
    ]
    if len(users) == 2:
        repeats = recent_duels(*users).count()
        for stake in stakes:
            whole = elo.Odds(stake.win, stake.loss)
            stake.win, stake.loss = less = elo.damped(whole, repeats)
            stake.damped = less != whole
    # A pair is measured against the other pair's rating or, if there is none, its two opponents' mean.
    together = {team: _rating(rule_set, *users[team::2]) for team in pairs}
    strength = dict(enumerate(elo.team_ratings(skills))) | {team: pair.value for team, pair in together.items()}
    for team, pair in together.items():
        win, loss = elo.odds(pair.games, pair.value, strength[1 - team])
        stakes.append(Stake(rating=pair, seat=team, win=win, loss=loss, chose_partner=True))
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
