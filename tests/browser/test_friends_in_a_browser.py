"""Two people on two phones."""

from playwright.sync_api import expect

from tests.support.browser import accessibility_violations
from tests.support.people import PASSWORD, new_user


def signed_in(page, name, at):
    page.goto(f"/accounts/login/?next={at}")
    page.fill("[name=login]", name)
    page.fill("[name=password]", PASSWORD)
    with page.expect_websocket(lambda socket: "/ws/me/" in socket.url):
        page.press("[name=password]", "Enter")
    return page


def hold_toast(page, words):
    """One that has the focus stays, however slow the machine."""
    page.locator(".toast", has_text=words).get_by_role("button", name="Close").focus()


def test_two_people_meet_see_each_other_play_and_part(site, new_page):
    site.run(new_user, "Noura")
    site.run(new_user, "أحمد")
    noura = signed_in(new_page(site), "noura", at="/friends/")
    ahmad = signed_in(new_page(site), "احمد", at="/rules/")

    noura.get_by_role("searchbox").fill("احـمد")
    noura.get_by_role("button", name="Add friend").tap()
    expect(noura.locator("#lists")).to_contain_text("Request sent")
    hold_toast(ahmad, "Noura wants to be your friend.")
    expect(ahmad.locator("[data-unread-count]")).to_have_text("1")
    assert accessibility_violations(ahmad) == []

    ahmad.get_by_role("button", name="Accept").tap()
    expect(ahmad.locator("[data-unread-count]")).to_be_hidden()
    assert ahmad.url.endswith("/rules/")
    hold_toast(noura, "are now friends")
    noura.locator(".toast").get_by_role("button", name="Close").tap()
    noura.get_by_role("searchbox").fill("")
    expect(noura.locator("#my-friends")).to_contain_text("Online")

    ahmad.goto("/")
    ahmad.get_by_role("button", name="Play the bots").tap()
    expect(noura.get_by_role("link", name="Watch")).to_be_visible()
    assert accessibility_violations(noura) == []

    noura.goto("/")
    noura.locator("[formaction='/play/friends/']").tap()
    noura.locator("#invitees").get_by_role("button", name="Invite").tap()
    expect(noura.locator("#invitees")).to_contain_text("Invited")
    hold_toast(ahmad, "Noura invites you to a table.")
    for width, height in [(844, 390), (320, 568), (390, 844)]:
        ahmad.set_viewport_size({"width": width, "height": height})
        toast, hand = (ahmad.locator(part).bounding_box() for part in (".toast", "#hand"))
        assert toast["y"] + toast["height"] < hand["y"]
    ahmad.locator("[data-opens=menu]").press("Enter")  # A toast can be answered over an open sheet too.
    ahmad.get_by_role("link", name="Join").tap()
    ahmad.wait_for_url(noura.url)

    ahmad.goto("/friends/")
    noura.goto("/friends/")
    noura.on("dialog", lambda dialog: dialog.accept())
    noura.get_by_label("More about أحمد").tap()
    noura.get_by_role("button", name="Block").tap()
    for page in (noura, ahmad):
        expect(page.locator("#my-friends")).to_contain_text("No friends here yet.")
    expect(ahmad.locator(".toast")).to_have_count(0)
