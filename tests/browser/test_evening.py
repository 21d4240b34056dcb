"""Four people, from no accounts to reliving their game."""

from playwright.sync_api import expect

from tests.support.browser import accessibility_violations
from tests.support.people import PASSWORD
from tests.support.playing import STILL, code_of, make_a_move, shown_board, wait_for_room, wait_for_table
from tests.support.site import eventually
from tests.support.tables import play_well


def sign_up(page, mailbox, name, email):
    page.goto("/accounts/signup/")
    for field, text in {"username": name, "email": email, "password1": PASSWORD, "password2": PASSWORD}.items():
        page.locator(f"main [name={field}]").fill(text)
    page.locator("main [name=password2]").press("Enter")
    link = mailbox.link(email)
    page.wait_for_url("/")
    page.goto(link)
    page.locator("main form button").first.tap()
    expect(page.locator(".notice.success")).to_be_visible()


def tap_a_move(pages):
    def on_turn():
        return next((page for page in pages if page.locator("#table[data-my-turn]").count()), None)

    return make_a_move(eventually(on_turn))


def test_a_family_evening(start_site, new_page, mailbox):
    site = start_site(EMAIL_URL=mailbox.url, **STILL)
    salem, noura, uncle, cousin = pages = [new_page(site, language=code) for code in ("en", "ar", "en", "en")]
    sign_up(salem, mailbox, "Salem", "salem@example.com")
    sign_up(noura, mailbox, "نورة", "noura@example.com")

    salem.goto("/players/نوره/")
    salem.get_by_role("button", name="Add friend").tap()
    noura.goto("/inbox/")
    noura.locator("main button.primary").tap()
    expect(noura.locator("main button.primary")).to_have_count(0)

    salem.goto("/")
    salem.get_by_role("button", name="Play with friends").tap()
    wait_for_room(salem)
    salem.get_by_role("switch", name="Quick start").check()
    expect(salem.locator(".room-terms")).to_contain_text("Quick start")
    salem.locator("summary", has_text="House rules").tap()
    salem.get_by_role("switch", name="Walls").uncheck()
    expect(salem.locator(".room-house")).to_contain_text("There are no walls.")
    code = code_of(salem)

    salem.get_by_role("button", name="Invite نورة").tap()
    noura.locator(f'a[href*="{code}"]').first.tap()
    noura.locator("#sit-2").tap()
    expect(noura.locator(".room-panels")).to_be_visible()
    uncle.goto(salem.locator("#share").get_attribute("data-share"))
    wait_for_room(uncle)
    expect(uncle.locator(".room-house")).to_contain_text("There are no walls.")
    assert accessibility_violations(uncle) == []
    uncle.locator("#sit-3").tap()
    expect(uncle.locator(".room-seat.mine")).to_have_attribute("data-seat", "3")
    cousin.goto("/")
    cousin.locator("#code").fill(salem.locator("#short-code").inner_text().translate(str.maketrans("123", "١٢٣")))
    cousin.locator("#code").press("Enter")
    cousin.locator("#sit-1").tap()
    expect(cousin.locator(".room-panels")).to_be_visible()
    expect(salem.locator(".room-seat.free")).to_have_count(0)

    salem.locator("#manage-3").tap()
    assert accessibility_violations(salem) == []
    salem.get_by_role("button", name="Move to Red").tap()
    expect(uncle.locator(".room-seat.mine")).to_have_attribute("data-seat", "1")
    salem.locator("#start").tap()
    for page in pages:
        wait_for_table(page)

    for _ in range(8):
        assert tap_a_move(pages)
    site.run(play_well, code)  # Tapping all the rest, in four browsers, would take minutes.
    for page in pages:
        expect(page.locator("#result")).to_be_visible()
    last_board = shown_board(salem)

    for page in pages:
        page.locator('#result form[action$="/rematch/"] button').tap()
        page.wait_for_url(lambda url: code not in url)
    for page, seat in zip(pages, "0213", strict=True):
        wait_for_table(page)
        expect(page.locator('.plate[data-side="0"]')).to_have_attribute("data-seat", seat)
    assert len({code_of(page) for page in pages}) == 1

    uncle.goto("/history/")
    uncle.locator(f'a[href*="{code}/replay"]').tap()
    wait_for_table(uncle)
    uncle.get_by_role("slider").press("End")
    assert eventually(lambda: shown_board(uncle) == last_board)
