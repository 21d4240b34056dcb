"""Making tables and positions through the real services."""

import random
from contextlib import suppress
from dataclasses import replace

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from accounts.services.guests import create_guest
from games import engine
from games.bots import LEVELS
from games.engine.notation import read_board
from games.models import Match
from games.refusals import StaleVersion
from games.services import dealing, seating, turns
from tests.support.site import ARRANGED


def new_match(*users, rules=engine.CLASSIC, kind=Match.Kind.PUBLIC, seed=1, turn_seconds=25, **options):
    """A started match with these users from seat 0 on. None, or no user, leaves a seat to a bot."""
    secret = random.Random(seed).randbytes(32)
    match = seating.open_table(kind, replace(rules, **options), turn_seconds, "", secret=secret)
    for seat, user in enumerate(users or [create_guest()]):
        if user:
            seating.sit(match, user, seat=seat)
    if match.is_private:
        match.host, match.allow_spectators = match.humans[0].user, False
        match.save()
    seating.start(match)
    dealing.deal(match)
    return fresh(match)


def fresh(match):
    return Match.objects.get(pk=match.pk)


def arrange(code, board, *hands, turn=0, struck=False):
    """Put a match into a position. Each hand is like "7H AS"; a seat that is given none holds a Nine and an Eight."""
    (settings.DATA_DIR / ARRANGED).touch()
    match = Match.objects.get(code=code)
    hands = [*hands, *(f"9{suit} 8{suit}" for suit in "SHDC"[len(hands) :])]
    held = tuple(tuple(hand.split()) if seat in match.rules.seats else () for seat, hand in enumerate(hands))
    state = match.state._replace(board=read_board(board), hands=held, fire=(), turn=turn, struck=struck)
    match.advance(state, [], now=timezone.now())
    turns.store(match)
    return fresh(match)


def play_turn(match, move_id=0):
    turns.play_move(match.pk, seat=match.state.turn, version=match.version, move_id=move_id)
    return fresh(match)


def play_out(match, seed=0):
    """Play every seat at random to the end: some 500 turns."""
    chance = random.Random(seed)
    while match.is_playing:
        match = play_turn(match, chance.randrange(len(engine.legal_moves(match.state))))
    return match


def play_well(code):
    """Play every seat to the end as the medium bot would, whoever else is moving too."""
    while (match := Match.objects.get(code=code)).is_playing:
        with suppress(StaleVersion):
            play_turn(match, LEVELS["medium"](engine.seat_view(match.state, match.state.turn)))


def call_off_all():
    for match in Match.objects.live():
        with transaction.atomic():
            if not (locked := Match.objects.lock(match.pk)).ended_at:
                turns.end(locked, winner=None, void=True)


def win(match, team=0):
    """The short way to an ending. The record then holds a jump that no real match could."""
    safe, nearly = "-" if match.rules.duel else "S1,S2,S3,S4", f"{match.rules.gates[team]},S2,S3,S4"
    board = f"{nearly}/-/{safe}/-" if team == 0 else f"-/{nearly}/-/{safe}"
    while match.is_playing:
        match = arrange(match.code, board, *["KS", "AS"][1 - team :], turn=team)
        match = play_turn(match)
    return match
