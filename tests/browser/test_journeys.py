"""What a player comes to do, from end to end, in Chromium, WebKit and Firefox. Any script error fails the test."""

import re
from functools import partial

import pytest
from django.db import transaction

from accounts.services.guests import create_guest
from clubs.services import members
from games.engine import legal_moves
from games.engine.notation import write_board
from games.models import Match, Turn
from leaderboard.services import queueing
from tests.support import playing, ranked
from tests.support.cups import finish, play_out
from tests.support.engines import ENGINES, open_browsers
from tests.support.people import PASSWORD, new_user, session_of
from tests.support.site import PATIENCE, eventually, or_skip
from tests.support.tables import arrange, call_off_all
from tournaments.models import Tournament
from tournaments.services import entries
from training import collection


@pytest.fixture(scope="module", params=ENGINES)
def engine(request):
    return request.param


@pytest.fixture(scope="module")
def running(engine, tmp_path_factory):
    browsers = open_browsers(engine, tmp_path_factory.mktemp(engine))
    yield or_skip(browsers.__enter__)
    browsers.__exit__(None, None, None)


@pytest.fixture
def network(site, new_network):
    return new_network(site)


@pytest.fixture
def browsers(site, running, network):
    yield [browser.visit(network) for browser in running]
    for browser in running:
        browser.driver.get("about:blank")
    site.run(call_off_all)


def at_the_table(browser):
    browser.sees('#table[data-status="playing"]')
    return re.fullmatch(r"/t/(\w+)/", browser.path)[1]


def test_a_whole_game_against_bots_is_played_verified_and_gone_over_with_the_coach(browsers):
    player = browsers[1]
    player.go("/")
    player.tap(".options summary")
    player.tap('[name="quick_start"]')
    player.tap('[formaction="/play/bots/"]')
    at_the_table(player)

    turns = 0
    while playing.tap_out_a_move(player.evaluate, player.touch):
        turns += 1

    assert turns > 10
    assert player.text("#result-title") in {"You won!", "They won this one"}
    player.tap("#verify-link")
    player.sees("#verdict", "The deal was fair")
    player.driver.back()
    player.tap("#review-link")
    player.sees("#review-report", seconds=5 * PATIENCE)
    assert re.search(r"\d+%", player.text("#review-players"))
    player.tap("#review [data-closes]")
    player.tap("#step-on")
    player.sees('#timeline-graph .plot[aria-valuenow="2"]')
    player.sees('#table[data-version="2"]')


@transaction.atomic
def set_up(code, board, hand, strikes):
    """The bots hold no card, or one to lose to a strike, so the turn comes straight back to the player."""
    return arrange(code, board, f"{hand} 3C 3D", "9H" if strikes else "", "", "").version


def move_after(code, version):
    made = Turn.objects.filter(match__code=code, version=version + 1).first()
    match = Match.objects.get(code=code)
    return (
        made and match.state.turn == 0 and (made.facts[0]["by"], made.facts[0]["card"], write_board(match.state.board))
    )


def people_and_version(code):
    match = Match.objects.get(code=code)
    return [player.name for player in match.humans], match.version


def test_every_kind_of_move_is_made_through_a_dropped_connection_and_signing_up(site, engine, network, browsers):
    player = browsers[0]
    player.go("/")
    player.tap('[name="rules"][value="complex"]')
    player.tap('[formaction="/play/bots/"]')
    code = at_the_table(player)

    def choose(kind):
        board, hand, steps, _ = playing.MOVES[kind]
        version = site.run(set_up, code, board, hand, kind == "strike")
        player.sees(f'#table[data-my-turn][data-version="{version}"]')
        if kind == "sweep":
            network.condition = "dead"
            player.sees("#notice")
        player.tap(f'#hand [data-card="{hand.split()[0]}"]')
        for step in steps:
            player.tap("#actions button" if step == playing.BUTTON else f'.offer[data-spot="{step}"] .halo')
        if kind == "sweep":
            player.sees("#prompt-text", "Not played yet")
            network.condition = "good"
        return version

    for kind, (_, hand, _, result) in playing.MOVES.items():
        made = eventually(partial(site.run, move_after, code, choose(kind)))
        assert made == ("player", hand.split()[0], result), kind

    _, version = site.run(people_and_version, code)
    player.tap('[data-opens="menu"]')
    player.tap('[action$="/sign-up/"] button')
    fields = {"username": f"Noura {engine}", "email": f"{engine}@example.com", "password1": PASSWORD}
    for name, text in (fields | {"password2": PASSWORD}).items():
        player.type(f'[name="{name}"]', text)
    player.tap("form.form button.primary")
    assert at_the_table(player) == code
    player.sees("#table[data-my-turn]")
    assert site.run(people_and_version, code) == ([fields["username"]], version)


def seeds_and_chooser(code):
    """Once a person has a choice to make."""
    match = Match.objects.get(code=code)
    return match.state.turn < 2 and len(legal_moves(match.state)) > 1 and (match.seeds, match.state.turn, match.version)


def test_a_private_table_goes_from_its_link_to_the_first_moves_on_a_slow_network(site, network, browsers):
    host, guest = browsers
    network.page_delay = 1
    host.go("/")
    host.tap('[formaction="/play/friends/"]')
    host.sees("#share")
    link = host.run("return new URL(document.querySelector('#share').dataset.share).pathname")
    guest.go(link)
    guest.tap("#sit-1")
    host.sees('.room-seat[data-seat="1"]', "Here")
    host.tap('[name="rules"][value="joker"]')  # In which no hand folds.
    guest.sees(".room-terms", "Joker")

    network.pages.clear()
    host.tap("#start")
    code = at_the_table(host)
    assert at_the_table(guest) == code
    assert network.pages == [link, link], "each asks for the table once"
    kept = [browser.run("return JSON.parse(localStorage.receipts).pop().seed") for browser in browsers]
    moved = set()
    while len(moved) < 2:
        seeds, seat, version = eventually(lambda: site.run(seeds_and_chooser, code))
        assert seeds == [*kept, "", ""]
        browsers[seat].sees(f'#table[data-version="{version}"]')
        assert playing.tap_out_a_move(browsers[seat].evaluate, browsers[seat].touch)
        browsers[1 - seat].until("return document.querySelector('#table').dataset.version > arguments[0]", version)
        moved.add(seat)


def sign_in(*names):
    return [session_of(new_user(name)) for name in names]


def queue_two_more(prefix):
    ranked.search(*(users := ranked.players(2, prefix)))
    return users


def accept_when_asked(users):
    for user in users:
        queueing.keep_place(user.pk)
    if is_asked := ranked.check_of(users[0]):
        ranked.accept(*users)
    return is_asked


def test_a_ready_check_is_answered_and_leads_to_the_ranked_table(site, engine, network, browsers):
    sessions = site.run(sign_in, *(f"{name} {engine}" for name in ("Salem", "Hessa")))
    for browser, session in zip(browsers, sessions, strict=True):
        browser.visit(network, session).go("/ranked/")
        browser.tap("#find-match")
        browser.sees('[data-queue="waited"]')
    others = site.run(queue_two_more, engine)

    eventually(lambda: site.run(accept_when_asked, others))
    for browser in browsers:
        browser.tap("#ready-accept")

    for browser in browsers:
        browser.sees("#prompt-text", "Waiting for everyone")
    assert browsers[0].path == browsers[1].path


def test_a_lesson_the_daily_puzzle_and_the_first_bot(browsers):
    player = browsers[1]
    player.go("/learn/")
    for control in ('#hand [data-card="AS"]', '.offer[data-spot="0"] .halo'):
        player.tap(control)
    player.sees("#prompt-text", "Well done")

    player.go("/train/")
    player.tap("#daily")
    player.sees("#table[data-my-turn]")
    puzzle = collection.shipped()[player.run("return document.querySelector('#puzzle').action").split("/")[-2]]
    answer = f'[data-card="{puzzle.move(puzzle.answer).card}"][data-board="{puzzle.answer.split()[1]}"]'
    for control in ('[data-opens="menu"]', '#menu [data-opens="choices"]', f"#choice-list {answer}"):
        player.tap(control)
    player.run("document.querySelector('#actions .danger')?.click()")  # On some days the answer kills its own side.
    player.sees("#remark", "Solved!")

    player.go("/train/")
    player.tap("#play-next")
    at_the_table(player)
    player.sees('.plate[data-seat="1"] .name', "Soos")
    assert playing.tap_out_a_move(player.evaluate, player.touch)


def end_match(code):
    finish(Match.objects.get(code=code))


def tune_in(television, phone):
    phone.sees("#screen-code")
    television.go("/tv/")
    television.type('[name="code"]', phone.text("#screen-code"))
    television.tap("main .button.primary")


def enter_two_more(code):
    cup = Tournament.objects.get(code=code)
    for guest in (create_guest(), create_guest()):
        members.join(cup.club_id, guest)
        entries.join(cup.pk, guest)


def play_the_cup_out(code):
    play_out(Tournament.objects.get(code=code))


def test_a_club_holds_a_cup_whose_champion_is_on_the_television(site, engine, network, browsers):
    friend, organiser = browsers
    organiser.visit(network, *site.run(sign_in, f"Badr {engine}")).go("/clubs/new/")
    organiser.type('main [name="name"]', f"Majlis {engine}")
    organiser.tap('[name="players"][value="2"]')
    organiser.tap("main .button.primary.large")
    organiser.tap('a[href^="/tournaments/new/?club="]')
    organiser.sees('main [name="format"]')
    organiser.type('main [name="name"]', "Ramadan cup")
    organiser.tap("main .button.primary.large")
    organiser.tap("#enter")
    organiser.sees('[data-step="entered"]')
    friend.go(organiser.until("const link = new URL(share.dataset.share); return link.pathname + link.search"))
    friend.type('[name="own_name"]', "Hessa")
    friend.tap("main .button.primary.large")
    friend.tap("#enter")
    friend.sees('[data-step="entered"]')
    site.run(enter_two_more, cup := organiser.path.split("/")[2])
    organiser.sees("#entrants li:nth-child(4)")
    organiser.sees("#start:enabled")
    organiser.run("window.confirm = () => true")
    organiser.tap("#start")
    organiser.tap('[data-step="play"] a')
    for browser in browsers:
        browser.sees("#table[data-version]")

    site.run(play_the_cup_out, cup)
    organiser.tap("#onward")
    organiser.sees("#champion")
    champion = organiser.text("#champion")
    organiser.tap('form[action$="/screen/"] button')
    tune_in(friend, organiser)
    friend.sees("#champion", champion)


def test_the_television_follows_a_table_and_its_rematch_while_a_phone_shows_only_cards(site, browsers):
    television, host = browsers
    host.go("/")
    host.tap('[formaction="/play/friends/"]')
    host.tap("#start")
    code = at_the_table(host)
    for control in ('[data-opens="menu"]', "#cards-only", "#screen-form button"):
        host.tap(control)
    tune_in(television, host)
    host.tap("#television [data-closes]")
    television.sees('#table[data-status="playing"]')
    site.run(set_up, code, "5,30/11/-/-", "6S", False)
    host.tap('#own-moves [data-board="11,30/-/-/-"]')
    television.sees('.marble[data-colour="0"][data-cell="11"]')
    assert host.run("localStorage.clear(); return getComputedStyle(board).visibility") == "hidden"
    assert television.run("return document.querySelectorAll('#hand .card').length") == 0
    host.tap("#chat-button")
    host.tap('#chat [data-reaction="coffee"]')
    television.sees(".plate .reaction")

    site.run(end_match, code)
    television.sees("#prompt", "Victory")
    host.tap("#result .rematch button")
    television.sees('#table[data-status="playing"]')
    assert at_the_table(host) != code


def test_no_control_takes_a_tap_in_the_instant_that_it_appears(browsers):
    takes_taps = """(control) => getComputedStyle(control).pointerEvents !== "none" """
    for browser in browsers:
        browser.go("/rules/")
        add = "const made = document.querySelector('main').appendChild(document.createElement('button'));"
        assert browser.run(f"{add} return ({takes_taps})(window.made = made)") is False
        browser.until(f"return ({takes_taps})(made)")


def test_a_page_that_is_being_left_is_not_taken_for_the_next(network, browsers):
    browser = browsers[1]
    browser.go("/rules/")
    browser.run("window.isFirst = true")
    network.page_delay = 1

    browser.tap('.masthead a[href="/"]')

    assert browser.until("return window.isFirst ? 'the first' : location.pathname") == "/"
