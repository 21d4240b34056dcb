"""The replay on the real board, checked against the same record replayed in Python."""

import re

import pytest
from playwright.sync_api import expect

from games.engine.notation import write_board
from games.replaying import moments
from tests.support.browser import accessibility_violations
from tests.support.records import SAMPLES, sample, store_sample

ON_THE_TABLE = """() => {
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const order = (cell) => (cell[0] === "S" ? 100 + Number(cell[1]) : Number(cell));
  const out = (colour) => all(`.marble[data-colour="${colour}"]:not([data-cell=home])`).map((m) => m.dataset.cell);
  const cards = (selector) => all(`${selector} .card`).map((card) => card.dataset.card);
  return {
    board: [0, 1, 2, 3].map((colour) => out(colour).sort((a, b) => order(a) - order(b)).join() || "-").join("/"),
    hands: [0, 1, 2, 3].map((seat) => cards(`#open-hands [data-seat="${seat}"]`)),
    fire: cards("#fire"),
    score: all("#score b").map((points) => Number(points.textContent)),
  };
}"""


def as_played(moment):
    hands = [list(hand) for hand in moment.hands]
    return {"board": write_board(moment.board), "hands": hands, "fire": [*moment.fire[-3:]], "score": [*moment.score]}


def played(name):
    return {moment.version: moment for moment in moments(sample(name)["events"])}


def has_kill(moment):
    return any(leg["kills"] for fact in moment.facts for leg in fact.get("legs", ()))


def rests_at(page, version):
    expect(page.locator("#table")).to_have_attribute("data-version", str(version))


def stop_the_clock(page):
    page.clock.install(time=0)
    page.clock.pause_at(3600)  # It runs between the two calls, and cannot be put back.


@pytest.fixture
def open_replay(site, new_page):
    def open_page(name, query="", **options):
        page = new_page(site, **options)
        page.goto(f"/t/{site.run(store_sample, name)}/replay/{query}")
        expect(page.locator("#table")).to_have_attribute("data-version", re.compile(r"\d"))
        return page

    return open_page


@pytest.mark.parametrize("name", ["complex", "house-rules", "several-rounds"])
def test_the_board_shows_a_match_exactly_as_it_was_played(open_replay, name):
    """One move of each sort is acted out, and its board is read before the redrawing that would hide a wrong one."""
    match = played(name)
    sorts = {
        (moment.facts[0]["kind"], len(moment.facts[0]["legs"]), has_kill(moment), moment.facts[-1]["type"]): version
        for version, moment in match.items()
        if version > 1
    }
    looked_at = sorted({*sorts.values(), *range(1, len(match), 12), len(match)})
    shown = open_replay(name).evaluate(
        f"""async ([versions, acted]) => {{
          const page = document.querySelector("script[src*='replay/page.js']").src;
          const {{ replay }} = await import(new URL("replay.js", page));
          const {{ act, draw }} = await import(new URL("drawing.js", page));
          const read = {ON_THE_TABLE};
          const tables = [];
          for (const moment of versions.map((version) => replay.moments[version - 1])) {{
            if (acted.includes(moment.version)) await act(replay.moments[moment.version - 2], moment, null);
            else draw(moment, null);
            const {{ board }} = read();
            draw(moment, null);
            tables.push({{ ...read(), board }});
          }}
          return tables;
        }}""",
        [looked_at, list(sorts.values())],
    )
    assert shown == [as_played(match[version]) for version in looked_at]


def test_the_controls_step_scrub_and_jump_between_kills(open_replay):
    match, page = played("classic"), open_replay("classic", reduced_motion="no-preference")
    first, second, *_ = (version for version, moment in match.items() if has_kill(moment))
    expect(page.get_by_role("button", name="Previous move")).to_be_disabled()
    for button, version in [
        ("Next move", 2),
        ("Next kill", first),
        ("Next kill", second),
        ("Previous move", second - 1),
        ("Previous kill", first),
    ]:
        page.get_by_role("button", name=button).tap()
        rests_at(page, version)
        assert page.evaluate(ON_THE_TABLE) == as_played(match[version])
    expect(page.locator("#caption")).to_contain_text("kills")

    page.get_by_role("slider").fill(str(len(match)))
    rests_at(page, len(match))
    expect(page.locator("#caption")).to_contain_text("Victory for")
    expect(page.get_by_role("button", name="Next kill")).to_be_disabled()


def test_keys_pressed_faster_than_the_marbles_move_end_at_the_right_moment(open_replay):
    page = open_replay("complex", "?at=100", desktop=True, reduced_motion="no-preference")
    for key in ["ArrowRight"] * 5 + ["ArrowLeft"] * 2 + ["2", "ArrowRight", "0", "ArrowRight"]:
        page.keyboard.press(key)
    rests_at(page, 105)
    assert page.evaluate(ON_THE_TABLE) == as_played(played("complex")[105])
    expect(page.locator("#air *, .marble.moving")).to_have_count(0)
    expect(page.locator("#log [aria-current] .number")).to_have_text("105")
    page.keyboard.press("Home")
    rests_at(page, 1)


def test_it_plays_at_the_chosen_speed_pauses_and_stops_at_the_end(open_replay):
    page = open_replay("abandoned", "?at=50")
    stop_the_clock(page)
    page.get_by_role("button", name="Play the replay").tap()
    rests_at(page, 51)
    page.clock.run_for(1200)
    rests_at(page, 52)
    page.get_by_role("button", name="Pause").tap()
    page.clock.run_for(10_000)
    rests_at(page, 52)

    page.get_by_label("Speed").select_option("4")
    page.get_by_role("button", name="Play the replay").tap()
    page.clock.run_for(1200)
    rests_at(page, 57)
    page.clock.run_for(10_000)
    rests_at(page, 60)
    expect(page.locator("#caption")).to_contain_text("The match was abandoned")
    expect(page.get_by_role("button", name="Play the replay")).to_be_visible()


def test_a_shared_link_opens_the_same_moment_from_the_same_seat(open_replay):
    page = open_replay("joker", "?at=73", permissions=["clipboard-read", "clipboard-write"])
    page.get_by_label("Whose cards to show").select_option(label="لولوة")
    page.get_by_role("button", name="Next move").tap()
    expect(page).to_have_url(re.compile(r"\?at=74&seat=2$"))
    page.get_by_role("button", name="This match").tap()
    stop_the_clock(page)  # The answer shows only for a moment.
    page.get_by_role("button", name="Share this moment").tap()
    expect(page.get_by_text("Link copied")).to_be_visible()

    page.goto(page.evaluate("navigator.clipboard.readText()"))
    rests_at(page, 74)
    expect(page.locator('.plate[data-side="0"] .name')).to_have_text("لولوة")
    hand = page.locator("#hand .card").evaluate_all("cards => cards.map(card => card.dataset.card)")
    assert hand == list(played("joker")[74].hands[2]) != []
    expect(page.locator("#open-hands .card")).to_have_count(0)


def test_a_round_and_a_move_can_be_chosen_from_the_panels(open_replay):
    page = open_replay("several-rounds", "?at=99999", desktop=True)
    match = played("several-rounds")
    rests_at(page, len(match))
    page.get_by_role("button", name="Round 2").click()
    start = next(version for version, moment in match.items() if sum(moment.score))
    rests_at(page, start)
    page.locator("#log-lines button").nth(start + 2).click()
    rests_at(page, start + 3)
    page.keyboard.press("ArrowDown")
    rests_at(page, start + 4)
    expect(page.locator("#log [aria-current]")).to_be_focused()


@pytest.mark.parametrize("language", ["en", "ar"])
def test_the_replay_fits_any_screen_and_suits_a_screen_reader(open_replay, language):
    page = open_replay("complex", "?at=40", language=language)  # The longest name in the bar.
    assert accessibility_violations(page) == []
    assert "40" in page.get_by_role("slider").get_attribute("aria-valuetext")
    for width, height in [(320, 568), (390, 844), (844, 390), (1024, 768), (1440, 900)]:
        page.set_viewport_size({"width": width, "height": height})
        for part in page.locator("#board, #open-hands, .transport > *, .bar-button:visible").all():
            expect(part).to_be_in_viewport(ratio=0.99)
        # A phone widens its viewport around whatever sticks out, so the check above cannot see that.
        assert page.evaluate("document.documentElement.scrollWidth") == width
    assert accessibility_violations(page) == []


@pytest.mark.parametrize(("language", "scheme"), [("en", "light"), ("ar", "dark")])
def test_a_profile_is_filtered_and_leads_to_a_replay(site, new_page, language, scheme):
    codes = {name: site.run(store_sample, name) for name in SAMPLES}
    page = new_page(site, language=language, color_scheme=scheme)
    page.goto("/players/salem/")
    expect(page.locator(".played")).to_have_count(len(SAMPLES))
    assert accessibility_violations(page) == []
    page.locator("[name=rules]").select_option("complex")
    page.locator(".filters button").tap()
    expect(page.locator(".played")).to_have_count(1)
    page.locator(".played a").first.tap(trial=True)  # It waits until the link takes taps.
    page.locator(".played").tap(position={"x": 30, "y": 20})
    expect(page).to_have_url(re.compile(f"/t/{codes['complex']}/replay/"))
