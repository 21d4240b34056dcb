from playwright.sync_api import expect

from moderation.services import roles
from tests.support.browser import accessibility_violations
from tests.support.people import new_user, sign_in
from tests.support.tables import new_match
from tests.support.visitor import Visitor


def set_the_table():
    roles.appoint(None, new_user("Maha"), "moderator")
    return new_match(new_user("Noura"), new_user("Rashid"), turn_seconds=600).code


def test_from_abuse_through_a_report_a_mute_and_an_appeal_to_the_mute_being_lifted(still_site, new_page):
    def open_as(name, path):
        cookies = sign_in(Visitor(still_site.url), name).http.cookies
        page = new_page(still_site)
        page.context.add_cookies([{"name": key, "value": cookies[key], "url": still_site.url} for key in cookies])
        page.goto(path)
        return page

    def say(words):
        rude.locator("#chat-form input").fill(words)
        rude.locator("#chat-form button").click()

    table = f"/t/{still_site.run(set_the_table)}/"
    noura, rude = open_as("Noura", table), open_as("Rashid", table)
    for page in (noura, rude):
        expect(page.get_by_role("button", name="Noura")).to_be_visible()
        page.locator("#chat-button").click()
    say("You are useless")
    noura.locator("#chat-lines .author").click()
    assert accessibility_violations(noura) == []
    noura.get_by_role("button", name="Abuse").click()
    expect(noura.locator(".report")).to_contain_text("A moderator will look at it")

    mod = open_as("Maha", "/admin/")
    fits = mod.locator(".admin-figures > *").evaluate_all("all => all.map(one => one.scrollWidth <= one.clientWidth)")
    assert fits == [True] * 6
    mod.goto("/admin/cases/")
    mod.get_by_role("link", name="Rashid").click()
    expect(mod.locator(".reported")).to_contain_text("You are useless")
    assert accessibility_violations(mod) == []
    assert mod.evaluate("document.documentElement.scrollWidth <= innerWidth")
    mod.get_by_role("radio", name="Mute").check()
    mod.get_by_label("For how long").select_option(label="A day")
    mod.get_by_label("The reason").fill("Insults")
    mod.get_by_role("button", name="Impose and close").click()
    expect(mod.get_by_text("The sanction is in force.")).to_be_visible()

    say("And another thing")
    expect(rude.locator("#chat-error")).to_contain_text("Insults")
    standing = rude.context.new_page()
    standing.goto("/standing/")
    standing.get_by_text("Appeal against this").click()
    assert accessibility_violations(standing) == []
    standing.get_by_label("Why should it be lifted?").fill("I am sorry")
    standing.get_by_role("button", name="Send the appeal").click()
    expect(standing.get_by_text("Your appeal is sent.")).to_be_visible()

    mod.goto("/admin/appeals/")
    mod.get_by_role("link", name="I am sorry").click()
    mod.get_by_label("Your answer").fill("Welcome back")
    mod.get_by_role("button", name="Lift the sanction").click()
    expect(mod.get_by_text("The sanction is lifted.")).to_be_visible()

    say("Good game")
    expect(noura.locator("#chat-lines p")).to_have_text(["You are useless", "Good game"])
