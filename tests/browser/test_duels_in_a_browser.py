"""A duel of each kind, from its first tap to its result."""

import re

from django.conf import settings
from django.db import transaction
from playwright.sync_api import expect

from tests.support.browser import accessibility_violations
from tests.support.people import new_user, session_of
from tests.support.playing import (
    code_of,
    make_a_move,
    offered,
    play_to_the_end,
    set_position,
    shown_board,
    tap_card,
    tap_spot,
    wait_for_room,
    wait_for_table,
)
from tests.support.ranked import befriend
from tests.support.tables import arrange


def _friends(*names):
    befriend(*(users := [new_user(name) for name in names]))
    return [session_of(user) for user in users]


def two_friends(site, new_page, *names):
    pages = [new_page(site) for _ in names]
    for page, key in zip(pages, site.run(_friends, *names), strict=True):
        page.context.add_cookies([{"name": settings.SESSION_COOKIE_NAME, "value": key, "url": site.url}])
    return pages


def _near_the_end(code):
    with transaction.atomic():
        arrange(code, "20/36,S2,S3,S4/-/-", "2S 3S", "AH 9H")


def finish(site, pages):
    """Each makes a move, and seat 1's wins. Gives the pages in the order of their seats."""
    for page in pages:
        expect(page.locator(".plate[data-turn]")).to_be_attached()
    site.run(_near_the_end, code_of(pages[0]))
    pages = sorted(pages, key=lambda page: page.locator("#table").get_attribute("data-own-seat"))
    for page in pages:
        page.reload()
        wait_for_table(page)
        make_a_move(page)
    expect(pages[0].locator("#result-title")).to_have_text("You lost this one")
    expect(pages[1].locator("#result-title")).to_have_text("You won the duel!")
    return pages


def test_a_visitor_plays_a_whole_duel_against_a_bot_and_goes_over_it(site, new_page):
    page = new_page(site, language="ar")
    page.goto("/")
    page.get_by_label("واحد ضد واحد").tap()
    page.locator('[formaction="/play/bots/"]').first.tap()
    wait_for_table(page)
    expect(page.locator(".marble")).to_have_count(8)
    expect(page.locator(".plate")).to_have_count(2)

    assert play_to_the_end(page) > 5

    code = code_of(page)
    winner = page.request.get(f"/t/{code}/record.json").json()["winner"]
    assert shown_board(page).split("/")[winner] == "S1,S2,S3,S4"
    expect(page.locator("#result-title")).to_have_text(["فزت بالمواجهة!", "خسرت هذه المرة"][winner])
    page.locator("#review-link").tap()
    expect(page.locator("#review-players li")).to_have_count(2)
    assert not re.search("شريك|فريق", page.locator("body").text_content().partition('{"')[0])
    page.goto(f"/t/{code}/verify/")
    expect(page.locator('[data-result="proved"]')).to_be_attached()


def test_a_challenge_becomes_a_private_duel(still_site, new_page):
    salem, noura = pages = two_friends(still_site, new_page, "Salem", "Noura")
    for page in pages:
        page.goto("/friends/")
    expect(salem.locator(".portrait.online")).to_be_attached()
    salem.get_by_role("button", name="Challenge").tap()
    wait_for_room(salem)
    expect(salem.locator(".room-seat")).to_have_count(2)
    assert accessibility_violations(salem) == []
    noura.locator(".toast").get_by_role("button", name="Play").tap()
    finish(still_site, pages)


def test_one_who_searches_for_either_gets_a_ranked_duel(still_site, new_page):
    pages = two_friends(still_site, new_page, "Badr", "Hessa")
    for page, wanted in zip(pages, ("Either", "One on one"), strict=True):
        page.goto("/ranked/")
        page.get_by_role("radio", name=wanted, exact=True).tap()
        page.locator("#find-match").tap()
    for page in pages:
        expect(page.locator(".ready-seats li:visible")).to_have_count(2)
        page.locator("#ready-accept").tap()
    loser, winner = finish(still_site, pages)
    expect(winner.locator("#result .gain")).to_have_text("+20")
    loser.goto("/ranked/")
    expect(loser.locator(".rule-choices label").first.locator(".figure")).to_have_text(["1500?", "1480?"])


def test_a_red_jack_and_a_black_one_each_offer_their_own_move(still_site, new_page):
    page = new_page(still_site)
    page.goto("/")
    page.get_by_label("One on one").tap()
    page.get_by_role("button", name="Play with friends").tap()
    wait_for_room(page)
    page.get_by_text("House rules", exact=True).tap()
    page.get_by_label("Red Jack moves 11").tap()
    expect(page.locator(".room-house")).to_contain_text("goes forward 11")
    page.locator("#start").tap()
    wait_for_table(page)
    set_position(still_site, page, "5/43/-/-", "JS JH", "9C 8C")
    expect(page.locator("#hand .power")).to_have_text(["Swap", "Forward 11"])
    tap_card(page, "JS")
    assert offered(page, "target") == {"43"}
    tap_card(page, "JH")
    tap_spot(page, "16")
    expect(page.locator('.marble[data-cell="16"]')).to_be_attached()


def test_the_lesson_leads_to_a_duel(still_site, new_page):
    page = new_page(still_site)
    page.goto("/learn/duel/")
    tap_card(page, "6H")
    tap_spot(page, "36")
    page.get_by_role("button", name="Next").tap()
    page.get_by_role("button", name="Duel a bot").tap()
    page.wait_for_url("**/t/*/")
    expect(page.locator(".marble")).to_have_count(8)
