import re
from datetime import timedelta

import pytest
from django.conf import settings
from django.db import transaction
from django.test import Client
from django.utils import timezone
from playwright.sync_api import expect

from accounts.models import User
from leaderboard.models import ReadyCheck, Ticket
from tests.support.browser import accessibility_violations
from tests.support.people import new_user
from tests.support.playing import code_of, make_a_move, wait_for_table
from tests.support.ranked import befriend, play, players
from tests.support.tables import arrange


def _sessions(*names):
    users = [new_user(name) for name in names]
    befriend(*users[:2])
    keys = []
    for user in users:
        (client := Client()).force_login(user)
        keys.append(client.session.session_key)
    return keys


def _near_the_end(code):
    """Each seat has a choice to make, and then the first seat's Two wins."""
    with transaction.atomic():
        match = arrange(code, "S1,S2,S3,S4/20/35,S2,S3,S4/60", "2S 3S", "2H 3H", "2D 8D", "2C 3C", turn=3)
    return [player.name for player in match.humans]


@pytest.fixture
def open_queue(still_site, new_page):
    def open_pages(*names, prepare=lambda page: None):
        pages = {name: new_page(still_site) for name in names}
        for page, key in zip(pages.values(), still_site.run(_sessions, *names), strict=True):
            page.context.add_cookies([{"name": settings.SESSION_COOKIE_NAME, "value": key, "url": still_site.url}])
            prepare(page)
            page.goto("/ranked/")
        return pages

    return open_pages


def test_four_browsers_queue_play_and_see_their_ratings_move(still_site, open_queue):
    pages = open_queue("Salem", "Noura", "Badr", "Hessa")
    salem, noura, badr, hessa = pages.values()
    salem.get_by_text("Queue with a friend").tap()
    salem.get_by_role("button", name="Invite").tap()
    noura.locator(".toast").get_by_role("button", name="Join").tap()
    expect(salem.locator("#queue")).to_contain_text("Your partner: Noura")
    badr.locator("#find-match").tap()
    expect(badr.locator('[data-queue="searching"]')).to_have_text("3")
    assert accessibility_violations(badr) == []
    badr.locator("#bots-meanwhile").tap()
    expect(badr.locator("#queue-dock")).to_be_visible()
    hessa.locator("#find-match").tap()

    for page in pages.values():
        page.locator("#ready-accept").tap()
    salem.wait_for_url("**/t/*/")
    code = code_of(salem)
    for page in pages.values():
        page.wait_for_url(f"**/t/{code}/")
        expect(page.locator(".plate[data-turn]")).to_be_attached()  # Not their hand, which may have folded.
    expect(salem.locator("body")).to_contain_text(re.compile(r"\+20.*[-−]20"))

    seated = [pages[name] for name in still_site.run(_near_the_end, code)]
    assert {*seated[0::2]} in ({salem, noura}, {badr, hessa})
    for page in (seated[3], seated[0]):
        page.reload()
        wait_for_table(page)
        make_a_move(page)

    for page in seated:
        expect(page.locator("#result .gain")).to_have_text(["+20"] * 2)
        expect(page.locator("#result .loss")).to_have_text([re.compile("[-−]20")] * 2)
    for page, rating in zip(seated[:2], ("1520?", "1480?"), strict=True):
        page.goto("/ranked/")
        expect(page.locator(".rule-choices .figure").first).to_have_text(rating)


def test_closing_the_tab_ends_the_search(open_queue):
    leaving, staying = open_queue("Fahad", "Dalal").values()
    for page in (leaving, staying):
        page.locator("#find-match").tap()
    expect(staying.locator('[data-queue="searching"]')).to_have_text("2")
    leaving.close()
    expect(staying.locator('[data-queue="searching"]')).to_have_text("1")
    staying.goto("/rules/")
    staying.locator("#queue-dock button").tap()
    expect(staying.locator("#queue-dock")).to_be_hidden()
    staying.goto("/ranked/")
    expect(staying.locator("#find-match")).to_be_visible()
    staying.get_by_role("link", name="Leaderboard").tap()
    expect(staying.get_by_role("heading", name="Seasons")).to_be_visible()
    assert accessibility_violations(staying) == []


# As on an iPhone: sound starts only inside a tap on this very page. It counts the notes that could be heard.
IPHONES_SOUND = """
    Object.defineProperty(navigator, "userActivation", {value: undefined});
    const start = OscillatorNode.prototype.start;
    OscillatorNode.prototype.start = function (at) {
        window.notesHeard = (window.notesHeard ?? 0) + this.context.madeInATap;
        start.call(this, at);
    };
    window.AudioContext = class extends AudioContext { madeInATap = Boolean(window.event?.isTrusted); };
"""


def _ask_if_ready(name):
    check = ReadyCheck.objects.create(deadline=timezone.now() + timedelta(minutes=5))
    Ticket.objects.filter(contenders__user__username=name).update(ready_check=check)


def _win_a_match(name):
    play([User.objects.get(username=name), *players(3, f"{name}Rival")])


def test_the_check_rings_and_an_answer_is_pending_until_the_server_has_it(still_site, open_queue):
    lost = []

    def prepare(page):
        def connect(socket):
            server = socket.connect_to_server()
            socket.on_message(lambda text: lost.append(text) if "accept" in text and not lost else server.send(text))

        page.add_init_script(IPHONES_SOUND)
        page.route_web_socket("**/ws/ranked/*", connect)

    page, friend = open_queue("Mona", "Yousef", prepare=prepare).values()
    friend.locator("#find-match").tap()
    expect(friend.locator("#leave-queue")).to_be_visible()
    friend.goto("/rules/")
    expect(friend.locator("#queue-note")).to_contain_text("turn sound on")
    friend.locator("h1").tap()
    expect(friend.locator("#queue-note")).to_be_empty()
    friend.locator("#queue-dock button").tap()
    expect(friend.locator("#queue-dock")).to_be_hidden()

    page.locator("#find-match").tap()
    expect(page.locator("#leave-queue")).to_be_visible()
    still_site.run(_ask_if_ready, "Mona")
    page.locator("#ready-accept").tap()
    assert page.evaluate("notesHeard") == 4
    expect(page.locator("#ready-note")).to_have_text("Sending your answer…")
    expect(page.locator("#ready-note")).to_contain_text("has not reached the site")
    page.locator("#ready-decline").tap()
    expect(page.locator("#ready-check")).to_be_hidden()
    expect(page.locator("#find-match")).to_be_visible()


def test_with_sockets_blocked_the_queue_says_why_and_can_still_be_left(still_site, open_queue):
    def block(page):
        page.route_web_socket("**/ws/ranked/*", lambda socket: socket.close())

    page, _ = open_queue("Reem", "Khalid", prepare=block).values()
    page.locator("#find-match").tap()
    expect(page.locator("#queue-note")).to_contain_text(re.compile("No match can be found.*try mobile data"))

    page.route("**/ranked/leave/", lambda route: route.abort(), times=1)
    page.locator("#leave-queue").tap()
    expect(page.locator("#queue-note")).to_contain_text("did not reach the site")
    page.locator("#leave-queue").tap()
    page.get_by_role("radio", name="Joker").check()

    still_site.run(_win_a_match, "Reem")
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(page.locator(".changes .change")).to_have_text("+20")
    expect(page.locator(".rule-choices .figure").first).to_have_text("1520?")
    expect(page.get_by_role("radio", name="Joker")).to_be_checked()
