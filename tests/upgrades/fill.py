"""Fills an empty site with a little of everything, and prints what a test needs to know of it.

`add_release.py` runs this on a release's own code.
"""

import random
import re
from datetime import timedelta
from io import StringIO

from allauth.mfa.totp.internal.auth import TOTP, generate_totp_secret
from django.core.management import call_command
from django.db import transaction
from django.test import Client
from django.utils import timezone

from accounts.services import blocks, friends
from accounts.services.deletion import delete_account
from accounts.services.guests import create_guest
from clubs.models import Club, Role
from clubs.services import members, play
from games import engine
from games.bots import LEVELS
from games.engine.notation import write_board
from games.highlights import marbles_safe
from games.models import Match
from games.services import chat, dealing, reviews, rooms, saved_rules
from leaderboard.services import stakes
from moderation.services import filing, roles, sanctioning
from tests.support.cups import decide, draw_of, finish, fixture_at, new_club, new_cup, play_out, tables_of
from tests.support.people import PASSWORD, new_user
from tests.support.tables import fresh, new_match, play_turn, play_well
from tournaments.models import Tournament
from tournaments.services import entries, organising


def client_of(user):
    (client := Client(headers={"Host": "localhost", "Accept-Language": "en"})).force_login(user)
    return client


def log_in(user):
    return client_of(user).session.session_key


def standings_on(page):
    """Each name in a club's standings, with its wins and losses."""
    head, *rows = re.findall(r"(?s)<tr.*?</tr>", page[page.index('<table class="ranking">') :])
    titles, found = re.findall(r'<th scope="col">(.*?)</th>', head), {}
    for row in rows:
        cells = dict(zip(titles, re.findall(r"(?s)<t[dh][ >].*?</t[dh]>", row), strict=True))
        name = " ".join(sorted(re.findall(r"<bdi.*?>(.*?)</bdi>", cells["Name"])))
        found[name] = [int(re.search(r"\d+", cells[title])[0]) for title in ("Won", "Lost")]
    return found


def nearly_finish(match):
    """It stops at a person's choice, so that nothing moves until the test does."""

    def is_time(state):
        is_late = max(marbles_safe(state.board, team) for team in (0, 1)) >= (3 if match.rules.duel else 6)
        return is_late and not match.seats[state.turn].is_bot and len(engine.legal_moves(state)) > 1

    with transaction.atomic():
        dealing.deal(Match.objects.lock(match.pk))
    match = fresh(match)
    while not is_time(match.state):
        match = play_turn(match, LEVELS["medium"](engine.seat_view(match.state, match.state.turn)))
    return {"version": match.version, "board": write_board(match.state.board)}


def club_table(club, host, other):
    match, _is_called = play.open_table(club, host)
    rooms.take_seat(match.pk, other, 1)
    rooms.start(match.pk, host.pk)
    return match


def fill_a_club():
    """Every kind of member and of result, and a tournament in every state."""
    people = [*map(new_user, ("Dana", "فهد", "Omar", "Reem", "Tariq")), create_guest()]
    dana, fahad, omar, reem, tariq, guest = people
    leaver, barred, asking = map(new_user, ("Lulwa", "Ziyad", "Yousef"))
    club = new_club(*people, leaver, barred, name="مجلس الخميس", turn_seconds=None)
    for user, role in [(fahad, Role.HELPER), (barred, Role.BARRED)]:
        members.set_role(club.pk, dana, club.memberships.get(user=user).pk, role)
    Club.objects.update(needs_approval=True)
    members.join(club.pk, asking)
    page, home = client_of(dana), club.get_absolute_url()

    for players in [(dana, omar, fahad, reem), (tariq, guest, dana, omar), (reem, leaver, dana, omar)]:
        fields = zip(("winner", "winners_partner", "loser", "losers_partner"), players, strict=True)
        assert page.post(f"{home}result/", {name: user.pk for name, user in fields}).status_code == 302
    delete_account(leaver)
    finish(club_table(club, omar, reem))

    ours = {"organiser": dana, "club": club, "grace_minutes": 30}
    finished = new_cup(people[1:], name="Last winter", third_place=True, **ours)
    finish(first := tables_of(finished)[0])
    decide(finished, fixture_at(first), "corrected", 1)
    decide(finished, fixture_at(tables_of(finished)[0]), "walkover", 0)
    play_out(finished)
    organising.cancel(new_cup(people[:3], name="Rained off", **ours).pk, dana)

    knockout = new_cup(people[:5], name="كأس رمضان", **ours)
    entries.join(knockout.pk, guest)
    decide(knockout, fixture_at(tables_of(knockout)[0]), "wooden", 1)

    league = new_cup(people, "league", name="The long league", game="classic", days_a_round=7, **ours)
    wooden, live, offered = (draw := draw_of(league)).undecided
    decide(league, wooden, "wooden", 0)
    for fixture, number in [(live, live.first), (live, live.second), (offered, offered.first)]:
        entries.say_ready(league.pk, draw.sides[number][0].user, fixture.pk)

    swiss = new_cup(people[1:], "swiss", name="No club's", organiser=fahad, grace_minutes=30)
    for table in tables_of(swiss):
        finish(table)

    new_cup(people[:2], name="Next week", start=False, starts_at=timezone.now() + timedelta(days=7), **ours)
    call_command("open_cup", "--at", f"{timezone.now() + timedelta(hours=12):%H:%M}", stdout=StringIO())
    if hasattr(club, "nights"):  # adf84f1 had none.
        from clubs.services import nights

        night = nights.plan(club.pk, dana, timezone.now() + timedelta(days=2), zone="Asia/Kuwait", weekly=True)
        nights.reply(night.pk, omar, is_coming=True)

    tables = [club_table(club, dana, tariq), *(tables_of(cup)[0] for cup in (knockout, league, swiss))]
    return {
        "live": {table.code: nearly_finish(table) for table in tables},
        "home": home,
        "sessions": {user.name: log_in(user) for user in people},
        "standings": {of: standings_on(page.get(f"{home}?of={of}&month=all").text) for of in ("players", "pairs")},
        "night": page.get(f"{home}night/").get("Location"),
        "cups": {
            cup.get_absolute_url(): page.get(f"{cup.get_absolute_url()}state.json").json()
            for cup in Tournament.objects.order_by("pk")
        },
    }


def main():
    users = [new_user(name) for name in ("Salem", "نورة", "Badr", "Hessa", "Maha")]
    salem, noura, badr, hessa, maha = users
    guest = create_guest()
    sessions = {"Salem": log_in(salem), "Maha": log_in(maha), "guest": log_in(guest)}
    TOTP.activate(hessa, second_factor := generate_totp_secret())
    roles.appoint(None, maha, "moderator")
    friends.ask(salem, noura)
    friends.accept(noura, salem)
    friends.ask(hessa, salem)

    with transaction.atomic():
        dealing.deal(ranked := stakes.start_match(users[:4], "classic", pairs=[0]))
        casual = new_match(salem, badr, guest, rules=engine.COMPLEX, quick_start=True)
    chat.say(casual.pk, badr.pk, text="لا تعرف تلعب")
    for match in (ranked, casual):
        play_well(match.code)
        reviews.ask(fresh(match), salem.pk, "")
    reviews.work()
    filing.report(salem, badr, "abuse", match=fresh(casual))
    sanctioning.impose(maha, badr, "warn", "Be kind at the table")
    blocks.block(salem, badr)

    saved_rules.save(salem, "الديوانية", engine.JOKER)
    room = rooms.open_room(salem, engine.JOKER, 25)
    rooms.take_seat(room.pk, noura, 2)
    with transaction.atomic():
        game, chance = new_match(guest, kind=Match.Kind.BOTS, turn_seconds=600), random.Random(1)
    while game.version < 60 or game.state.turn or len(engine.legal_moves(game.state)) < 2:
        game = play_turn(game, chance.randrange(len(engine.legal_moves(game.state))))

    return {
        "club": fill_a_club(),
        "made_at": timezone.now().timestamp(),
        "password": PASSWORD,
        "second_factor": second_factor,
        "sessions": sessions,
        "finished": [ranked.code, casual.code],
        "rating": round(salem.ratings.get(kind="players").value),
        "room": room.code,
        "game": {"code": game.code, "version": game.version, "hand": game.state.hands[0]},
    }
