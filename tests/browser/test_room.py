"""A private table's room is drawn again and again while people use it."""

from django.conf import settings
from playwright.sync_api import expect

from tests.support.people import new_user, session_of
from tests.support.playing import code_of, shown_board, wait_for_room, wait_for_table
from tests.support.site import eventually


def open_room(page):
    page.goto("/")
    page.get_by_role("button", name="Play with friends").tap()
    wait_for_room(page)
    return page


def test_a_redraw_leaves_an_open_menu_and_every_unchanged_button_in_place(still_site, new_page):
    host, guest = open_room(new_page(still_site)), new_page(still_site)
    host.get_by_role("switch", name="Quick start").check()
    expect(host.locator(".room-terms")).to_contain_text("Quick start")
    host.locator("#manage-2").tap()
    host.evaluate("window.before = [...document.querySelectorAll('#sit-3, #short-code, details[open]')]")

    guest.goto(host.url)
    guest.locator("#sit-1").tap()

    expect(host.locator('[data-seat="1"] small')).to_have_text("Here")
    assert host.evaluate("before.map((each) => each.isConnected)") == [True] * 3
    host.locator("details[open]").get_by_role("button", name="Add a bot").tap()
    expect(host.locator('[data-seat="2"] small')).to_have_text("Bot")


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
        }).observe(document.querySelector("#live"), {childList: true, subtree: true})"""
    )
    host.get_by_role("switch", name="Quick start").check()
    expect(host.locator(".room-seat[data-seat='1']")).to_contain_text("Bot")


def test_a_rule_that_did_not_reach_the_server_is_put_back_with_a_word(still_site, new_page):
    host = open_room(new_page(still_site))
    switch = host.get_by_role("switch", name="Quick start")
    host.context.set_offline(True)

    switch.tap()

    expect(host.locator("#room-error")).to_contain_text("That did not reach the table")
    expect(switch).not_to_be_checked()


def test_the_start_waits_for_a_rule_that_is_on_its_way_and_every_tab_shows_the_rules_in_force(still_site, new_page):
    host = open_room(new_page(still_site))
    (second_tab := host.context.new_page()).goto(host.url)
    wait_for_room(second_tab)
    second_tab.get_by_role("radio", name="Joker").check()
    expect(host.get_by_role("radio", name="Joker")).to_be_checked()
    held = []
    host.route("**/options/", lambda route: held.append(route))

    host.get_by_role("switch", name="Quick start").check()
    host.locator("#start").tap()
    expect(host.locator("label.unsaved")).to_contain_text("Quick start")
    eventually(lambda: host.evaluate("true") and held)[0].continue_()

    wait_for_table(host)
    assert shown_board(host) == "0/19/38/57"


def sign_in(name):
    return session_of(new_user(name))


def test_a_rated_room_offers_no_bots_or_house_rules(still_site, new_page):
    host, session = new_page(still_site), still_site.run(sign_in, "Noura")
    host.context.add_cookies([{"name": settings.SESSION_COOKIE_NAME, "value": session, "url": still_site.url}])
    offers = open_room(host).locator(".bots-level, details:has(#switches)").filter(visible=True)
    expect(offers).to_have_count(2)

    with host.expect_response("**/options/") as answer:
        host.get_by_role("switch", name="Rated").tap()

    assert answer.value.ok
    expect(offers).to_have_count(0)


def test_a_guest_is_asked_for_a_name_in_the_first_screen_and_told_how_it_went(still_site, new_page):
    host = open_room(new_page(still_site, viewport={"width": 390, "height": 664}))
    expect(host.locator("#own-name")).to_be_in_viewport()
    expect(host.locator("#share")).to_be_in_viewport(ratio=1)
    for name, answer in [("Admin", "mistaken for our staff"), ("Fahad", "The others see you as Fahad")]:
        host.locator("#own-name").fill(name)
        host.get_by_role("button", name="Use this name").tap()
        expect(host.locator(".room-naming")).to_contain_text(answer)
    expect(host.locator(".room-naming [role=alert]")).to_have_count(0)
    expect(host.locator(".room-seat.mine")).to_contain_text("Fahad")


def test_a_room_works_without_its_socket(still_site, new_page, new_network):
    network = new_network(still_site)
    network.condition = "no sockets"
    host, guest = open_room(new_page(still_site)), new_page(network)
    guest.goto(f"/t/{code_of(host)}/")
    host.get_by_role("switch", name="Quick start").check()
    expect(guest.locator(".room-terms")).to_contain_text("Quick start")


def test_a_lone_host_is_warned_and_leaves_for_home_and_the_link_says_that_the_table_has_closed(still_site, new_page):
    host, visitor = open_room(new_page(still_site)), new_page(still_site)
    visitor.goto(link := host.url)
    wait_for_room(visitor)
    expect(host.get_by_text("leaving closes the table")).to_be_visible()

    host.get_by_role("button", name="Leave the table").tap()

    expect(visitor.get_by_role("heading", name="This table has closed")).to_be_visible()
    expect(host).to_have_url("/")
    visitor.get_by_role("button", name="Open a new table").tap()
    expect(visitor.locator("#start")).to_be_visible()
    assert visitor.url != link


def test_a_link_that_can_be_neither_shared_nor_copied_is_shown(still_site, new_page):
    host = new_page(still_site)
    host.add_init_script("navigator.share = () => Promise.reject(new DOMException('', 'NotAllowedError'))")
    open_room(host).locator("#share").tap()
    expect(host.get_by_role("textbox", name="Copy this link")).to_have_value(host.url)


def test_the_host_is_asked_before_a_player_is_removed(still_site, new_page):
    host, guest = open_room(new_page(still_site)), new_page(still_site)
    guest.goto(host.url)
    guest.locator("#sit-1").tap()
    expect(host.locator('[data-seat="1"] small')).to_have_text("Here")
    questions = []
    host.once("dialog", lambda dialog: (questions.append(dialog.message), dialog.accept()))
    host.locator("#manage-1").tap()
    host.get_by_role("button", name="Remove from the table").tap()

    expect(guest.locator(".room-head")).to_contain_text("The host has removed you")
    assert [question.endswith("from the table?") for question in questions] == [True]
