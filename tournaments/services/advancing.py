"""Moving a running tournament on. Whatever has changed, `advance` works out all that follows from it."""

import logging
from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime, time, timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from clubs.models import Game
from clubs.services.play import count_match
from games import engine
from games.models import Match
from games.services import pictures, seating, turns
from tournaments import formats, news
from tournaments.formats import Pairing
from tournaments.models import Entrant, Entry, Fixture, Format, Table, Tournament
from tournaments.selectors.draw import Draw

logger = logging.getLogger(__name__)

Outcome = Fixture.Outcome


def advance(tournament: Tournament) -> None:
    """For a locked tournament. It is safe to call at any time, and again."""
    if not tournament.is_running:
        news.announce(tournament.pk, {})
        return
    deleted = tournament.entrants.filter(user=None).values("entry")  # After the end, which a correction has undone.
    tournament.entries.filter(pk__in=deleted, withdrawn=False).update(withdrawn=True)
    draw = Draw(tournament)
    while _pair(draw) | _settle_what_cannot_be_played(draw):
        pass
    if draw.undecided:
        _open_tables(draw)
    else:
        _finish(draw)
    wanted: dict[str, str | None] = {
        str(entrant.user_id): draw.tables[fixture.pk].code
        for fixture in draw.undecided
        if fixture.pk in draw.tables
        for number in fixture.numbers
        for entrant in draw.sides[number]
    }
    news.announce(tournament.pk, wanted)


def take_result(match: Match) -> None:
    """Inside the transaction that ends a match, so that the two commit together."""
    if not (tournament_id := Table.objects.filter(match=match).values_list("tournament", flat=True).first()):
        return
    tournament = Tournament.objects.lock(tournament_id)
    if not (fixture := Fixture.objects.filter(table__match=match, outcome="").first()):
        return
    absent = {engine.team_of(player.seat) for player in match.humans if player.abandoned}
    if match.winner is not None:
        _record(fixture, match.winner, Outcome.PLAYED)
        if tournament.club:
            Fixture.objects.filter(pk=fixture.pk).update(club_game=count_match(tournament.club, match))
    elif not absent or (match.status == Match.Status.VOID if match.started_at else tournament.days_a_round):
        call_off([fixture.pk])  # A moderator ended it, or there are days yet in which to play it.
        for side, field in enumerate(["first_ready_at", "second_ready_at"]):
            at = getattr(fixture, field)
            setattr(fixture, field, None if side in absent else at and at - timedelta(days=1))
        fixture.save()
    else:
        _walk_over(fixture, [side not in absent for side in (0, 1)])
        _show_walkover(match, fixture.winner)
        if not tournament.days_a_round:  # Or each of their later opponents would wait for them too.
            tournament.entries.filter(number__in=[fixture.numbers[side] for side in absent]).update(withdrawn=True)
    advance(tournament)


def decide(fixture: Fixture, winner: int | None, outcome: str) -> None:
    """Without its table, or in spite of it. With no outcome, it is to be played again."""
    if not (outcome == Outcome.CORRECTED and fixture.outcome):
        call_off([fixture.pk], walkover=winner if outcome == Outcome.WALKOVER else None)
    Game.objects.filter(fixture=fixture).delete()
    _record(fixture, winner, outcome)


def call_off(fixture_ids: Iterable[int], *, walkover: int | None = None) -> None:
    """Their matches are ended after the commit, since no match may be locked while a tournament is."""
    if Table.objects.filter(fixture__in=list(fixture_ids)).update(fixture=None, walkover=walkover):
        transaction.on_commit(end_called_off, robust=True)


def end_called_off() -> None:
    for match_id, walkover in Table.objects.filter(fixture=None, match__ended_at=None).values_list("match", "walkover"):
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
    tournament, known = draw.tournament, {fixture.pairing for fixture in draw.fixtures}
    if draw.is_knockout:
        wanted = set(draw.bracket())
        if stale := [fixture.pk for fixture in draw.fixtures if fixture.pairing not in wanted]:
            call_off(stale)
            Game.objects.filter(fixture__in=stale).delete()
            Fixture.objects.filter(pk__in=stale).delete()
            draw.fixtures = [fixture for fixture in draw.fixtures if fixture.pairing in wanted]
    elif tournament.format == Format.LEAGUE:
        wanted = set(formats.league(tournament.drawn, len(draw.entries)))
    else:
        wanted = set() if draw.undecided else set(_next_swiss_round(draw))
    new = [_fixture(tournament, pairing) for pairing in sorted(wanted - known)]
    draw.fixtures += Fixture.objects.bulk_create(new, batch_size=500)
    draw.fixtures.sort(key=lambda fixture: (fixture.round, fixture.slot))
    return bool(new)


def _next_swiss_round(draw: Draw) -> list[Pairing]:
    present = [number for number, entry in draw.entries.items() if not entry.withdrawn]
    number = 1 + max((fixture.round for fixture in draw.fixtures), default=0)
    if number > draw.tournament.rounds or len(present) < 2:
        return []
    # So many may have gone that those who are left have all met, or all had a bye.
    pairings, met = formats.swiss_round(number, present, draw.results), {frozenset(one[2:]) for one in draw.results}
    repeats = [one for one in pairings if frozenset(one[2:]) in met]
    return [] if len(repeats) >= len(present) // 2 or any(one.second is None for one in repeats) else pairings


def _fixture(tournament: Tournament, pairing: Pairing) -> Fixture:
    fixture = Fixture(tournament=tournament, **pairing._asdict())
    if pairing.second is None:
        fixture.winner, fixture.outcome = 0, Outcome.BYE
    elif days := tournament.days_a_round:  # A round that is drawn late still has a whole day.
        fixture.due_at = max(end_of_day(days * pairing.round, tournament.started_at), end_of_day(1))
    return fixture


def _settle_what_cannot_be_played(draw: Draw) -> bool:
    """A match that has been dealt is always played out."""
    now, away = timezone.now(), {number for number, entry in draw.entries.items() if entry.withdrawn}
    undecided, changed = draw.undecided, False
    # In a league, an absent side's matches are left until last, in case it comes after all.
    can_wait = draw.tournament.format == Format.LEAGUE and any(away.isdisjoint(one.numbers) for one in undecided)
    for fixture in undecided:
        table, present = draw.tables.get(fixture.pk), [number not in away for number in fixture.numbers]
        if table and (all(present) or table.is_dealt):
            continue
        if fixture.due_at and fixture.due_at <= now and all(present):
            _walk_over(fixture, [bool(fixture.first_ready_at), bool(fixture.second_ready_at)])
        elif not all(present) and (not can_wait or (fixture.due_at and fixture.due_at <= now)):
            _walk_over(fixture, present)
        if table:
            call_off([fixture.pk], walkover=fixture.winner)
            del draw.tables[fixture.pk]
        changed |= bool(fixture.outcome)
    return changed


def _walk_over(fixture: Fixture, came: list[bool]) -> None:
    is_one_sided = sum(came) == 1
    _record(fixture, came.index(True) if is_one_sided else None, Outcome.WALKOVER if is_one_sided else Outcome.NEITHER)


def _record(fixture: Fixture, winner: int | None, outcome: str) -> None:
    fixture.winner, fixture.outcome = winner, outcome
    fixture.save(update_fields=["winner", "outcome"])


def _open_tables(draw: Draw) -> None:
    tournament, undecided = draw.tournament, draw.undecided
    busy = {number for fixture in undecided if fixture.pk in draw.tables for number in fixture.numbers}
    busy |= {number for number, entry in draw.entries.items() if entry.withdrawn}
    for fixture in undecided:
        if busy.isdisjoint(fixture.numbers) and (not tournament.days_a_round or all(fixture.ready)):
            busy.update(fixture.numbers)
            draw.note_table(fixture, _open_table(draw, fixture))


def _open_table(draw: Draw, fixture: Fixture) -> Match:
    tournament, rules = draw.tournament, draw.tournament.rules
    if draw.is_final(fixture):
        rules = replace(rules, rounds_to_win=max(rules.rounds_to_win, tournament.final_rounds))
    facing = zip(*(draw.sides[number] for number in fixture.numbers), strict=True)
    match = seating.start_appointed(
        Match.Kind.PUBLIC_CUP if tournament.is_public else Match.Kind.TOURNAMENT,
        [entrant.user for pair in facing for entrant in pair if entrant.user],
        rules,
        tournament.turn_seconds,
        wait=timedelta(minutes=tournament.grace_minutes),
        allow_voice=tournament.allow_voice,
    )
    tournament.tables.create(match=match, fixture=fixture)
    return match


def _finish(draw: Draw) -> None:
    tournament = draw.tournament
    tournament.champion = _champion(draw)
    tournament.status, tournament.ended_at = Tournament.Status.FINISHED, timezone.now()
    tournament.save(update_fields=["champion", "status", "ended_at"])
    pictures.forget([tournament.code])


def _champion(draw: Draw) -> Entry | None:
    """There is none if nobody came to the final, or nobody won a match. A side that was thrown out cannot be."""
    if draw.is_knockout:
        finals = [one for one in draw.fixtures if draw.is_final(one) and one.winner is not None]
        order = [
            one.numbers[one.winner or 0]
            for one in finals
            if one.second is not None or not draw.entries[one.first].withdrawn
        ]
    else:
        order = [row.entry for row in draw.standings() if row.points]
    fit = (n for n in order if any(one.user_id and one.status != Entrant.Status.REMOVED for one in draw.sides[n]))
    return next((draw.entries[number] for number in fit), None)
