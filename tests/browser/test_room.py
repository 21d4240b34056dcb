"""A private table's room is drawn again and again while people use it."""

from playwright.sync_api import expect

from tests.support.playing import wait_for_room


def open_room(page):
    page.goto("/")
    page.get_by_role("button", name="Play with friends").tap()
    wait_for_room(page)
    return page


def test_a_redraw_that_is_already_on_its_way_waits_for_an_open_menu(still_site, new_page):
    host = open_room(new_page(still_site))
    held = []
    host.route("**/*?live*", lambda route: held.append(route))
    with host.expect_request("**/*?live*"):
        host.get_by_role("switch", name="Quick start").check()
    host.locator("#manage-1").tap()

    host.evaluate("() => document.addEventListener('htmx:afterRequest', ({target}) => target.dataset.answered = 1)")
    assert held
    host.unroute("**/*?live*")  # Which lets the held request go on.
    expect(host.locator("#live[data-answered]")).to_be_attached()
    expect(host.locator("details[open]").get_by_role("button", name="Add a bot")).to_be_visible()

    host.locator("#manage-1").tap()
    expect(host.locator(".room-terms")).to_contain_text("Quick start")


def test_a_choice_made_while_the_scripts_are_still_loading_takes_effect(still_site, new_page):
    host = open_room(new_page(still_site))
    held = []
    host.route("**/htmx*.js", lambda route: held.append(route))
    host.reload(wait_until="commit")
    host.get_by_role("switch", name="Quick start").check()
    assert host.evaluate("typeof htmx") == "undefined"

    host.unroute("**/htmx*.js")

    expect(host.locator(".room-terms")).to_contain_text("Quick start")


def test_a_button_works_from_the_moment_that_it_is_drawn(still_site, new_page):
    host = open_room(new_page(still_site))
    host.evaluate(
        """() => new MutationObserver((_, observer) => {
          observer.disconnect();
          document.querySelector("[data-seat='1'] .room-menu button").click();
        }).observe(document.querySelector("#live"), {childList: true})"""
    )
    host.get_by_role("switch", name="Quick start").check()
    expect(host.locator(".room-seat[data-seat='1']")).to_contain_text("Bot")
