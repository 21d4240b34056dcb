"""Moving a running tournament on. Whatever has changed, `advance` works out all that follows from it."""

import logging
from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime, time, timedelta
from math import comb
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from accounts.models import User
from accounts.services.notifications import notify
from clubs.models import Amendment, Game
from clubs.services import results
from games import engine
from games.models import Match, Player
from games.services import pictures, rated, seating, turns
from tournaments import formats, news
from tournaments.formats import Pairing
from tournaments.models import Change, Entrant, Entry, Fixture, Format, Table, Tournament
from tournaments.selectors.draw import Draw, TableFacts

logger = logging.getLogger(__name__)

# In one transaction, which on SQLite holds up every other table. The next tick does more.
MOST_OPENED, MOST_SETTLED = 16, 32

State = Fixture.State


def advance(tournament: Tournament) -> None:
    """For a locked tournament. It is safe to call at any time, and again."""
    if not tournament.is_running:
        news.announce(tournament.pk, {})
        return
    deleted = tournament.entrants.filter(user=None).values("entry")  # After the end, which a correction has undone.
    tournament.entries.filter(pk__in=deleted, withdrawn=False).update(withdrawn=True)
    draw, tournament.is_behind = Draw(tournament), False
    while not tournament.is_behind and _pair(draw) | _settle_what_cannot_be_played(draw):
        pass
    if draw.undecided or tournament.is_behind:
        _call_to_play(draw)
    elif not any(fixture.is_disputed for fixture in draw.fixtures):
        _finish(draw)
    tournament.save(update_fields=["is_behind"])
    wanted: dict[str, str | None] = {
        str(entrant.user_id): draw.tables[fixture.pk].code
        for fixture in draw.fixtures
        if fixture.has_table
        for number in fixture.numbers
        for entrant in draw.sides[number]
    }
    news.announce(tournament.pk, wanted)


def note_deal(match: Match) -> None:
    if fixture := _lock_fixture_at(match):
        fixture.state = State.PLAYING
        fixture.save(update_fields=["state"])
        news.announce(fixture.tournament_id)


def take_result(match: Match) -> None:
    """Inside the transaction that ends a match, so that the two commit together."""
    if not (fixture := _lock_fixture_at(match)):
        return
    tournament = fixture.tournament
    absent = {engine.team_of(player.seat) for player in match.humans if player.abandoned}
    if len(absent) == 2 and _is_played_elsewhere(tournament):
        tournament.venue = Tournament.Venue.WOODEN
        tournament.save(update_fields=["venue"])
        tournament.changes.create(kind=Change.Kind.NOBODY_CAME)
    has_time = tournament.is_over_weeks or tournament.is_wooden
    if match.winner is not None:
        record(fixture, results.sides_at(match), match.winner, Game.How.PLAYED, match=match)
    elif not absent or (match.status == Match.Status.VOID if match.started_at else has_time):
        call_off([fixture])  # A moderator ended it, or it can yet be played.
        fixture.first_offered &= 0 not in absent
        fixture.second_offered &= 1 not in absent
        fixture.save(update_fields=["first_offered", "second_offered"])
    else:
        winner = _only([side not in absent for side in (0, 1)])
        record(fixture, results.sides_at(match), winner, Game.How.WALKOVER, match=match if match.started_at else None)
        _show_walkover(match, winner)
        if not has_time:  # Or each of their later opponents would wait for them too.
            tournament.entries.filter(number__in=[fixture.numbers[side] for side in absent]).update(withdrawn=True)
    advance(tournament)


def recount(matches: dict[int, bool]) -> None:
    """Moderators have voided these matches, or restored them. A result that the organiser has changed is left alone."""
    played = Fixture.objects.filter(game__match__in=matches, game__how=Game.How.PLAYED)
    for tournament_id in sorted(set(played.values_list("tournament", flat=True))):
        tournament = Tournament.objects.lock(tournament_id)
        for fixture in played.filter(tournament=tournament):
            assert fixture.game
            if (counts := matches[fixture.game.match_id or 0]) == fixture.is_void:
                results.amend(fixture.game, Amendment.Kind.UPHELD if counts else Amendment.Kind.STRUCK, None)
                kind = Change.Kind.RESTORED if counts else Change.Kind.VOIDED
                tournament.changes.create(kind=kind, numbers=fixture.numbers)
        if tournament.status == Tournament.Status.FINISHED:
            _finish(Draw(tournament))
        news.announce(tournament_id)


def _lock_fixture_at(match: Match) -> Fixture | None:
    if not (tournament_id := Table.objects.filter(match=match).values_list("tournament", flat=True).first()):
        return None
    return Tournament.objects.lock(tournament_id).fixtures.filter(table__match=match, game=None).first()


def _is_played_elsewhere(tournament: Tournament) -> bool:
    """If nobody has come to any table of a circle's evening, they are not all absent: they have a board out."""
    if tournament.is_public or tournament.is_over_weeks or tournament.is_wooden:
        return False
    came = ~Q(socket="") | Q(gone_at__isnull=False) | Q(match__started_at__isnull=False)
    return not Player.objects.filter(came, match__tournament_table__tournament=tournament).exists()


def record(fixture: Fixture, sides: results.Sides, winner: int | None, how: str, **fields: Any) -> Game:
    fixture.game = results.record(fixture.tournament.club_id, sides, winner, how, **fields)
    fixture.state = State.DECIDED
    fixture.save(update_fields=["game", "state"])
    return fixture.game


def decide(draw: Draw, fixture: Fixture, winner: int | None, how: str, by: User | None = None) -> Game:
    """Without its table, or in spite of it."""
    if fixture.has_table:
        call_off([fixture], walkover=winner if how == Game.How.WALKOVER else None)
    sides = [[one.user_id for one in draw.sides[number]] for number in fixture.numbers]
    return record(fixture, sides, winner, how, entered_by=by)


def reopen(fixture: Fixture, by: User | None) -> None:
    """It is to be played again. Its game stays in the club's list, and no longer counts."""
    call_off([fixture])
    game, fixture.game, fixture.state = fixture.game, None, State.WAITING
    fixture.save(update_fields=["game", "state"])
    if game:
        results.amend(game, Amendment.Kind.STRUCK, by)
        if not game.club_id:
            game.delete()


def call_off(fixtures: Iterable[Fixture], *, walkover: int | None = None) -> None:
    """Their matches are ended after the commit, since no match may be locked while a tournament is."""
    fixtures = list(fixtures)
    if Table.objects.filter(fixture__in=fixtures).update(fixture=None, walkover=walkover):
        transaction.on_commit(end_called_off, robust=True)
    set_state([fixture for fixture in fixtures if fixture.has_table], State.WAITING)


def set_state(fixtures: list[Fixture], state: str) -> None:
    for fixture in fixtures:
        fixture.state = state
    Fixture.objects.filter(pk__in=[fixture.pk for fixture in fixtures]).update(state=state)


def end_called_off() -> None:
    """A rated match that has been dealt is played out, or calling it off would save whoever is losing it."""
    tables = Table.objects.filter(fixture=None, match__ended_at=None)
    tables = tables.exclude(match__rated=True, match__status=Match.Status.PLAYING)
    for match_id, walkover in tables.values_list("match", "walkover"):
        try:
            with transaction.atomic():
                if not (match := Match.objects.lock(match_id)).ended_at:
                    _show_walkover(match, walkover)
                    turns.end(match, winner=None, void=True)
        except Exception:  # One broken match must stop no tournament.
            logger.exception("Could not call off match %s", match_id)


def _show_walkover(match: Match, side: int | None) -> None:
    """For a locked match that is ending with no winner. Its players are told of the end after the commit."""
    for player in match.humans:
        if engine.team_of(player.seat) == side:
            player.has_walkover = True
            player.save(update_fields=["has_walkover"])


def end_of_day(days_from_now: int, since: datetime | None = None) -> datetime:
    zone = settings.JACKAROO_TIME_ZONE
    return datetime.combine(timezone.localdate(since, zone) + timedelta(days=days_from_now), time(23, 59, 59), zone)


def _pair(draw: Draw) -> bool:
    """Bring the fixtures into line with the format. Says whether any is new."""
    tournament, wanted = draw.tournament, set[Pairing]()
    if draw.is_knockout:
        wanted = set(draw.bracket())
        for stale in [fixture for fixture in draw.fixtures if fixture.pairing not in wanted]:
            reopen(stale, None)
            draw.fixtures.remove(stale)
            stale.delete()
    elif tournament.format == Format.SWISS:
        wanted = set(_next_swiss_round(draw))
    elif len(draw.fixtures) < comb(len(draw.entries), 2):
        wanted = set(formats.league(tournament.drawn, len(draw.entries)))
    new = [_fixture(tournament, pairing) for pairing in sorted(wanted - {one.pairing for one in draw.fixtures})]
    draw.fixtures += Fixture.objects.bulk_create(new, batch_size=500)
    draw.fixtures.sort(key=lambda fixture: (fixture.round, fixture.slot))
    return bool(new)


def _next_swiss_round(draw: Draw) -> list[Pairing]:
    present = [number for number, entry in draw.entries.items() if not entry.withdrawn]
    number, rounds = 1 + max((fixture.round for fixture in draw.fixtures), default=0), draw.tournament.rounds
    if number > rounds or len(present) < 2 or any(one.is_disputed or not one.is_over for one in draw.fixtures):
        return []
    return formats.swiss_round(number, present, draw.results, rounds)


def _fixture(tournament: Tournament, pairing: Pairing) -> Fixture:
    fixture = Fixture(tournament=tournament, **pairing._asdict())
    if pairing.second is None:
        fixture.state = State.BYE
    elif tournament.is_over_weeks:  # A round that is drawn late still has a whole day.
        last_day = end_of_day(tournament.days_a_round * pairing.round, tournament.started_at)
        fixture.due_at = max(last_day, end_of_day(1))
    return fixture


def _settle_what_cannot_be_played(draw: Draw) -> bool:
    """A match that has been dealt is always played out, and no clock runs on the wooden board."""
    tournament, now, held = draw.tournament, timezone.now(), _held_by_disputes(draw)
    undecided, away = draw.undecided, {number for number, entry in draw.entries.items() if entry.withdrawn}
    # In a league, an absent side's matches are left until last, in case it comes after all.
    can_wait = tournament.format == Format.LEAGUE and any(away.isdisjoint(one.numbers) for one in undecided)
    settled: list[tuple[Fixture, int | None]] = []
    for fixture in (one for one in undecided if one.state != State.PLAYING and held.isdisjoint(one.numbers)):
        present = [number not in away for number in fixture.numbers]
        is_overdue = fixture.due_at is not None and fixture.due_at <= now and not tournament.is_wooden
        if all(present):
            if is_overdue and fixture.state == State.WAITING:
                settled.append((fixture, _only([fixture.first_offered, fixture.second_offered])))
        elif is_overdue or not can_wait:
            settled.append((fixture, _only(present)))
        elif fixture.state != State.WAITING:
            call_off([fixture])
            set_state([fixture], State.WAITING)
    for fixture, winner in settled[:MOST_SETTLED]:
        decide(draw, fixture, winner, Game.How.WALKOVER)
    tournament.is_behind |= len(settled) > MOST_SETTLED
    return bool(settled)


def _only(came: list[bool]) -> int | None:
    return came.index(True) if sum(came) == 1 else None


def _held_by_disputes(draw: Draw) -> set[int]:
    """In a knock-out, neither side of a disputed match goes on until it is decided."""
    return {number for one in draw.fixtures if draw.is_knockout and one.is_disputed for number in one.numbers}


def _call_to_play(draw: Draw) -> None:
    """Nobody is wanted at two tables at once or, in one evening, at two boards."""
    tournament, undecided, is_evening = draw.tournament, draw.undecided, not draw.tournament.is_over_weeks
    busy = {number for one in undecided if one.has_table for number in one.numbers} | _held_by_disputes(draw)
    busy |= {number for number, entry in draw.entries.items() if entry.withdrawn}
    at_a_board = {number for one in undecided if is_evening and one.state == State.WOODEN for number in one.numbers}
    on_the_site, on_wood = [], []
    for fixture in undecided:
        is_next = fixture.state == State.WAITING and at_a_board.isdisjoint(fixture.numbers)
        if not busy.isdisjoint(fixture.numbers):
            continue
        if all(fixture.ready) or (is_next and is_evening and not tournament.is_wooden):
            busy.update(fixture.numbers)
            on_the_site.append(fixture)
        elif is_next and tournament.is_wooden:
            at_a_board.update(fixture.numbers if is_evening else ())
            on_wood.append(fixture)
    set_state(on_wood, State.WOODEN)
    for fixture in on_the_site[:MOST_OPENED]:
        _open_table(draw, fixture)
    tournament.is_behind |= len(on_the_site) > MOST_OPENED


def _open_table(draw: Draw, fixture: Fixture) -> None:
    tournament, rules = draw.tournament, draw.tournament.rules
    if draw.is_final(fixture):
        rules = replace(rules, rounds_to_win=max(rules.rounds_to_win, tournament.final_rounds))
    facing = zip(*(draw.sides[number] for number in fixture.numbers), strict=True)
    users = [entrant.user for pair in facing for entrant in pair if entrant.user]
    match = seating.start_appointed(
        Match.Kind.PUBLIC_CUP if tournament.is_public else Match.Kind.TOURNAMENT,
        users,
        rules,
        tournament.turn_seconds,
        wait=timedelta(minutes=tournament.grace_minutes),
        allow_voice=tournament.allow_voice,
        rated=tournament.rated and rated.allows(rules, tournament.turn_seconds, users),
    )
    tournament.tables.create(match=match, fixture=fixture)
    if tournament.rated and not match.rated:
        tournament.changes.create(kind=Change.Kind.MATCH_UNRATED, numbers=fixture.numbers)
        for user in users:
            notify(user, news.MATCH_UNRATED, subject=match.code, lasts=timedelta(days=1))
    draw.tables[fixture.pk] = TableFacts(match.pk, match.code)
    fixture.state, fixture.first_ready_at, fixture.second_ready_at = State.CALLED, None, None
    fixture.save(update_fields=["state", "first_ready_at", "second_ready_at"])


def _finish(draw: Draw) -> None:
    tournament = draw.tournament
    tournament.champion = _champion(draw)
    tournament.status, tournament.ended_at = Tournament.Status.FINISHED, tournament.ended_at or timezone.now()
    tournament.save(update_fields=["champion", "status", "ended_at"])
    pictures.forget([tournament.code])


def _champion(draw: Draw) -> Entry | None:
    """There is none if nobody came to the final, or nobody won a match.

    A side that was thrown out cannot be, and nor can one that went through a knock-out by a match that is void.
    """
    if draw.is_knockout:
        unearned = {draw.results[one.pairing] for one in draw.fixtures if one.is_void} | {None}
        finals = [one for one in draw.fixtures if draw.is_final(one) and draw.results[one.pairing] not in unearned]
        order = [
            one.numbers[one.winner or 0]
            for one in finals
            if one.second is not None or not draw.entries[one.first].withdrawn
        ]
    else:
        order = [row.entry for row in draw.standings() if row.points]
    fit = (n for n in order if any(one.user_id and one.status != Entrant.Status.REMOVED for one in draw.sides[n]))
    return next((draw.entries[number] for number in fit), None)
