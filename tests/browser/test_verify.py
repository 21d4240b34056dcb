"""The browser's verifier: against the Python one, and as a player meets it after a real game."""

import hashlib
import hmac
import json
import random
from base64 import b64encode

import pytest
from playwright.sync_api import expect

from games import verifying
from games.models import Match
from tests.support import forging
from tests.support.browser import accessibility_violations
from tests.support.forging import answer, honest, put, saved
from tests.support.playing import make_a_move, sit_down
from tests.support.records import store_sample
from tests.support.reviewing import call_off
from tests.support.site import eventually

MODULES = """
  const load = (name) => import(new URL(name, document.querySelector("[src$='verify/page.js']").src));
  const [{read}, {verify}, hashing] = await Promise.all(["reading.js", "checking.js", "sha256.js"].map(load));
  const bytes = (text) => Uint8Array.from(atob(text), (char) => char.charCodeAt(0));
"""
ANSWERS = (
    "async (files) => {"
    + MODULES
    + """
  return JSON.stringify(files.map((file) => {
    try {
      return verify(read(bytes(file)));
    } catch (error) {
      if (!error.code) throw error;
      return {unreadable: error.code, field: error.field};
    }
  }));
}"""
)
WITH_EACH_CHANGE = (
    "async (json) => {"
    + MODULES
    + """
  const [record, changes] = JSON.parse(json);
  return JSON.stringify(changes.map(([path, card]) => {
    const [holder, key] = [path.slice(0, -1).reduce((outer, step) => outer[step], record), path.at(-1)];
    const right = holder[key];
    holder[key] = card;
    const {fault, events} = verify(record);
    holder[key] = right;
    return [fault?.code, events];
  }));
}"""
)
DIGESTS = (
    "async (pairs) => {"
    + MODULES
    + """
  return pairs.map(([key, text]) => [hashing.sha256(bytes(text)), hashing.hmac(bytes(key), bytes(text))])
    .map((both) => both.map(hashing.toHex));
}"""
)


def in_base64(files):
    return [b64encode(data).decode() for data in files]


def verdict_is(page, result, heading=None):
    expect(page.locator("#verdict")).to_have_attribute("data-result", result)
    if heading:
        expect(page.locator("#verdict h2:visible")).to_have_text(heading)


def choose(page, data):
    page.locator("#file").set_input_files({"name": "record.json", "mimeType": "application/json", "buffer": data})


def seeds_at(code):
    return Match.objects.get(code=code).seeds


def table_with_a_seed(site, page):
    """A table waits only a moment for a seed, and on a busy machine the page may take longer than that to load."""
    code = sit_down(page)
    if any(eventually(lambda: site.run(seeds_at, code))):
        return code
    site.run(call_off, code)
    return None


@pytest.fixture
def page(site, new_page):
    page = new_page(site)
    page.goto("/verify/")
    return page


def test_the_browser_s_sha256_and_hmac_are_python_s(page):
    chance = random.Random(1)
    pairs = [(chance.randbytes(size % 97), chance.randbytes(size)) for size in [*range(200), 5000]]
    expected = [[hashlib.sha256(text).hexdigest(), hmac.digest(key, text, "sha256").hex()] for key, text in pairs]
    assert page.evaluate(DIGESTS, [in_base64(pair) for pair in pairs]) == expected


def test_both_verifiers_give_the_same_answer_for_any_file(page):
    files = [
        *(saved(honest(name)) for name in forging.RULES),
        *forging.resaved(honest(events=30)).values(),
        *(data for data, _ in forging.unreadable().values()),
        *forging.fuzzed(600, seed=2),
    ]
    assert json.loads(page.evaluate(ANSWERS, in_base64(files))) == [answer(data) for data in files]


def test_a_record_with_any_one_card_changed_fails_in_the_browser(page):
    record = honest("strikes", events=150)
    changes = list(forging.changed_cards(record))
    found = json.loads(page.evaluate(WITH_EACH_CHANGE, json.dumps([record, changes])))
    assert {code for code, _ in found} == {"hand", "card", "strike", "checksum"}
    assert all(events >= path[1] for (path, _), (_, events) in zip(changes, found, strict=True))


def test_a_player_verifies_a_real_game_and_is_told_of_anything_that_differs_from_what_was_kept(site, new_page):
    page = new_page(site)
    page.add_init_script("delete Crypto.prototype.subtle")  # As on a home network.
    code = eventually(lambda: table_with_a_seed(site, page))
    for _ in range(3):
        assert make_a_move(page)
    site.run(call_off, code)
    page.reload()
    page.locator("#verify-link").tap()

    verdict_is(page, "proved", "The deal was fair")
    expect(page.locator('[data-state="good"]')).to_have_count(6)
    record = page.request.get(f"/t/{code}/record.json").json()
    page.get_by_text("The hands, deal by deal").tap()
    shown = page.locator("#deals .card").evaluate_all("all => all.map((card) => card.dataset.card)")
    assert shown == [card for event in record["events"] for hand in event.get("hands", ()) for card in hand]
    assert accessibility_violations(page) == []

    kept = json.loads(page.evaluate("localStorage.receipts"))[-1]
    assert record["shuffle"]["seeds"] == [kept["seed"], "", "", ""]
    for change, result in [
        ({"seed": "0" * 32}, "left_out"),
        ({"seed": None}, "unseeded"),
        ({"digest": "0" * 64}, "changed"),
        ({"code": "another"}, "absent"),
    ]:
        page.evaluate("(json) => { localStorage.receipts = json; }", json.dumps([kept | change]))
        page.reload()
        verdict_is(page, result)

    # A server that answers with a sound record of some other deal.
    page.evaluate("(json) => { localStorage.receipts = json; }", json.dumps([kept]))
    page.route("**/record.json", lambda route: route.fulfill(json=honest(events=9)))
    page.reload()
    verdict_is(page, "changed", "The commitment is not the one you saw")


def test_a_file_is_checked_and_its_fault_put_in_words(page):
    record = honest(events=30)
    choose(page, forging.resaved(record)["UTF-16"])
    verdict_is(page, "absent", "Every card matches")

    put(record, ["events", 0, "hands", 1, 0], "X1")
    choose(page, saved(record))
    verdict_is(page, "card", "A card differs")
    expect(page.locator('[data-state="bad"]')).to_contain_text("In deal 1, the shuffle gives \u2068<b>Fahad</b>")
    assert accessibility_violations(page) == []

    put(record, ["shuffle", "secret"], "ab" * 32)
    choose(page, saved(record))
    verdict_is(page, "promise")

    for data, words in [
        (saved(record | {"score": None}), "missing or damaged: score"),
        (saved(record)[:-9], "cut short"),
        (saved(record).ljust(verifying.LARGEST + 1), "over 8 MB"),
    ]:
        choose(page, data)
        expect(page.locator("#verdict p:visible")).to_contain_text(words)
        expect(page.locator("#findings")).to_be_hidden()


def test_the_replay_leads_to_the_check_which_recovers_from_a_failed_fetch(site, new_page):
    page = new_page(site, language="ar", desktop=True)
    page.route("**/record.json", lambda route: route.abort(), times=1)
    page.goto(f"/t/{site.run(store_sample, 'house-rules')}/replay/")
    page.locator("#verify-link").click()
    verdict_is(page, "unreachable")
    page.locator("#again").click()
    verdict_is(page, "absent", "كل الأوراق مطابقة")
    expect(page.locator('[data-check="cards"]')).to_contain_text("7 ضربات عشوائية")
