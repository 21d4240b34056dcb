from django.conf import settings
from playwright.sync_api import expect

from clubs.services import members
from games.engine import CLASSIC, DUELS
from games.engine.snapshot import dump_rules
from games.services import rooms
from tests.support.browser import accessibility_violations
from tests.support.people import new_user, session_of
from tests.support.playing import wait_for_table
from tests.support.ranked import befriend

SMALL_PHONE = {"width": 390, "height": 664}


def _friends():
    """The second has a club and a table, so that their home page is as full as it gets."""
    users = [new_user(name) for name in ("Salem", "Noura")]
    befriend(*users)
    members.found(users[1], name="Diwaniya", rule_fields=dump_rules(CLASSIC), turn_seconds=25)
    rooms.open_room(users[1], DUELS["joker"], 25)
    return [session_of(user) for user in users]


def test_a_search_appears_on_the_home_page_and_is_offered_to_one_who_taps_play_now(still_site, new_page):
    salem, noura = pages = [new_page(still_site, viewport=SMALL_PHONE) for _ in range(2)]
    for page, key in zip(pages, still_site.run(_friends), strict=True):
        page.context.add_cookies([{"name": settings.SESSION_COOKIE_NAME, "value": key, "url": still_site.url}])
    noura.goto("/")
    expect(noura.locator("#lobby")).to_be_hidden()
    salem.goto("/ranked/?players=2")
    salem.locator("#find-match").tap()
    expect(noura.locator(".wish")).to_contain_text("Salem")
    last, tab_bar = (noura.locator(part).last.bounding_box() for part in (".starts .button", ".sections"))
    assert last["y"] + last["height"] <= tab_bar["y"]
    assert accessibility_violations(noura) == []

    noura.get_by_label("One on one").check()
    noura.get_by_role("button", name="Play now").tap()
    expect(salem.locator(".offers")).to_contain_text("Noura")
    noura.locator(".offers .wish").tap()
    for page in pages:
        page.locator("#ready-accept").tap()
    for page in pages:
        wait_for_table(page)
    assert salem.url == noura.url
