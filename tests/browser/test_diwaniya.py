"""A club, a cup and the big screen, as an organiser and their circle meet them."""

from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from playwright.sync_api import expect

from games.models import Match
from games.services import turns
from tests.support.browser import accessibility_violations
from tests.support.people import new_user, session_of
from tests.support.playing import code_of, open_table, wait_for_table
from tests.support.site import eventually
from tests.support.tables import play_well

TELEVISION = {"desktop": True, "viewport": {"width": 1920, "height": 1080}}


def sign_in_organiser():
    return session_of(new_user("Salem"))


@transaction.atomic
def let_the_grace_run_out(code):
    match = Match.objects.lock(Match.objects.get(code=code).pk)
    match.deadline = timezone.now() - timedelta(seconds=1)
    turns.store(match)


def tune_in(television, digits):
    television.goto("/tv/")
    television.get_by_role("textbox").fill(digits)
    television.keyboard.press("Enter")


def test_an_organiser_makes_a_club_and_a_cup_one_fails_to_come_and_the_rest_play_to_a_champion(site, new_page):
    organiser, television = new_page(site), new_page(site, **TELEVISION)
    organiser.context.add_cookies(
        [{"name": settings.SESSION_COOKIE_NAME, "value": site.run(sign_in_organiser), "url": site.url}]
    )
    organiser.goto("/clubs/")
    organiser.get_by_role("link", name="Make a club").click()
    organiser.get_by_label("Name", exact=True).fill("Thursday majlis")
    organiser.get_by_label("One on one").check()
    assert accessibility_violations(organiser) == []
    organiser.get_by_role("button", name="Make the club").click()
    organiser.get_by_role("link", name="Make a tournament").click()
    organiser.get_by_label("Name", exact=True).fill("Ramadan cup")
    assert accessibility_violations(organiser) == []
    organiser.get_by_role("button", name="Make the tournament").click()
    link = organiser.locator("#share").get_attribute("data-share")
    organiser.click("#enter")
    organiser.get_by_role("button", name="Show on a TV").click()
    tune_in(television, organiser.inner_text("#screen-code"))
    organiser.get_by_role("link", name="Done").click()

    friends = {name: new_page(site) for name in ("Noura", "Badr", "Hessa")}
    for name, page in friends.items():
        page.goto(link)
        page.get_by_label("Your name").fill(name)
        page.get_by_role("button", name="Join the club").click()
        page.click("#enter")
        expect(page.locator('[data-step="entered"]')).to_be_visible()
    expect(television.locator(".faces li")).to_have_count(4)
    friends.pop("Hessa").close()
    friends["Badr"].goto("/rules/")
    expect(organiser.locator("#entrants li")).to_have_count(4)
    organiser.once("dialog", lambda question: question.accept())
    organiser.click("#start")
    organiser.get_by_role("link", name="Go to your table").click()
    friends["Badr"].click("#cup-dock")
    pages = [organiser, *friends.values()]
    for page in pages:
        page.wait_for_url("**/t/*/")
        expect(page.locator("#table[data-version]")).to_be_attached()
    codes = [code_of(page) for page in pages]
    [lonely] = [page for page, code in zip(pages, codes, strict=True) if codes.count(code) == 1]
    expect(lonely.locator("#prompt")).to_contain_text("Waiting for everyone to connect: 4:")
    expect(television.locator(".fixture.live b")).to_have_count(2)

    site.run(let_the_grace_run_out, code_of(lonely))
    expect(lonely.locator("#result-title")).to_have_text("You win by walkover")
    lonely.click("#onward")
    expect(lonely.locator('[data-step="wait"]')).to_be_visible()
    assert accessibility_violations(lonely) == []
    semi_finalists = [page for page in pages if page is not lonely]
    site.run(play_well, code_of(semi_finalists[0]))
    for page in semi_finalists:
        page.click("#onward")
    lonely.wait_for_url("**/t/*/")
    wait_for_table(lonely)
    site.run(play_well, code_of(lonely))
    lonely.click("#onward")
    champion = lonely.inner_text("#champion")
    expect(television.locator("#champion")).to_have_text(champion)
    expect(television.get_by_text("Walkover")).to_be_visible()
    eventually(lambda: lonely.locator(".cup-picture img").evaluate("({naturalWidth}) => naturalWidth") == 1200)
    lonely.get_by_role("link", name="Thursday majlis").click()
    expect(lonely.locator("#trophies")).to_contain_text(champion)
    assert accessibility_violations(lonely) == []


def test_notifications_are_offered_in_a_way_that_fits_the_device(still_site, new_page):
    iphone = new_page(still_site)
    iphone.add_init_script("delete window.PushManager; navigator.standalone = false")
    open_table(still_site, iphone)
    iphone.goto("/notifications/")
    expect(iphone.get_by_text("Add to Home Screen")).to_be_visible()
    expect(iphone.get_by_role("button", name="Notify me")).to_have_count(0)

    android = new_page(still_site, service_workers="allow")
    android.add_init_script(f"""
      Object.defineProperty(Notification, "permission", {{value: "default"}});
      Notification.requestPermission = async () => "granted";
      PushManager.prototype.getSubscription = async () => (localStorage.held ? {{unsubscribe() {{}}}} : null);
      PushManager.prototype.subscribe = async ({{applicationServerKey}}) => (localStorage.held = 1) && ({{toJSON:
        () => ({{endpoint: "https://fcm.googleapis.com/none",
          keys: {{p256dh: applicationServerKey, auth: "{"a" * 22}"}}}})}});
    """)
    open_table(still_site, android)
    android.goto("/notifications/")
    for button, state in [("Notify me", "are on"), ("Turn off", "are off")]:
        android.get_by_role("button", name=button).click()
        expect(android.get_by_text(f"Notifications {state}")).to_be_visible()
        android.reload()
        expect(android.get_by_text(f"Notifications {state}")).to_be_visible()
