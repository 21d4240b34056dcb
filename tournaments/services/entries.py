"""Entering a tournament and leaving it, and the draw that turns its people into entries."""

import random
from collections.abc import Sequence
from itertools import islice

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Block, User
from accounts.refusals import NotAllowed, Refusal
from accounts.selectors.blocks import blocks, either_blocks
from accounts.services.naming import set_apart
from accounts.services.notifications import notify, withdraw
from clubs.selectors import membership
from games.services import rated
from games.services.seating import lock_user
from tournaments import formats, news
from tournaments.models import (
    FEWEST_ENTRIES,
    MOST_ENTRIES,
    READY_FOR,
    Change,
    Entrant,
    Entry,
    Fixture,
    Format,
    Tournament,
)
from tournaments.selectors.draw import Draw
from tournaments.services.advancing import advance, call_off

MOST_AT_ONCE = 10  # Tournaments that one player is in.
LOTS = 20  # Draws that are tried, to find one in which no partners have a block between them.
Status = Entrant.Status
_chance = random.SystemRandom()


class TooFew(Refusal):
    code = "too_few"


@transaction.atomic
def join(tournament_id: int, user: User, *, as_rated: bool | None = None) -> None:
    """It also checks the player in, and brings back one who left or missed a match. A latecomer is a reserve.

    `as_rated` is how the player's page showed the tournament.
    """
    lock_user(user)
    if not user.tournament_places.filter(tournament=tournament_id).exists():  # First: a new name locks their tables.
        set_apart(user, User.objects.filter(tournament_places__tournament=tournament_id))
    tournament = Tournament.objects.lock(tournament_id)
    if tournament.ended_at:
        raise Refusal(_("This tournament is over."))
    entrant = tournament.entrants.filter(user=user).first() or _newcomer(tournament, user)
    if entrant.status == Status.REMOVED or (tournament.club and not membership(tournament.club, user.pk)):
        raise NotAllowed(_("You cannot enter this tournament."))
    if as_rated not in {None, tournament.rated}:
        raise Refusal(_("The organiser has just changed whether it is rated. Look again before you enter."))
    if tournament.rated and not (entrant.entry and tournament.is_running):
        rated.check_player(user)
    entrant.status, entrant.must_agree = Status.IN, False
    entrant.checked_in |= tournament.is_checking_in or tournament.is_running
    withdraw(news.TERMS_CHANGED, tournament.code, user_id=user.pk)
    entrant.save()
    if entrant.entry:
        restore(entrant.entry)
    advance(tournament)


@transaction.atomic
def choose_partner(tournament_id: int, user: User, partner_id: int | None) -> None:
    """Somebody who has entered alone. With nobody, the pair is parted, which either of the two may do."""
    tournament = Tournament.objects.lock(tournament_id)
    own = tournament.entrants.filter(user=user, status=Status.IN).first()
    if not (own and tournament.is_open and tournament.chosen_partners and tournament.side_size == 2):
        raise NotAllowed
    if own.entry and partner_id:
        if own.entry.entrants.filter(pk=partner_id).exists():  # Each chose the other.
            return
        raise Refusal(_("Somebody has just chosen you as their partner. Part ways first, if you want another."))
    if own.entry:
        own.entry.delete()
    if partner_id:
        partner = tournament.entrants.filter(pk=partner_id, entry=None, status=Status.IN).exclude(user=user).first()
        if not (partner and partner.user_id) or either_blocks(user.pk, partner.user_id):
            raise Refusal(_("That player is not free to be your partner."))
        tournament.entrants.filter(pk__in=[own.pk, partner.pk]).update(entry=tournament.entries.create())
    advance(tournament)


@transaction.atomic
def leave(tournament_id: int, user: User) -> None:
    tournament = Tournament.objects.lock(tournament_id)
    if not tournament.ended_at and (entrant := tournament.entrants.filter(user=user, status=Status.IN).first()):
        drop(tournament, entrant, Status.LEFT)


@transaction.atomic
def say_ready(tournament_id: int, user: User, fixture_id: int) -> None:
    """Over weeks, or in place of the wooden board, a table opens when both sides have said so within 15 minutes."""
    draw = Draw(tournament := Tournament.objects.lock(tournament_id))
    number = draw.number_of(entrant := draw.entrant(user.pk))
    fixture = next((one for one in draw.undecided if one.pk == fixture_id and number in one.numbers), None)
    if not (fixture and number is not None and entrant and entrant.is_in and tournament.is_running):
        raise NotAllowed
    if fixture.has_table:
        return
    if not (tournament.is_over_weeks or fixture.state == Fixture.State.WOODEN):
        raise NotAllowed
    side = fixture.numbers.index(number)
    setattr(fixture, f"{('first', 'second')[side]}_ready_at", timezone.now())
    setattr(fixture, f"{('first', 'second')[side]}_offered", True)
    fixture.save()
    for other in [] if all(fixture.ready) else draw.sides[fixture.numbers[1 - side]]:
        if other.user:
            notify(
                other.user,
                news.OPPONENT_READY,
                sender=user,
                subject=str(fixture.pk),
                lasts=READY_FOR,
                code=tournament.code,
            )
    advance(tournament)


def make_the_draw(tournament: Tournament) -> None:
    """For a locked, open tournament. Whoever is left over, or did not check in, is a reserve."""
    entrants = list(tournament.entrants.filter(status=Status.IN, must_agree=False).order_by("pk"))
    here = [entrant for entrant in entrants if entrant.checked_in or not tournament.is_checking_in]
    sides = _sides(here, tournament.side_size)[:MOST_ENTRIES]
    if len(sides) < FEWEST_ENTRIES:
        players = FEWEST_ENTRIES * tournament.side_size
        raise TooFew(
            _("It needs at least %(players)d players, and has %(here)d.") % {"players": players, "here": len(here)}
        )
    tournament.entries.all().delete()
    tournament.entrants.filter(pk__in=[one.pk for one in here]).update(checked_in=True)
    _chance.shuffle(sides)
    made = Entry.objects.bulk_create(Entry(tournament=tournament, number=number) for number in range(len(sides)))
    for entry, side in zip(made, sides, strict=True):
        for entrant in side:
            entrant.entry = entry
    Entrant.objects.bulk_update([entrant for side in sides for entrant in side], ["entry"])
    tournament.rounds = min(
        tournament.swiss_rounds or formats.rounds_to_halve(len(sides)), formats.most_swiss_rounds(len(sides))
    )
    tournament.status, tournament.started_at, tournament.drawn = Tournament.Status.RUNNING, timezone.now(), len(sides)
    tournament.save()
    advance(tournament)


def drop(tournament: Tournament, entrant: Entrant, status: str) -> None:
    """One of a pair is replaced by the first reserve, if there is one, so that their partner can play on."""
    entry, entrant.status = entrant.entry, status
    entrant.save(update_fields=["status"])
    if entry and tournament.is_open:
        entry.delete()
    elif entry:
        here = tournament.entrants.filter(entry=None, status=Status.IN, checked_in=True, must_agree=False)
        reserve = here.exclude(user=None).order_by("pk").first()
        if reserve and tournament.side_size == 2 and not entry.withdrawn and _has_matches_to_come(tournament, entry):
            substitute(tournament, entrant, reserve, by=None)
        else:
            tournament.entries.filter(pk=entry.pk).update(withdrawn=True)
    advance(tournament)


def substitute(tournament: Tournament, out: Entrant, reserve: Entrant, *, by: User | None) -> None:
    """A match that has been dealt goes on as it is. One that has not is opened again."""
    entry = out.entry
    assert entry
    tournament.entrants.filter(pk=reserve.pk).update(entry=entry)
    tournament.entrants.filter(pk=out.pk).update(entry=None, status=Status.LEFT if out.is_in else out.status)
    restore(entry)
    draw = Draw(tournament)
    call_off(one for one in draw.undecided if entry.number in one.numbers and not draw.has_begun(one))
    tournament.changes.create(kind=Change.Kind.SUBSTITUTED, by=by, who=reserve.user, other=out.user)


def restore(entry: Entry) -> None:
    if all(entrant.is_in for entrant in entry.entrants.all()):
        Entry.objects.filter(pk=entry.pk).update(withdrawn=False)


def take_out(user: User, tournaments: QuerySet[Tournament], status: str) -> None:
    live = tournaments.filter(ended_at=None, entrants__user=user).order_by("pk")
    for tournament_id in live.values_list("pk", flat=True):
        tournament = Tournament.objects.lock(tournament_id)
        if not tournament.ended_at and (entrant := tournament.entrants.filter(user=user, status=Status.IN).first()):
            drop(tournament, entrant, status)


def hand_over(guest: User, user: User) -> None:
    """Where both had entered, the account keeps its own place, unless only the guest's is in the draw."""
    for tournament_id in guest.tournament_places.order_by("tournament").values_list("tournament", flat=True):
        tournament = Tournament.objects.lock(tournament_id)
        theirs, own = (tournament.entrants.filter(user=person).first() for person in (guest, user))
        if own and theirs and (own.entry_id or own.status == Status.REMOVED or not theirs.entry_id):
            if theirs.is_in and own.status != Status.REMOVED:
                own.status, own.checked_in = Status.IN, own.checked_in or theirs.checked_in
                own.save()
            if not tournament.ended_at:
                drop(tournament, theirs, Status.LEFT)
            continue
        if own:
            own.delete()
        tournament.entrants.filter(user=guest).update(user=user)
        news.announce(tournament_id)
    guest.organised.update(organiser=user)
    for field in ("by", "who", "other"):
        Change.objects.filter(**{field: guest}).update(**{field: user})


def _newcomer(tournament: Tournament, user: User) -> Entrant:
    """Somebody whom the organiser has blocked is told the same as somebody who was removed."""
    if tournament.organiser_id and blocks(tournament.organiser_id, user.pk):
        raise NotAllowed(_("You cannot enter this tournament."))
    if tournament.entrants.filter(status=Status.IN).count() >= tournament.most_entries * tournament.side_size:
        raise Refusal(_("This tournament is full: it has %(most)d entries.") % {"most": tournament.most_entries})
    if user.tournament_places.filter(tournament__ended_at=None, status=Status.IN).count() >= MOST_AT_ONCE:
        raise Refusal(_("One player can be in %(most)d tournaments at once.") % {"most": MOST_AT_ONCE})
    return Entrant(tournament=tournament, user=user)


def _has_matches_to_come(tournament: Tournament, entry: Entry) -> bool:
    """Beyond one that is being played, or a reserve could be champion without having held a card."""
    draw = Draw(tournament)
    own = [fixture for fixture in draw.fixtures if entry.number in fixture.numbers]
    if draw.is_knockout and any(one.is_over and draw.results[one.pairing] != entry.number for one in own):
        return False
    has_more_rounds = tournament.format != Format.LEAGUE and all(one.round < tournament.rounds for one in own)
    return has_more_rounds or any(not (one.is_over or draw.has_begun(one)) for one in own)


def _sides(here: Sequence[Entrant], size: int) -> list[list[Entrant]]:
    """Chosen pairs stay together, and the rest are paired by lot. An odd one out is whoever entered last."""
    if size == 1:
        return [[entrant] for entrant in here]
    chosen: dict[int | None, list[Entrant]] = {}
    for entrant in here:
        chosen.setdefault(entrant.entry_id, []).append(entrant)
    pairs = [pair for entry_id, pair in chosen.items() if entry_id and len(pair) == 2]
    alone = [entrant for entrant in here if not (entrant.entry_id and len(chosen[entrant.entry_id]) == 2)]
    del alone[len(alone) - len(alone) % 2 :]
    ids = [entrant.user_id for entrant in alone]
    estranged = set(
        map(frozenset, Block.objects.filter(blocker__in=ids, blocked__in=ids).values_list("blocker", "blocked"))
    )

    def lot() -> list[list[Entrant]]:
        drawn = iter(_chance.sample(alone, len(alone)))
        return [list(islice(drawn, 2)) for _pair in alone[::2]]

    def clashes(drawn: list[list[Entrant]]) -> int:
        return sum(frozenset(entrant.user_id for entrant in pair) in estranged for pair in drawn)

    return pairs + min((lot() for _try in range(LOTS)), key=clashes)
