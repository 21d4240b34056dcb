import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.models import Sanction, User
from games.models import Match
from games.services import chat
from moderation.models import StaffAction, Word
from moderation.services import appeals, cases, filing
from moderation.services.sanctioning import impose
from tests.support.people import PASSWORD
from tests.support.tables import fresh, new_match, play_turn

LISTS = ["", "cases/", "appeals/", "players/", "sanctions/", "tables/", "words/", "notices/", "log/"]
MARKUP = "<i>=x</i>"
BAN = {"do": "sanction", "kind": "ban", "lasts": 0, "reason": "Because"}


def trouble(subject, reporter):
    """A row for each section, with markup wherever someone can type. Gives the match, and the rows' pages."""
    match = play_turn(new_match(subject, reporter))
    chat.say(match.pk, subject.pk, text=MARKUP)
    case = filing.report(reporter, subject, "abuse", match=match).case
    sanction = impose(None, subject, "mute", MARKUP)
    appeal = appeals.appeal(subject, sanction.pk, MARKUP)
    rows = {"cases": case, "appeals": appeal, "players": subject, "sanctions": sanction, "tables": match}
    return match, {slug: f"/admin/{slug}/{row.pk}/change/" for slug, row in rows.items()}


@pytest.fixture
def boss(person):
    return person("Hessa", "administrator")


def test_admin_takes_no_password_and_no_plain_player(mod, noura, client):
    answer = client.post("/admin/login/", {"username": "Maha", "password": PASSWORD})
    assert answer.url.startswith("/accounts/login/")
    assert client.get("/admin/cases/", follow=True).request["PATH_INFO"] == "/accounts/login/"
    assert {noura.browser.get(f"/admin/{page}", follow=True).status_code for page in LISTS} == {403}


@pytest.mark.parametrize("role", ["moderator", "administrator"])
def test_no_page_shows_markup_a_hand_or_the_secret_and_a_moderator_sees_no_address(person, rude, noura, role):
    match, pages = trouble(rude, noura)
    browser = person("Hessa", role).browser
    hands = [card[:-1] + "♠♥♦♣"["SHDC".index(card[-1])] for hand in match.state.hands for card in hand]
    for page in [*(f"/admin/{page}" for page in LISTS), *pages.values(), "/admin/words/add/", "/admin/notices/add/"]:
        with CaptureQueriesContext(connection) as queries:
            response = browser.get(page)
        assert response.status_code == 200, page
        assert not [part for part in (MARKUP, bytes(match.secret).hex(), *hands) if part in response.text], page
        assert not [query for query in queries if re.search(r'"(snapshot|secret|seeds|facts)"', query["sql"])], page
        assert role == "administrator" or "@example.com" not in response.text, page
    assert "&lt;i&gt;=x" in browser.get(pages["cases"]).text


@pytest.mark.parametrize(
    "query", ["players/?email__startswith=p", "tables/?snapshot__icontains=AS", "cases/?subject__email=a", "r/1/1/"]
)
def test_no_filter_spells_out_a_hidden_field(boss, query):
    assert boss.browser.get(f"/admin/{query}").status_code in {400, 404}


def test_searching_does_not_match_addresses(mod, rude):
    assert [len(mod.browser.get(f"/admin/players/?q={q}").context["cl"].result_list) for q in ("RASH", "@")] == [1, 0]


@pytest.mark.parametrize("whom", ["themselves", "moderator", "administrator"])
def test_a_moderator_neither_sees_nor_judges_themselves_or_other_staff(person, mod, noura, whom):
    subject = mod if whom == "themselves" else person("Salem", whom)
    match, pages = trouble(subject, noura)
    assert mod.browser.post(pages.pop("tables"), {"do": "end", "reason": "Mine"}).status_code == 403
    for slug, page in pages.items():
        assert mod.browser.get(page).status_code == mod.browser.post(page, BAN).status_code == 404
        assert page not in mod.browser.get(f"/admin/{slug}/").text
    assert "=x" not in mod.browser.get("/admin/log/").text + mod.browser.post("/admin/log/export/").text
    assert (Sanction.objects.count(), fresh(match).is_playing) == (1, True)


def test_only_an_administrator_appoints_and_never_an_equal(mod, boss, noura):
    page = f"/admin/players/{noura.pk}/change/"
    assert mod.browser.post(page, {"do": "moderator"}).status_code == 403
    assert boss.browser.post(page, {"do": "administrator"}).status_code == 403
    assert boss.browser.post(page, {"do": "moderator"}).status_code == 302
    assert noura.browser.get("/admin/cases/").status_code == 200
    assert not User.objects.get(pk=noura.pk).has_perm("accounts.change_user")


def test_a_claim_keeps_other_moderators_off_a_case(person, mod, rude, noura):
    _match, pages = trouble(rude, noura)
    other = person("Salem", "moderator")
    mod.browser.post(pages["cases"], {"do": "claim"})
    assert [other.browser.post(pages[slug], BAN).status_code for slug in ("cases", "players")] == [409, 409]
    cases.release(mod, rude.cases.get().pk)
    assert other.browser.post(pages["cases"], BAN).status_code == 302


def test_a_refused_form_keeps_what_was_typed(mod, rude):
    answer = mod.browser.post(f"/admin/players/{rude.pk}/change/", BAN | {"kind": "suspend"})
    assert "needs an end" in answer.text
    assert ">Because</textarea>" in answer.text


def test_an_appeal_is_answered_once(mod, rude, noura):
    page = trouble(rude, noura)[1]["appeals"]
    assert [mod.browser.post(page, {"do": do, "answer": "No"}).status_code for do in ("refuse", "grant")] == [302, 409]
    assert rude.sanctions.get().is_in_force


def test_the_log_cannot_be_edited_and_exports_text_as_text(boss, rude):
    boss.browser.post(f"/admin/players/{rude.pk}/change/", BAN | {"reason": "=1+1"})
    entry = StaffAction.objects.get(verb="impose", actor=boss, subject=rude)
    for page in ("add/", f"{entry.pk}/change/", f"{entry.pk}/delete/"):
        assert boss.browser.post(f"/admin/log/{page}", {"post": "yes"}).status_code == 404
    boss.browser.post("/admin/log/", {"action": "delete_selected", "_selected_action": entry.pk, "post": "yes"})
    assert '"\'=1+1"' in boss.browser.post("/admin/log/export/").text


@pytest.mark.parametrize("damage", [{}, {"snapshot": {"board": "?"}}, {"rule_fields": {"name": 7}}])
def test_a_stuck_table_can_be_ended_however_broken(mod, rude, damage):
    match = new_match(rude)
    Match.objects.filter(pk=match.pk).update(**damage)
    assert mod.browser.post(f"/admin/tables/{match.pk}/change/", {"do": "end", "reason": "Stuck"}).status_code == 302
    assert fresh(match).status == "void"
    assert [rude.browser.get(page).status_code for page in (match.get_absolute_url(), "/history/")] == [200, 200]


def test_a_notice_shows_on_every_page_in_the_readers_language(mod, client):
    mod.browser.post("/admin/notices/add/", {"arabic": "صيانة الليلة", "english": "Down tonight", "lasts": 1})
    assert "Down tonight" in client.get("/rules/").text
    assert "صيانة الليلة" in client.get("/?lang=ar").text
    assert StaffAction.objects.filter(verb="save_notice", actor=mod).exists()


def test_lists_take_a_fixed_number_of_queries(person, mod):
    def count():
        with CaptureQueriesContext(connection) as queries:
            assert {mod.browser.get(f"/admin/{page}").status_code for page in LISTS} == {200}
        return len(queries)

    trouble(person("Amal"), person("Badr"))
    few = min(count(), count())
    for name in ("Dana", "Fahd", "Lulwa"):
        trouble(person(name), person(f"{name} two"))
        Word.objects.create(text=name)
    assert count() == few
