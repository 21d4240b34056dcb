"""Forms in a tab that has been open for a while, or sent to a site that is full."""

from django.conf import settings
from django.test import Client
from playwright.sync_api import expect

from games.models import Match
from games.services import capacity
from tests.support.people import PASSWORD, new_user
from tests.support.playing import code_of, wait_for_table
from tests.support.visitor import Visitor


def _register(name):
    new_user(name)


def sign_in(page, name):
    page.locator("[name=login]").fill(name)
    page.locator("[name=password]").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").tap()


def test_forms_work_after_signing_in_elsewhere_and_a_refusal_stays_on_its_page(still_site, new_page):
    still_site.run(_register, "Noura")
    room = f"/t/{Visitor(still_site.url).start('/play/friends/')}/"
    home = new_page(still_site)
    in_room, other = home.context.new_page(), home.context.new_page()
    home.goto("/")
    in_room.goto(room)
    other.goto("/accounts/login/")
    sign_in(other, "Noura")
    other.wait_for_url("/")

    home.get_by_role("button", name="Play the bots").tap()
    home.wait_for_url("**/t/*/")

    assert Visitor(still_site.url).post(f"{room}room/sit/", seat=1).status_code == 302
    in_room.route("**/room/sit/", lambda route: route.continue_(post_data=_at_a_taken_seat(route.request)), times=1)
    in_room.locator("#sit-2").tap()
    expect(in_room.locator("#room-error")).to_contain_text("seat")
    in_room.locator("#sit-2").tap()
    expect(in_room.locator(".room-seat.mine")).to_contain_text("Noura")


def _at_a_taken_seat(request):
    """As when somebody else was a moment quicker."""
    return request.post_data.replace('name="seat"\r\n\r\n2', 'name="seat"\r\n\r\n1')


def test_what_was_typed_outlasts_an_expired_form_and_a_lost_login(still_site, new_page):
    still_site.run(_register, "Salem")
    page = new_page(still_site)
    page.goto("/accounts/login/?next=/settings/")
    page.context.clear_cookies()
    sign_in(page, "Salem")
    expect(page.get_by_role("button", name="Try again")).to_be_visible()
    assert PASSWORD not in page.content() + page.evaluate("JSON.stringify(sessionStorage)")
    page.get_by_role("link", name="Go back").tap()
    expect(page.locator("[name=login]")).to_have_value("Salem")
    sign_in(page, "Salem")

    page.locator("[name=country]").select_option("KW")
    page.context.clear_cookies(name="jackaroo_session")
    page.get_by_role("button", name="Save").tap()
    expect(page.locator(".notices .error")).to_contain_text("you are not signed in")
    sign_in(page, "Salem")
    expect(page.locator("[name=country]")).to_have_value("KW")


def _answer_when_full(form, cookies):
    """This process has a cache of its own, so the running site is not full."""
    capacity.note_full("of a test")
    client = Client(HTTP_HOST="127.0.0.1", HTTP_COOKIE=cookies, HTTP_ACCEPT_LANGUAGE="en")
    return client.post("/play/bots/", form, "application/x-www-form-urlencoded").text


def _rules_of(code):
    return Match.objects.get(code=code).rules.name


def test_a_full_site_tries_again_by_itself_and_opens_the_game_that_was_asked_for(still_site, new_page):
    def turn_away(route):
        cookies = "; ".join(f"{cookie['name']}={cookie['value']}" for cookie in page.context.cookies())
        form = route.request.post_data.replace("rules=classic", "rules=joker")
        route.fulfill(status=503, content_type="text/html", body=still_site.run(_answer_when_full, form, cookies))

    page = new_page(still_site)
    page.clock.install()
    page.goto("/")
    page.route("**/play/bots/", turn_away, times=1)
    page.get_by_role("button", name="Play the bots").tap()
    expect(page.get_by_role("heading", name="Every table is taken")).to_be_visible()
    expect(page.locator("#retry-in")).not_to_be_empty()
    wait = int(page.locator("#retry").get_attribute("data-seconds"))
    page.clock.run_for(1000 * wait)  # No longer, or a second try would cut off the first.
    wait_for_table(page)
    assert still_site.run(_rules_of, code_of(page)) == "joker"


def _tables_opened():
    return Match.objects.count()


def test_a_form_whose_answer_was_lost_opens_one_table_and_a_later_one_opens_another(still_site, new_page):
    def lose_the_answer(route):
        route.fetch(max_redirects=0)
        route.abort()

    page, before = new_page(still_site), still_site.run(_tables_opened)
    page.goto("/")
    page.route("**/play/friends/", lose_the_answer, times=1)
    with page.expect_event("load"):  # Of the browser's own error page.
        page.locator('[formaction="/play/friends/"]').tap()
    for count in (1, 2):
        page.go_back()
        page.context.clear_cookies(name=settings.SESSION_COOKIE_NAME)  # A host would be led back to their own room.
        page.locator('[formaction="/play/friends/"]').tap()
        expect(page.locator(".room-seat.mine")).to_be_visible()
        expect(page.locator("#unloaded")).to_have_count(0)
        assert still_site.run(_tables_opened) == before + count


def test_a_page_that_has_slept_catches_up_unless_something_was_being_filled_in(still_site, new_page):
    page = new_page(still_site)
    page.clock.install()
    page.goto("/")
    with page.expect_navigation():
        page.clock.fast_forward("08:00:00")
    page.locator(".options summary").tap()
    page.locator('[name="quick_start"]').check()
    page.evaluate("window.isTheSamePage = true")
    page.clock.fast_forward("08:00:00")
    page.locator(".options summary").tap()
    assert page.evaluate("window.isTheSamePage")
