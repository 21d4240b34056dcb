"""A club's night, as its people and its television see it, with no page reloaded by hand."""

import pytest
from django.conf import settings
from playwright.sync_api import expect

from clubs.models import Club
from clubs.services import nights
from games import engine
from games.engine.snapshot import dump_rules
from tests.support.browser import accessibility_violations
from tests.support.cups import new_club, new_cup
from tests.support.people import new_user, session_of
from tests.support.playing import wait_for_table


def make_club():
    club = new_club(owner := new_user("Salem"), rule_fields=dump_rules(engine.GAMES["classic_duel"]))
    return club.get_absolute_url(), session_of(owner)


def test_from_the_link_to_the_picture(site, new_page):
    club, session = site.run(make_club)
    owner, television, noura, badr = pages = [new_page(site, desktop=n == 1) for n in range(4)]
    for page in pages:
        page.on("dialog", lambda question: question.accept())
    owner.context.add_cookies([{"name": settings.SESSION_COOKIE_NAME, "value": session, "url": site.url}])
    owner.goto(club)
    owner.get_by_role("link", name="Set the club’s night").click()
    owner.check("[name=boards][value='1']")
    owner.check("[name=most_tables][value='0']")
    assert accessibility_violations(owner) == []
    owner.get_by_role("button", name="Save").click()
    link = owner.locator("#share").get_attribute("data-share")
    owner.get_by_role("button", name="Show on a TV").click()
    television.goto("/tv/")
    television.get_by_role("textbox").fill(owner.inner_text("#screen-code"))
    television.keyboard.press("Enter")
    owner.get_by_role("link", name="Done").click()
    owner.click("#join")
    for page, name in [(noura, "Noura"), (badr, "Badr")]:
        page.goto(link)
        page.get_by_label("Your name").fill(name)
        page.get_by_role("button", name="Join the club").click()
        page.click("#join")
        expect(page.locator(".own-place")).to_be_visible()
    expect(badr.locator(".own-place")).to_have_text("You are number 1 in the line")
    expect(television.locator(".waiting li")).to_have_text(["Badr"])
    assert accessibility_violations(badr) == []

    badr.goto(club)
    owner.locator("[value='won 0']").click()
    expect(noura.locator(".own-place")).to_have_text("You are number 1 in the line")
    expect(badr.locator("#cup-dock")).to_be_visible()
    badr.locator(".club-now").dispatch_event("refresh")
    expect(badr.locator("#standings tbody tr")).to_have_count(2)

    owner.get_by_role("link", name="Change the night").click()
    owner.check("[name=boards][value='0']")
    owner.check("[name=most_tables][value='1']")
    owner.get_by_role("button", name="Save").click()
    expect(owner.locator(".own-place")).to_be_visible()
    noura.locator("[value='won 1']").click()  # Badr has beaten Salem, and meets Noura on the site.
    badr.locator("#cup-dock[href^='/t/']").click()
    wait_for_table(noura)
    expect(television.locator(".board-art")).to_be_visible()

    owner.get_by_role("button", name="End the night").click()
    owner.get_by_role("button", name="End it now").click()
    expect(owner.locator(".cup-picture img")).to_have_js_property("naturalWidth", 1200)
    expect(television.locator(".honours")).to_contain_text("Won most")


def live_page(kind):
    club = new_club(owner := new_user(f"Owner {kind}"), rule_fields=dump_rules(engine.GAMES["classic_duel"]))
    night = nights.plan(club.pk, owner, zone="UTC", boards=1)
    shown = {"club": club, "night": night, "cup": new_cup([], start=False, organiser=owner, club=club)}[kind]
    return club.pk, shown.get_absolute_url(), session_of(owner)


def rename_and_pin(club_id, words):
    Club.objects.filter(pk=club_id).update(name=words, notice=words)


@pytest.mark.parametrize("kind", ["club", "night", "cup"])
def test_a_redraw_keeps_the_buttons_that_have_not_changed_since_a_new_one_takes_no_tap(site, new_page, kind):
    club_id, path, session = site.run(live_page, kind)
    page = new_page(site)
    page.context.add_cookies([{"name": settings.SESSION_COOKIE_NAME, "value": session, "url": site.url}])
    page.goto(path)
    part = page.locator("[data-refresh]")
    buttons = part.locator(".button").element_handles()

    site.run(rename_and_pin, club_id, "Dinner is at nine")
    part.dispatch_event("refresh")

    expect(part).to_contain_text("Dinner is at nine")
    assert {button.evaluate("button => button.isConnected") for button in buttons} == {True}
