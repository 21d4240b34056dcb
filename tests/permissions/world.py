"""One player's belongings, and five people who are not that player."""

from datetime import timedelta

from allauth.usersessions.models import UserSession
from django.db import transaction
from django.test import Client
from django.utils import timezone

from accounts.models import Block, Friendship, Notification, Sanction, User
from accounts.services import friends, sanctions
from accounts.services.guests import create_guest
from clubs.models import Club, Membership, Role
from clubs.services import members, nights, play
from games import engine
from games.models import ChatLine, Match, Player, SavedRules, ShortCode
from games.services import chat, presence, rooms, saved_rules, screens
from leaderboard.models import Contender, Ticket
from leaderboard.services import queueing
from moderation.models import Appeal
from tests.support.cups import new_club, new_cup
from tests.support.people import new_user
from tests.support.tables import arrange, new_match, win
from tournaments.models import Entrant, Fixture, Tournament
from training import collection
from training.models import Mistake

OUTSIDERS = ("stranger", "guest", "wrong", "blocked", "barred")
SAID = "Only for this table"
HAND = ("2H", "3S", "6D")


@transaction.atomic
def build():
    """Gives the values that the table's addresses are filled with, and each outsider's session key."""
    owner, friend, asker = (new_user(name) for name in ("Salem", "Noura", "Hessa"))
    people = {"stranger": None, "guest": create_guest(), "wrong": new_user("Badr"), "blocked": new_user("Fahad")}
    people["barred"] = new_user("Jassim")
    Block.objects.create(blocker=owner, blocked=people["blocked"])
    friends.follow_link(friend, owner)
    friends.ask(asker, owner)
    saved_rules.save(owner, "Family", engine.COMPLEX)
    room = rooms.open_room(owner, engine.CLASSIC, 3600)
    rooms.take_seat(room.pk, friend, 1)
    private, public = (
        arrange(new_match(owner, kind=kind, turn_seconds=3600).code, "5,20/30/45/60", " ".join(HAND))
        for kind in (Match.Kind.PRIVATE, Match.Kind.BOTS)
    )
    for match in (room, private):  # Or the site would hand the owner's seat on, and an outsider get the blame.
        presence.arrive(match.pk, owner.pk, "elsewhere")
    assert not Match.objects.filter(due_at__lt=timezone.now() + timedelta(minutes=30))
    club = new_club(owner, friend, people["barred"], name="Secret majlis")
    members.set_role(club.pk, owner, club.memberships.get(user=people["barred"]).pk, Role.BARRED)
    club_table, _ = play.open_table(club, owner)
    presence.arrive(club_table.pk, owner.pk, "elsewhere")
    ended = new_match(owner, friend, kind=Match.Kind.PRIVATE, seed=99)
    for match in (ended, private, room):
        chat.say(match.pk, owner.pk, text=SAID)
    cup, club_cup = (
        new_cup([friend], organiser=owner, club=club if own else None, start=False) for own in (False, True)
    )
    running = new_cup(3, organiser=owner, days_a_round=7)
    screens.show_table(private.pk, owner.pk)
    values = {
        "club": club.code,
        "night": nights.plan(club.pk, owner, zone="UTC").code,
        "invitation": club.invitation,
        "member": club.memberships.get(user=friend).pk,
        "cup": cup.code,
        "club_cup": club_cup.code,
        "running": running.code,
        "fixture": running.fixtures.last().pk,
        "entrant": cup.entrants.get().pk,
        "screen": Match.objects.get(pk=private.pk).screen_key,
        "cup_screen": cup.screen_key,
        "club_screen": club_cup.screen_key,
        "club_table": club_table.code,
        "owner": owner.pk,
        "friend": friend.pk,
        "room": room.code,
        "sitter": room.players.get(user=friend).pk,
        "private": private.code,
        "public": public.code,
        "version": public.version,
        "ended": win(ended).code,
        "mistake": Mistake.objects.create(
            result=owner.results.last(), version=2, answers=[], due_at=ended.created_at
        ).pk,
        "puzzle": next(iter(collection.shipped())),
        "saved": owner.saved_rules.get().pk,
        "note": owner.notifications.latest("pk").pk,
        "token": friends.settings_of(owner).link_token,
        "device": UserSession.objects.create(user=owner, session_key=_log_in(owner), ip="127.0.0.1").pk,
    }
    return values, {role: user and _log_in(user) for role, user in people.items()}


def add_what_passes():
    """Things that a running site would expire, or that would stand in the owner's way there."""
    owner, friend = (User.objects.get(username=name) for name in ("Salem", "Noura"))
    ticket = queueing.invite(owner, friend, "classic", address="")
    return {"ticket": ticket.pk, "sanction": sanctions.impose(owner, "warn", "Stalling").pk}


def belongings():
    """Everything of the owner's that an outsider could spoil."""
    owner = User.objects.get(username="Salem")
    tables = Match.objects.filter(players__user=owner)
    rows = [
        User.objects.filter(pk=owner.pk),
        tables,
        *(model.objects.filter(match__in=tables) for model in (Player, ShortCode, ChatLine)),
        *(model.objects.filter(user=owner) for model in (Notification, UserSession, Sanction, Contender)),
        *(model.objects.all() for model in (Appeal, Club, Membership, Fixture, Entrant)),
        Tournament.objects.filter(organiser=owner),
        Ticket.objects.filter(contenders__user=owner),
        SavedRules.objects.filter(owner=owner),
        Block.objects.filter(blocker=owner),
    ]
    stored = [list(found.order_by("pk").values(*_steady_fields(found.model))) for found in rows]
    return [*stored, Friendship.objects.exclude(accepted_at=None).count()]


def secrets():
    """What no answer to an outsider may hold."""
    live = [bytes(match.secret).hex() for match in Match.objects.live()]
    own = [SAID, Club.objects.get().invitation, User.objects.get(username="Salem").email]
    return [*live, *(f'"{card}"' for card in HAND), *own]


def _steady_fields(model):
    """Not those that the server moves by itself, as when a busy machine looks to it like an outage."""
    moving = {"revision", "deadline", "due_at", "pause_ends_at", "deserted_at", "gone_at", "secret"}
    return [field.name for field in model._meta.fields if field.name not in moving]


def _log_in(user):
    (client := Client()).force_login(user)
    return client.session.session_key
