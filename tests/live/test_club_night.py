"""A whole night, played by outside clients through real sockets, while the site is killed under them."""

import random
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx
from websockets.exceptions import WebSocketException

from clubs.models import Club, Night, Sitting
from clubs.selectors import Results
from tests.support.people import new_user, sign_in
from tests.support.site import eventually
from tests.support.visitor import Visitor

NAMES = ["Salem", "Noura", "Badr", "Hessa", "Fahad", "Maha", "Omar", "Dana", "Khalid", "Reem", "Yousef"]
# By the number of games that have been played. The rest come at the start and stay to the end.
ARRIVES, LEAVES = {"Dana": 1, "Khalid": 3, "Reem": 5, "Yousef": 9}, {"Noura": 8, "Fahad": 12, "Dana": 15}
GAMES, KILLED_AFTER = 21, 7
DOWN = (httpx.TransportError, WebSocketException, OSError)


def make_owner():
    new_user("Salem")


def invitation():
    return Club.objects.get().invitation_url


def facts():
    """Each game's winner and loser, and who is at the wooden board."""
    night = Night.objects.get()
    games = [(str(*game.winners), str(*game.losers), game.how) for game in night.club.games.filter(status="counted")]
    board = Sitting.objects.filter(state="wooden").values_list("pk", flat=True).first()
    places = list(night.places.filter(stays_on=False).values_list("state", "ticket"))
    waiting, seated = ([ticket for state, ticket in places if state == wanted] for wanted in ("waiting", "seated"))
    # Nobody is seated ahead of somebody who has waited longer. One person alone has nobody to play.
    assert len(waiting) < 2 or max(seated, default=0) < min(waiting), places
    return games, board, night.status


def tally():
    night = Night.objects.get()
    return {one.players[0].name: (one.row.wins, one.row.losses) for one in Results(night.club).table(night.span)}


def take_part(person, club, is_over):
    """Go wherever the club's socket says. At a table, make a few moves, and then the second seat resigns."""
    chance = random.Random(person.name)
    while not is_over.is_set():
        with suppress(*DOWN), person.connect(f"/ws{club}") as socket:
            while not is_over.is_set():
                call = socket.receive()
                person.calls.append(call)
                if call["table"] and call["table"] not in person.finished:
                    play(person, call["table"], chance)
        time.sleep(0.1)


def play(person, code, chance):
    with person.table(code) as table:
        while (view := table.expect("view"))["status"] in {"starting", "playing"}:
            if view["status"] == "starting":
                table.send(type="seed", seed=f"{chance.getrandbits(128):032x}")
            elif view["version"] > 3 and view["seat"] == 1:
                table.send(type="resign")
            elif view["moves"]:
                table.send(type="play", version=view["version"], move=chance.choice(view["moves"])["id"])
    person.finished.add(code)


def test_eleven_people_two_tables_a_wooden_board_and_a_kill(start_site):
    site = start_site(JACKAROO_BOT_DELAY=0, JACKAROO_TURN_SECONDS=600)
    site.run(make_owner)
    people = {name: Visitor(site.url) for name in NAMES}
    owner = sign_in(people["Salem"], "Salem")
    club = owner.post("/clubs/new/", name="Majlis", players=2).headers["Location"]
    night = owner.post(f"{club}night/plan/", boards=1, most_tables=2).headers["Location"]
    for name, person in people.items():
        person.name, person.calls, person.finished = name, [], set()
        person.post(site.run(invitation), own_name=name)
    is_over, came, went, killed = threading.Event(), set(), set(), []

    def run_the_evening():
        games, board, status = site.run(facts)
        played = Counter(name for game in games for name in game[:2])
        for name, person in people.items():
            if name not in came and len(games) >= ARRIVES.get(name, 0):
                came.add(name)
                assert person.post(night, do="join").status_code == 302
            if name not in went and played[name] and len(games) >= LEAVES.get(name, 999):
                went.add(name)
                assert person.post(night, do="leave").status_code == 302
        if len(games) >= KILLED_AFTER and not killed:
            site.kill()
            killed.extend(games)
            site.start()
        if board and (status != "open" or 3 * sum(game[2] == "wooden" for game in games) <= len(games)):
            assert owner.post(night, do=f"won {len(games) % 2}", id=board).status_code == 302
        if status == "open" and len(games) >= GAMES and len(played) == len(NAMES):
            owner.post(night, do="end")
        return status == "over" and games

    with ThreadPoolExecutor(len(people)) as threads:
        playing = [threads.submit(take_part, person, club, is_over) for person in people.values()]
        try:
            games = eventually(run_the_evening, seconds=120)
        finally:
            is_over.set()
            site.kill()
    assert [each.exception() for each in playing] == [None] * len(people)

    wins, losses = (Counter(game[side] for game in games) for side in (0, 1))
    assert site.run(tally) == {name: (wins[name], losses[name]) for name in NAMES}
    assert (Counter(killed) <= Counter(games), went) == (True, set(LEAVES))
    assert sum(game[2] == "played" for game in games) <= len({code for one in people.values() for code in one.finished})
    calls = [call for person in people.values() for call in person.calls]
    assert all(any(call[told] for call in calls) for told in ("place", "board", "table"))
