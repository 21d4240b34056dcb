"""Recording a result, disputing one, and deciding a dispute. Nothing is deleted: each change is an `Amendment`."""

from collections.abc import Iterable, Sequence
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import F, Min
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Topic, User
from accounts.notifications import Action, Kind, naming, register
from accounts.rate_limits import Quota
from accounts.refusals import NotAllowed, Refusal, TooFast
from accounts.services.notifications import notify, withdraw
from clubs.models import Amendment, Club, Game, Membership, Role, Score
from clubs.services.members import lock_as
from games import engine, timing
from games.models import Match, Player
from games.selectors.schedule import turn_stalls_at

SAME_RESULT_WITHIN = timedelta(minutes=2)  # No game is as quick.
TAKEN_BACK_WITHIN = timedelta(hours=1)
DISPUTED_WITHIN = timedelta(days=30)
WOODEN_RESULTS = Quota("wooden-results", 60, timedelta(hours=1))

How, Status = Game.How, Game.Status
Sides = Sequence[Sequence[int | None]]

# Neither has a sender, or whoever entered a false result could keep it quiet with a block.
LOST = register(
    Kind(
        "loss_entered",
        text=lambda note: naming(_("A loss has been entered for you in %(place)s."), place=note.data["place"]),
        actions=lambda note: [Action(_("Check it"), note.data["url"], primary=True)],
        topic=Topic.CLUBS,
    )
)
DISPUTED = register(
    Kind(
        "result_disputed",
        text=lambda note: naming(_("A result in %(place)s is disputed, and needs deciding."), place=note.data["place"]),
        actions=LOST.actions,
        topic=Topic.CLUBS,
    )
)


def record(club_id: int | None, sides: Sides, winner: int | None, how: str, **fields: Any) -> Game:
    game = Game.objects.create(club_id=club_id, winner=winner, how=how, **fields)
    Score.objects.bulk_create(Score(game=game, side=side, user_id=pk) for side in (0, 1) for pk in sides[side])
    return game


def sides_at(match: Match) -> Sides:
    return [[one.user_id for one in match.humans if engine.team_of(one.seat) == team] for team in (0, 1)]


def note_deal(club: Club, match: Match) -> None:
    """Whoever is dealt in has played, whatever becomes of their seat."""
    record(club.pk, sides_at(match), None, How.PLAYED, match=match, status=Status.PLAYING)


def note_removal(match: Match, player: Player) -> None:
    """A host who sends away an opponent who is there, and is not stalling, has given the game up."""
    host = match.player_for(match.host_id)
    lapses = [player.gone_at and player.gone_at + timing.RANKED_ABSENCE, turn_stalls_at(match, player.seat)]
    has_gone = player.held or any(at and at <= timezone.now() for at in lapses)
    game = Game.objects.filter(match=match, status=Status.PLAYING, scores__user=player.user_id or 0).first()
    if game and host and not has_gone and engine.team_of(host.seat) != engine.team_of(player.seat):
        _close(game, match, engine.team_of(player.seat), How.FORFEIT)


def note_end(club: Club, match: Match) -> None:
    if match.started_at and not Game.objects.filter(match=match).exists():  # It was dealt before an upgrade.
        note_deal(club, match)
    if game := Game.objects.filter(match=match, status=Status.PLAYING).first():
        _close(game, match, match.winner, How.PLAYED)


def _close(game: Game, match: Match, winner: int | None, how: str) -> None:
    """Somebody who took over a bot's seat has played too. A game counts if it had a person on each side."""
    sides = [[score.user_id for score in side] for side in game.sides]
    for side, seated in enumerate(sides_at(match)):
        for pk in seated:
            if pk and pk not in sides[0] + sides[1] and len(sides[side]) < match.rules.players // 2:
                sides[side].append(game.scores.create(side=side, user_id=pk).user_id)
    if winner is None or not all(sides):
        game.delete()
    else:
        _save(game, winner=winner, how=how, status=Status.COUNTED, played_at=timezone.now())


@transaction.atomic
def enter(club_id: int, user: User, winners: Sequence[int], losers: Sequence[int]) -> Game:
    """A game on the wooden board."""
    club, players = lock_as(club_id, user, Role.MEMBER).club, [*winners, *losers]
    if len(winners) != len(losers) or club.memberships.admitted().filter(user__in=players).count() != len(players):
        raise Refusal(_("Choose one member on each side, or two, and nobody twice."))
    lately = club.games.filter(how=How.WOODEN, status=Status.COUNTED, played_at__gt=timezone.now() - SAME_RESULT_WITHIN)
    for game in lately.exclude(entered_by=user).prefetch_related("scores"):
        if [{score.user_id for score in side} for side in (game.winners, game.losers)] == [set(winners), set(losers)]:
            raise Refusal(_("Another member has just entered this result, so it is already counted."))
    return record_wooden(club, user, [winners, losers], 0)


def record_wooden(club: Club, user: User, sides: Sides, winner: int) -> Game:
    if not WOODEN_RESULTS.spend(user.pk):
        raise TooFast
    game = record(club.pk, sides, winner, How.WOODEN, entered_by=user)
    tell_losers(game, user, club)
    return game


def tell_losers(game: Game, by: User, place: object) -> None:
    losers = User.objects.filter(pk__in=[score.user_id for score in game.losers]).exclude(pk=by.pk)
    _tell(losers, LOST, game, place)


def may_dispute(game: Game, user_id: int | None) -> bool:
    """Any of its players but the one who entered it, unless somebody has already ruled on it."""
    is_open = game.how == How.WOODEN and game.played_at > timezone.now() - DISPUTED_WITHIN
    return is_open and _played_in(game, user_id) and user_id != game.entered_by_id and not game.amendments.all()


def dispute(game: Game, user: User, judges: Iterable[User], place: object) -> None:
    """Under the lock of the game's club or tournament."""
    if game.is_disputed and _played_in(game, user.pk):  # Their partner was quicker.
        return
    if not may_dispute(game, user.pk):
        raise NotAllowed(_("This result can no longer be disputed."))
    amend(game, Amendment.Kind.DISPUTED, user)
    _tell((judge for judge in judges if judge != user), DISPUTED, game, place)


def amend(game: Game, kind: str, by: User | None, *, winner: int | None = None) -> None:
    """`winner` is for a correction."""
    status = {"disputed": Status.DISPUTED, "struck": Status.STRUCK}.get(kind, Status.COUNTED)
    corrected = {"winner": winner, "how": How.CORRECTED} if kind == Amendment.Kind.CORRECTED else {}
    _save(game, status=status, **corrected)
    game.amendments.create(kind=kind, by=by)
    for notice in (LOST, DISPUTED):
        withdraw(notice, str(game.pk))


def choices(game: Game, member: Membership) -> list[str]:
    """What this member may do to a game of their club: each is an `Amendment.Kind`."""
    if game.how == How.PLAYED or hasattr(game, "fixture"):
        return []
    allowed = ["disputed"] if may_dispute(game, member.user_id) else []
    if member.user_id in {judge.pk for judge in judges_of(game, member.club)}:
        return allowed + {"counted": ["corrected", "struck"], "struck": ["upheld"]}.get(
            game.status, ["upheld", "corrected", "struck"]
        )
    is_fresh = game.played_at > timezone.now() - TAKEN_BACK_WITHIN and game.how == How.WOODEN
    is_untouched = all(one.kind == Amendment.Kind.DISPUTED for one in game.amendments.all())
    return ["struck"] if game.entered_by_id == member.user_id and is_fresh and is_untouched else allowed


def judges_of(game: Game, club: Club) -> list[User]:
    """The club's owner and helpers, but not those who played in it while there is one who did not."""
    managers = [one.user for one in club.memberships.filter(role__gte=Role.HELPER).select_related("user")]
    return [user for user in managers if not _played_in(game, user.pk)] or managers


@transaction.atomic
def change(club_id: int, user: User, game_id: int, kind: str, seen: int) -> None:
    """`seen` is the revision that the member's page showed."""
    member = lock_as(club_id, user, Role.MEMBER)
    game = member.club.games.filter(pk=game_id).exclude(status=Status.PLAYING).first()
    if game and game.revision != seen:
        raise Refusal(_("That result has changed since you looked, so nothing was done."))
    if not (game and kind in choices(game, member)):
        raise NotAllowed
    if kind == Amendment.Kind.DISPUTED:
        dispute(game, user, judges_of(game, member.club), member.club)
        return
    amend(game, kind, user, winner=1 - (game.winner or 0))
    if kind != Amendment.Kind.STRUCK:
        tell_losers(game, user, member.club)


def hand_over(guest: User, user: User) -> None:
    """Of a game in which both played, the account keeps its own part."""
    guest_games = Game.objects.filter(pk__in=list(guest.club_scores.values_list("game", flat=True)))
    guest_games.update(revision=F("revision") + 1)
    shared = list(guest_games.filter(scores__user=user).values_list("pk", flat=True))
    guest.club_scores.exclude(game__in=shared).update(user=user)
    Game.objects.filter(entered_by=guest).update(entered_by=user)
    Amendment.objects.filter(by=guest).update(by=user)


def forget(user: User) -> None:
    """Their games stay, without their name."""
    Game.objects.filter(pk__in=user.club_scores.values("game")).update(revision=F("revision") + 1)
    user.club_scores.update(former=user.club_scores.aggregate(first=Min("pk"))["first"])


def _played_in(game: Game, user_id: int | None) -> bool:
    return user_id is not None and any(score.user_id == user_id for score in game.scores.all())


def _save(game: Game, **fields: Any) -> None:
    for name, value in (fields := fields | {"revision": game.revision + 1}).items():
        setattr(game, name, value)
    game.save(update_fields=fields)


def _tell(users: Iterable[User], kind: Kind, game: Game, place: object) -> None:
    for user in users:
        notify(user, kind, subject=str(game.pk), lasts=DISPUTED_WITHIN, place=str(place), url=game.get_absolute_url())
