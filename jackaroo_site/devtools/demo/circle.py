"""A lived-in club, with its night, a cup that has been won and another under way, and something to show under Train."""

import random
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.utils import timezone

from accounts.models import User
from clubs.models import Amendment, Club, Emblem, Role, Sitting
from clubs.services import line, members, nights, results
from games import engine, timing
from games.engine.snapshot import dump_rules
from games.models import Match, Review
from games.selectors.tables import with_seats
from games.services import reviews, rooms
from tournaments.models import Format, Tournament
from tournaments.selectors.draw import Draw
from tournaments.services import entries, organising
from training import collection
from training.models import Mistake
from training.selectors import today
from training.services import solving

WOODEN_GAMES, PUZZLES = 6, 5


def make_club(players: Sequence[User], chance: random.Random) -> Club:
    """The members' matches of the last two months are its games."""
    owner, rules = players[0], replace(engine.CLASSIC, king_moves=True)
    fields: dict[str, Any] = {"rule_fields": dump_rules(rules), "turn_seconds": timing.turn_seconds("normal")}
    fields["notice"] = "القهوة علينا هذا الأسبوع"
    club = members.found(owner, name="ديوانية تجريبية", emblem=Emblem.CUP, is_listed=True, **fields)
    for player in players[1:]:
        members.join(club.pk, player)
    members.set_role(club.pk, owner, club.memberships.get(user=players[1]).pk, Role.HELPER)
    lately = Match.objects.filter(ended_at__gt=timezone.now() - timedelta(days=60)).order_by("ended_at")
    for match in with_seats(lately):
        results.note_end(club, match)
        club.games.filter(match=match).update(played_at=match.ended_at)
    game = results.enter(club.pk, players[2], [players[2].pk], [players[3].pk])
    results.change(club.pk, players[3], game.pk, Amendment.Kind.DISPUTED, game.revision)
    _hold_night(club, players, chance)
    _hold_cup(club, "Demo cup", players[:8], chance, matches=7)
    _hold_cup(club, "كأس تجريبية", players[:12], chance, matches=len(players[:12]) // 2)
    _plan_cup(club, players[:6])
    return club


def open_rooms(players: Sequence[User]) -> None:
    """They stay in the lobby for ten minutes, as any room does whose host has gone."""
    for host, game, rated in [(players[1], "classic_duel", True), (players[2], "complex", False)]:
        room = rooms.open_room(host, engine.GAMES[game], timing.turn_seconds("normal"), rated=rated)
        rooms.set_open_to(room.pk, host.pk, Match.OpenTo.EVERYONE)


def solve_puzzles(player: User) -> None:
    for puzzle in [collection.daily(today()), *list(collection.shipped().values())[:PUZZLES]]:
        solving.try_move(player, puzzle, puzzle.view.moves.index(puzzle.move(puzzle.answer)))


def _hold_night(club: Club, players: Sequence[User], chance: random.Random) -> None:
    """One that has just ended, and next week's, with its first answers."""
    owner, zone = players[0], str(settings.JACKAROO_TIME_ZONE)
    night = nights.plan(club.pk, owner, zone=zone, weekly=True, boards=2, most_tables=0)
    for player in players:
        line.join(night.pk, player)
    for _ in range(WOODEN_GAMES):
        for sitting in night.sittings.filter(state=Sitting.State.WOODEN).order_by("pk")[:1]:
            line.say_who_won(night.pk, owner, sitting.pk, chance.randrange(2))
    nights.end(night.pk, owner, at_once=True)
    nights.plan(club.pk, owner, club.nights.current().get().local_start.replace(hour=21, minute=0), zone=zone)
    for player in players[1:8]:
        nights.reply(club.nights.current().get().pk, player, is_coming=chance.random() < 0.8)


def review_duels(player: User) -> None:
    """The latest few, since each takes the coach half a second. Their mistakes are due at once."""
    for result in player.results.filter(rule_set="classic_duel").order_by("-pk")[:4]:
        Review.objects.create(match_id=result.match_id)
    reviews.work()
    Mistake.objects.update(due_at=timezone.now())


def _plan_cup(club: Club, players: Sequence[User]) -> None:
    """Rated, and repeated on each of the club's nights."""
    fields = {"rule_fields": dump_rules(engine.GAMES["classic_duel"]), "turn_seconds": club.turn_seconds}
    cup = organising.create(players[0], club, name="Night cup", format=Format.SWISS, rated=True, repeats=True, **fields)
    for player in players:
        entries.join(cup.pk, player)


def _hold_cup(club: Club, name: str, players: Sequence[User], chance: random.Random, *, matches: int) -> None:
    """Over weeks and on the wooden board, so that it is still under way whenever the site is looked at."""
    fields: dict[str, Any] = {
        "rule_fields": dump_rules(engine.GAMES["classic_duel"]),
        "turn_seconds": club.turn_seconds,
    }
    fields |= {"pace": Tournament.Pace.WEEKS, "venue": Tournament.Venue.WOODEN}
    cup = organising.create(players[0], club, name=name, format=Format.KNOCKOUT, days_a_round=7, **fields)
    for player in players:
        entries.join(cup.pk, player)
    organising.start(cup.pk, players[0])
    for _ in range(matches):
        draw = Draw(Tournament.objects.get(pk=cup.pk))
        for fixture in draw.undecided[:1]:
            seen = organising.state_of(draw, fixture)
            organising.set_result(cup.pk, players[0], fixture.pk, "wooden", chance.randrange(2), seen)
