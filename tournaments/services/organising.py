"""What an organiser can do, and a player to a wooden board's result. Each leaves a `Change`, for all to read."""

from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.notifications import Kind
from accounts.rate_limits import Quota
from accounts.refusals import NotAllowed, Refusal, TooFast
from accounts.selectors.sanctions import NO_CHAT, check
from accounts.services.notifications import notify
from clubs.models import Amendment, Club, Game, Role
from clubs.selectors import membership
from clubs.services import results
from games.models import Match
from games.services import pictures, rated
from games.services.seating import lock_user
from games.services.turns import store
from tournaments import news
from tournaments.models import Change, Entrant, Fixture, Table, Tournament
from tournaments.selectors.draw import Draw
from tournaments.selectors.finding import may_run
from tournaments.services import entries
from tournaments.services.advancing import advance, call_off, decide, end_of_day, reopen, set_state

MOST_ORGANISED = 5  # That have not ended.
MADE = Quota("tournaments", 20, timedelta(days=1))
MORE_TIME = timedelta(minutes=5)
MORE_DAYS = 2
CORRECTED_WITHIN = timedelta(days=7)  # Of the end.
REPEATED = (
    *("name", "organiser", "format", "rule_fields", "turn_seconds", "final_rounds", "third_place", "swiss_rounds"),
    *("chosen_partners", "allow_voice", "venue", "rated", "grace_minutes"),
)

State = Fixture.State


@transaction.atomic
def create(user: User, club: Club | None, **fields: Any) -> Tournament:
    lock_user(user)
    check(user.pk, NO_CHAT)
    if club and not ((member := membership(club, user.pk)) and member.manages):
        raise NotAllowed(_("Only a club’s owner and helpers can make its tournaments."))
    if user.organised.live().count() >= MOST_ORGANISED:
        raise Refusal(
            _("One player can run %(most)d tournaments at once. Finish or cancel one.") % {"most": MOST_ORGANISED}
        )
    if fields.get("rated"):
        _check_may_be_rated(Tournament(**fields))
    if fields.get("repeats"):
        night = club.nights.current().first() if club else None
        if not night or fields.get("pace") == Tournament.Pace.WEEKS:
            raise Refusal(_("Only a tournament of one evening, in a club that has a night, can repeat on it."))
        fields["starts_at"] = night.starts_at if night.is_planned else None
    if not MADE.spend(user.pk):
        raise TooFast(_("You have made many tournaments today. Try again tomorrow."))
    return Tournament.objects.create(organiser=user, club=club, **fields)


@transaction.atomic
def start(tournament_id: int, user: User) -> None:
    if (tournament := _lock(tournament_id, user)).is_open:
        entries.make_the_draw(tournament)
        tournament.changes.create(kind=Change.Kind.STARTED, by=user)


@transaction.atomic
def move_start(tournament_id: int, user: User, starts_at: datetime | None) -> None:
    if not (tournament := _lock(tournament_id, user)).is_open:
        raise Refusal(_("The tournament has already started."))
    _move(tournament, starts_at, user)


def _move(tournament: Tournament, starts_at: datetime | None, user: User | None) -> None:
    tournament.starts_at = starts_at
    tournament.save(update_fields=["starts_at"])
    if not tournament.is_checking_in:
        tournament.entrants.update(checked_in=False)
    tournament.changes.create(kind=Change.Kind.MOVED, by=user)
    advance(tournament)


@transaction.atomic
def set_rated(tournament_id: int, user: User, *, is_rated: bool) -> None:
    """Whoever has entered is asked again, and is left out of the draw until they agree."""
    if not (tournament := _lock(tournament_id, user)).is_open:
        raise Refusal(_("The tournament has already started."))
    if tournament.rated == is_rated:
        return
    if is_rated:
        _check_may_be_rated(tournament)
    tournament.rated = is_rated
    tournament.save(update_fields=["rated"])
    tournament.entrants.update(must_agree=True)
    for other in User.objects.filter(
        tournament_places__tournament=tournament, tournament_places__status=Entrant.Status.IN
    ):
        notify(other, news.TERMS_CHANGED, subject=tournament.code, lasts=timedelta(days=7), code=tournament.code)
    tournament.changes.create(kind=Change.Kind.RATED if is_rated else Change.Kind.UNRATED, by=user)
    advance(tournament)


def _check_may_be_rated(tournament: Tournament) -> None:
    if tournament.is_wooden:
        raise Refusal(_("Only games on the site can be rated."))
    rated.check(tournament.rules, tournament.turn_seconds)


@transaction.atomic
def stop_repeating(tournament_id: int, user: User) -> None:
    tournament = _lock(tournament_id, user)
    tournament.repeats = False
    tournament.save(update_fields=["repeats"])
    advance(tournament)


def follow_the_night(club: Club, starts_at: datetime | None) -> None:
    """Each tournament that repeats gets a successor at this time or, if it has yet to start, moves to it."""
    for tournament_id in club.tournaments.filter(repeats=True).order_by("pk").values_list("pk", flat=True):
        tournament = Tournament.objects.lock(tournament_id)
        if tournament.is_open:
            _move(tournament, starts_at, None)
        elif starts_at and tournament.repeats:
            club.tournaments.filter(pk=tournament_id).update(repeats=False)
            fields = {name: getattr(tournament, name) for name in REPEATED}
            club.tournaments.create(starts_at=starts_at, repeats=True, **fields)


@transaction.atomic
def cancel(tournament_id: int, user: User) -> None:
    tournament = _lock(tournament_id, user)
    tournament.changes.create(kind=Change.Kind.CANCELLED, by=user)
    close(tournament, news.CALLED_OFF)


def close(tournament: Tournament, why: Kind) -> None:
    call_off(tournament.fixtures.filter(state__in=[State.CALLED, State.PLAYING]))
    for game in Game.objects.filter(fixture__tournament=tournament, status=Game.Status.DISPUTED):
        results.amend(game, Amendment.Kind.STRUCK, None)  # Nobody can decide it now.
    tournament.status, tournament.ended_at = Tournament.Status.CANCELLED, timezone.now()
    tournament.repeats = False
    tournament.save(update_fields=["status", "ended_at", "repeats"])
    for entrant in tournament.entrants.filter(status=Entrant.Status.IN).select_related("user"):
        if entrant.user and entrant.user_id != tournament.organiser_id:
            notify(entrant.user, why, lasts=timedelta(days=1))
    advance(tournament)


@transaction.atomic
def give_more_time(tournament_id: int, user: User, fixture_id: int) -> None:
    """For the players to come to their table or, over weeks, to play their match."""
    table = Table.objects.filter(tournament=tournament_id, fixture=fixture_id).first()
    match = Match.objects.lock(table.match_id) if table else None
    tournament = _lock(tournament_id, user)
    fixture = tournament.fixtures.filter(pk=fixture_id, state__in=[State.WAITING, State.CALLED]).first()
    if fixture and match and match.is_starting and match.deadline:
        match.deadline += MORE_TIME
        store(match)
    elif fixture and fixture.due_at and not match:
        fixture.due_at = end_of_day(MORE_DAYS, max(fixture.due_at, timezone.now()))
        fixture.save(update_fields=["due_at"])
    else:
        raise Refusal(_("That match is not waiting for anybody."))
    tournament.changes.create(kind=Change.Kind.MORE_TIME, by=user, numbers=fixture.numbers)
    advance(tournament)


def state_of(draw: Draw, fixture: Fixture) -> str:
    """What somebody has seen before deciding a match. It changes whenever deciding would undo something else."""
    return " ".join(
        f"{one.pk}:{one.game_id}:{one.game and one.game.revision}:{draw.has_begun(one)}"
        for one in [fixture, *draw.undone_by_changing(fixture)]
    )


@transaction.atomic
def set_result(tournament_id: int, user: User, fixture_id: int, how: str, winner: int | None, seen: str) -> None:
    """`how` is "walkover", "wooden", "corrected", "neither", "upheld", or "again" to have the match played afresh."""
    draw = Draw(tournament := Tournament.objects.lock(tournament_id))
    fixture = draw.fixture(fixture_id)
    if not (fixture and how == "wooden" and may_enter_result(draw, fixture, user.pk)):
        _check(tournament, user, after_the_end=True)
    if fixture is None or state_of(draw, fixture) != seen:
        raise Refusal(_("That match has changed since you looked, so nothing was done. Look at it again."))
    if (winner is None) != (how in {"neither", "again", "upheld"}) or (how == "upheld" and not fixture.is_disputed):
        raise NotAllowed
    _check_is_fair(draw, fixture, user, how, winner)
    if fixture.outcome == "neither" and tournament.ended_at and not tournament.champion_id:
        _forgive_absences(draw, fixture, user)
    if fixture.game and how in {"corrected", "upheld"}:
        results.amend(fixture.game, how, user, winner=winner)
    else:
        if fixture.game or how == "again":
            reopen(fixture, user)
        if how != "again":
            decide(draw, fixture, winner, Game.How.WALKOVER if how == "neither" else how, user)
    if fixture.game and fixture.game.how != Game.How.WALKOVER:
        results.tell_losers(fixture.game, user, tournament)
    if how == "again" and fixture.due_at:
        fixture.due_at = max(fixture.due_at, end_of_day(MORE_DAYS))
        fixture.save(update_fields=["due_at"])
    playing_on = fixture.numbers if how in {"again", "wooden"} else [] if winner is None else [fixture.numbers[winner]]
    for number in playing_on:
        entries.restore(draw.entries[number])
    _note(fixture, how, user)


def _check_is_fair(draw: Draw, fixture: Fixture, user: User, how: str, winner: int | None) -> None:
    """As in the club itself, nobody rules on their own game while a helper did not play in it, but to give it up."""
    tournament, game = draw.tournament, fixture.game
    if tournament.rated and any(one.state == State.PLAYING for one in [fixture, *draw.undone_by_changing(fixture)]):
        raise Refusal(_("That would stop a rated match that is being played. Wait until it ends."))
    if not (tournament.club and (game.how != Game.How.WALKOVER if game else fixture.state == State.PLAYING)):
        return
    people = game.sides if game else [draw.sides[number] for number in fixture.numbers]
    sides = {one.user_id: side for side in (0, 1) for one in people[side] if one.user_id}
    if (own := sides.get(user.pk)) is None or winner == 1 - own or (how == "again" and fixture.winner == own):
        return
    if tournament.club.memberships.filter(role__gte=Role.HELPER).exclude(user__in=sides).exists():
        raise NotAllowed(_("You played in this match, so another of the club’s helpers must decide it."))


def may_enter_result(draw: Draw, fixture: Fixture, user_id: int | None) -> bool:
    """The players of a match on the wooden board say who won it."""
    is_theirs = draw.number_of(entrant := draw.entrant(user_id)) in fixture.numbers
    return bool(
        entrant and entrant.is_in and is_theirs and draw.tournament.is_running and fixture.state == State.WOODEN
    )


@transaction.atomic
def dispute(tournament_id: int, user: User, fixture_id: int) -> None:
    tournament = Tournament.objects.lock(tournament_id)
    fixture = tournament.fixtures.filter(pk=fixture_id).first()
    if not (fixture and fixture.game and can_be_corrected(tournament)):
        raise NotAllowed(_("This result can no longer be disputed."))
    was_disputed = fixture.is_disputed
    judges = results.judges_of(fixture.game, tournament.club) if tournament.club else [tournament.organiser]
    if not any(judges):
        raise Refusal(_("This tournament has no organiser left to decide a dispute."))
    results.dispute(fixture.game, user, filter(None, judges), tournament)
    if not was_disputed:
        _note(fixture, Change.Kind.DISPUTED, user)


@transaction.atomic
def move_match(tournament_id: int, user: User, fixture_id: int, *, to_wood: bool) -> None:
    """To the wooden board, where no clock runs, or from it to a table on the site."""
    fixture = _lock(tournament_id, user).fixtures.filter(pk=fixture_id).first()
    if not (fixture and fixture.state in ({State.WAITING, State.CALLED} if to_wood else {State.WOODEN})):
        raise Refusal(_("That match has changed since you looked, so nothing was done. Look at it again."))
    call_off([fixture])
    fixture.state = State.WOODEN
    fixture.first_ready_at = fixture.second_ready_at = None if to_wood else timezone.now()
    if fixture.due_at:
        fixture.due_at = max(fixture.due_at, end_of_day(1))
    fixture.save()
    _note(fixture, Change.Kind.TO_WOOD if to_wood else Change.Kind.TO_SITE, user)


def _forgive_absences(draw: Draw, corrected: Fixture, user: User) -> None:
    """If one match that the clock gave to nobody was played after all, so may the others have been."""
    for other in draw.fixtures:
        if other != corrected and other.game and other.outcome == "neither" and not other.game.entered_by_id:
            reopen(other, user)
            set_state([other], State.WOODEN)
    for entry in draw.entries.values():
        entries.restore(entry)


def _note(fixture: Fixture, kind: str, user: User) -> None:
    """Whatever was done to a match, the tournament is running again until `advance` finds it finished."""
    tournament = fixture.tournament
    tournament.changes.create(kind=kind, by=user, numbers=fixture.numbers[:: -1 if fixture.winner else 1])
    tournament.status, tournament.ended_at, tournament.champion = Tournament.Status.RUNNING, None, None
    tournament.save(update_fields=["status", "ended_at", "champion"])
    advance(tournament)


@transaction.atomic
def admit(tournament_id: int, user: User, entrant_id: int) -> None:
    """Make a late entry of a reserve. In pairs, the next reserve is their partner."""
    draw = Draw(tournament := _lock(tournament_id, user))
    side = sorted(draw.reserves, key=lambda reserve: reserve.pk != entrant_id)[: tournament.side_size]
    if not (tournament.is_running and side and side[0].pk == entrant_id):
        raise NotAllowed
    if len(side) < tournament.side_size:
        raise Refusal(_("A late pair needs two reserves."))
    number = next((free for free in range(tournament.most_entries) if _has_room_at(draw, free)), None)
    if number is None:
        raise Refusal(_("The draw has no place left. A reserve can still be a substitute."))
    tournament.entrants.filter(pk__in=[one.pk for one in side]).update(entry=tournament.entries.create(number=number))
    tournament.changes.create(kind=Change.Kind.ADMITTED, by=user, numbers=[number])
    advance(tournament)


@transaction.atomic
def substitute(tournament_id: int, user: User, reserve_id: int, out_id: int) -> None:
    draw = Draw(tournament := _lock(tournament_id, user))
    reserve = next((one for one in draw.reserves if one.pk == reserve_id), None)
    out = next((one for one in draw.entrants if one.pk == out_id and one.entry_id), None)
    if not (reserve and out and tournament.is_running):
        raise Refusal(_("Choose a reserve, and a player for them to replace."))
    entries.substitute(tournament, out, reserve, by=user)
    advance(tournament)


@transaction.atomic
def remove(tournament_id: int, user: User, entrant_id: int) -> None:
    tournament = _lock(tournament_id, user)
    if entrant := tournament.entrants.filter(pk=entrant_id).exclude(status=Entrant.Status.REMOVED).first():
        tournament.changes.create(kind=Change.Kind.REMOVED, by=user, who=entrant.user)
        entries.drop(tournament, entrant, Entrant.Status.REMOVED)


def lose(user: User, *, for_good: bool) -> None:
    """A player is suspended, or else banned or deleted. A tournament that only they could start is then called off."""
    entries.take_out(user, Tournament.objects.all(), Entrant.Status.REMOVED if for_good else Entrant.Status.LEFT)
    if for_good:
        close_all(user.organised.filter(club=None, starts_at=None, started_at=None))
        pictures.forget(user.tournament_places.values("tournament__code"))


def close_all(tournaments: QuerySet[Tournament]) -> None:
    for tournament_id in tournaments.filter(ended_at=None).order_by("pk").values_list("pk", flat=True):
        if not (tournament := Tournament.objects.lock(tournament_id)).ended_at:
            close(tournament, news.CALLED_OFF)


def can_be_corrected(tournament: Tournament) -> bool:
    is_fresh = tournament.ended_at is not None and timezone.now() - tournament.ended_at < CORRECTED_WITHIN
    return tournament.is_running or (tournament.status == Tournament.Status.FINISHED and is_fresh)


def _has_room_at(draw: Draw, number: int) -> bool:
    """In a knock-out a latecomer takes the place of a bye, as long as whoever had it has not played on."""
    if number in draw.entries or not draw.is_knockout:
        return number not in draw.entries
    if number >= 2**draw.tournament.rounds:
        return False
    kept = set(draw.bracket(late=number))
    return not any(draw.has_begun(fixture) for fixture in draw.fixtures if fixture.pairing not in kept)


def _lock(tournament_id: int, user: User) -> Tournament:
    return _check(Tournament.objects.lock(tournament_id), user)


def _check(tournament: Tournament, user: User, *, after_the_end: bool = False) -> Tournament:
    if not may_run(tournament, user):
        raise NotAllowed(_("Only the organiser can do that."))
    if tournament.ended_at and not (after_the_end and can_be_corrected(tournament)):
        raise Refusal(_("This tournament is over."))
    return tournament
