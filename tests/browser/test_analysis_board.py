"""Last night's argument settled on a phone, and a result that the coach has seen unasked."""

import re

from django.conf import settings
from django.db import transaction
from django.test import Client
from playwright.sync_api import expect

from games.layout import layout
from games.services import turns
from tests.support.browser import accessibility_violations
from tests.support.people import new_user
from tests.support.tables import new_match, play_turn

PLAN = layout(2)


def spot(page, point):
    box = page.locator("#board").bounding_box()
    return box["x"] + box["width"] * (0.5 + point.x / 920), box["y"] + box["height"] * (0.5 + point.y / 920)


def test_a_position_is_set_up_shared_answered_followed_and_played_out(site, new_page):
    page = new_page(site)
    page.goto("/analysis/")
    for colour, slot, cell in [(0, 0, 20), (0, 1, 73), (1, 0, 25)]:
        page.touchscreen.tap(*spot(page, PLAN.sides[colour].home[slot]))
        page.touchscreen.tap(*spot(page, PLAN.track[cell]))
    for rank in ("2", "5", "K", "K"):
        page.locator("#deck").get_by_role("button", name=rank, exact=True).click()
    page.locator('#held [data-card="KH"]').click()
    expect(page).to_have_url(re.compile(r"position=classic\+20,73/25/-/-\+0\+2S,5S,KS$"))
    assert accessibility_violations(page) == []

    friend = new_page(site, language="ar")
    friend.goto(page.locator("#share").get_attribute("data-share"))
    expect(friend.locator("#held .card")).to_have_count(3)
    expect(friend.locator("#options li, .arrow")).to_have_count(0)
    friend.locator("#ask").click()
    expect(friend.locator("#options li")).to_have_count(5)
    expect(friend.locator(".arrow")).to_have_count(1)
    friend.locator("#options li > button").last.click()
    expect(friend.locator(".arrow")).to_have_count(2)
    assert accessibility_violations(friend) == []

    friend.locator(".why button").click()
    expect(friend.locator('#seats [value="1"]')).to_be_checked()
    friend.locator("#deal").click()
    friend.locator("#ask").click()
    expect(friend.locator("#held .card")).to_have_count(3)
    expect(friend.locator("#options .chosen")).to_be_visible()
    friend.locator("#step-back").click()
    expect(friend.locator("#options li")).to_have_count(5)

    friend.locator("#play-out").click()
    friend.locator('#hand [data-card="KS"]').click()
    friend.locator(".offer.target").click()
    expect(friend.locator("#table[data-my-turn] #hand .card")).to_have_count(2)
    friend.reload()
    expect(friend.locator("#table[data-my-turn] #hand .card")).to_have_count(2)


def short_game():
    client = Client()
    client.force_login(user := new_user("Noura"))
    with transaction.atomic():
        match = new_match(user, quick_start=True)
        for _ in range(12):
            match = play_turn(match)
        turns.end(match, winner=0)
    return match.code, client.cookies[settings.SESSION_COOKIE_NAME].value


def test_marbles_are_placed_by_keyboard_and_step_over_each_other(site, new_page):
    page = new_page(site, desktop=True)
    page.goto("/analysis/")
    page.locator("#share").focus()
    page.keyboard.press("Tab")
    page.keyboard.press("Tab")
    expect(page.locator("#status")).to_contain_text("Up and down pick a marble")
    for key in ["ArrowRight", "ArrowDown", "ArrowRight", "ArrowRight", "ArrowDown", "ArrowLeft"]:
        page.keyboard.press(key)
    expect(page).to_have_url(re.compile(r"position=classic\+0,2,S4/-/-/-"))
    expect(page.locator("#status")).to_have_text("blue: in safe cell 4")
    page.keyboard.press("Delete")
    expect(page).to_have_url(re.compile(r"position=classic\+0,2/-/-/-"))


def test_a_move_far_down_a_long_answer_gets_its_reason_when_it_is_tapped(site, new_page):
    page = new_page(site)
    page.goto("/analysis/?position=classic+5,25,45/10,30/15/22+0+7,J")
    page.locator("#ask").click()
    page.locator("#options li > button").last.click()
    expect(page.locator("#options li:last-child .why p")).to_contain_text("marble")


def test_the_result_shows_accuracy_unasked_and_a_moment_of_the_replay_opens_on_the_board(site, new_page):
    code, session = site.run(short_game)
    page = new_page(site)
    page.context.add_cookies([{"name": settings.SESSION_COOKIE_NAME, "value": session, "url": site.url}])
    page.goto(f"/t/{code}/")
    expect(page.locator("#own-accuracy")).to_contain_text("Your accuracy")
    page.goto(f"/t/{code}/replay/?at=6")
    page.locator('[data-opens="menu"]').click()
    page.locator("#analyse").click()
    expect(page.locator("#played .card")).to_have_count(5)
    expect(page.locator("#ask")).to_be_visible()
