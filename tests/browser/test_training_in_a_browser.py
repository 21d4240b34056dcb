"""One person alone, from a first visit to an account."""

import re
from datetime import timedelta

from django.db import transaction
from playwright.sync_api import expect

from games import engine
from games.bots import LEVELS
from games.engine.notation import write_board
from games.models import Match
from games.selectors.schedule import By
from games.services import bot_turns
from tests.support.browser import accessibility_violations
from tests.support.people import PASSWORD
from tests.support.playing import (
    box_of,
    code_of,
    hold_new_buttons,
    open_table,
    set_position,
    touch,
    wait_for_table,
    win,
)
from tests.support.site import eventually
from tests.support.tables import play_turn
from training import collection, selectors


def play_up_to_the_last_move(code):
    """The real bot against the medium one. Gives the person's winning card and board, or None if the bot won."""
    while (match := Match.objects.get(code=code)).is_playing:
        view = engine.seat_view(match.state, match.state.turn)
        if view.seat:
            bot_turns.move_for(match, By.BOT)
            continue
        move = view.moves[move_id := LEVELS["medium"](view)]
        if match.rules.has_won(board := engine.board_after(view.board, move), 0):
            return move.card, write_board(board)
        with transaction.atomic():
            play_turn(match, move_id)
    return None


def choose(page, card, board):
    """From the list of moves. One that kills its own side asks first."""
    expect(page.locator("#table[data-my-turn]")).to_be_attached()
    page.keyboard.press("m")
    line = page.locator(f'#choice-list [data-card="{card}"][data-board="{board}"]').first
    is_harmful = "harmful" in line.get_attribute("class")
    line.click()
    if is_harmful:
        page.locator("#actions .danger").click()


def try_choice(page, puzzle, choice):
    choose(page, puzzle.move(choice).card, choice.split()[1])


def test_a_new_guest_beats_the_first_bot_and_keeps_it_all_on_signing_up(still_site, new_page):
    page = new_page(still_site)
    page.goto("/")
    page.get_by_role("button", name="Beat Soos").click()
    wait_for_table(page)
    expect(page.locator('.plate[data-seat="1"] .name')).to_have_text("Soos")
    while not (last := still_site.run(play_up_to_the_last_move, code_of(page))):
        page.reload()
        with page.expect_navigation():
            page.get_by_role("button", name="Play again").click()
        wait_for_table(page)
    table = page.url
    page.reload()
    expect(page.get_by_role("img", name="Marbles safe: 3 against")).to_be_visible()
    choose(page, *last)
    expect(page.locator("#result-title")).to_have_text("You won the duel!")
    expect(page.locator("#highlights")).to_contain_text("The turning point:")
    expect(page.get_by_role("button", name="Meet the next bot")).to_be_visible()

    page.get_by_role("button", name="Share a picture").click()
    expect(page.locator("#picture img")).to_have_js_property("naturalWidth", 1200)
    assert accessibility_violations(page) == []

    page.goto(f"{table}replay/?review=1")
    expect(page.locator("#review-players b").first).to_contain_text("%")
    page.locator('#review-players [data-seat="1"]').click()
    expect(page.locator('#review-players [data-seat="1"]')).to_have_attribute("aria-pressed", "true")
    if page.locator("#review-errors li").count():  # Even the chick can get through a short game with no error.
        expect(page.locator("#review-errors .why").first).to_contain_text(".")

    page.goto("/train/")
    rating = page.locator("#solo-rating").inner_text()
    assert accessibility_violations(page) == []
    page.locator("#daily").click()
    puzzle = collection.shipped()[page.locator("#puzzle").get_attribute("action").split("/")[2]]
    try_choice(page, puzzle, puzzle.runner_up)
    expect(page.locator("#remark")).to_contain_text("2 tries left.")
    page.get_by_role("button", name="Try again").click()
    try_choice(page, puzzle, puzzle.answer)
    expect(page.locator("#remark")).to_contain_text("Solved!")
    expect(page.locator("#prompt-text")).to_contain_text("only the first try counts")
    page.get_by_role("button", name="Share my result").click()
    expect(page.locator("#share-daily")).to_have_attribute("data-text", re.compile("🟥🟩\n🔥 1 day"))
    assert accessibility_violations(page) == []

    page.goto("/accounts/signup/")
    for field, value in {
        "username": "Noura",
        "email": "n@example.com",
        "password1": PASSWORD,
        "password2": PASSWORD,
    }.items():
        page.locator(f"[name={field}]").fill(value)
    with page.expect_navigation():
        page.locator("[name=password2]").press("Enter")
    page.goto("/train/")
    expect(page.locator(".corner .me")).to_contain_text("Noura")
    expect(page.get_by_role("heading", level=1)).to_contain_text("Hamsa")
    expect(page.locator("#solo-rating")).to_have_text(rating)
    expect(page.locator("#daily .streak")).to_have_text("1 day")
    assert page.request.get(f"{table}review.json").json()["status"] == "done"


def test_a_hint_on_the_ladder_asks_first_and_the_bot_can_be_silenced(still_site, new_page):
    page = new_page(still_site)
    page.goto("/train/")
    page.locator("label", has_text="With a bot as partner").click()
    page.locator("#play-next").click()
    wait_for_table(page)
    expect(page.locator('.plate[data-seat="1"] .bubble')).to_have_text("Which way do the marbles go?")
    page.get_by_role("button", name="Menu").click()
    page.get_by_role("switch", name="The bot may talk").click()

    set_position(still_site, page, "5,20/30/45/60", "2H 3S")
    assert page.locator(".bubble:not(:empty)").count() == 0
    page.get_by_role("button", name="Hint").click()
    page.get_by_role("button", name="With a hint, a win counts for nothing").click()
    expect(page.locator("#prompt-text")).to_contain_text("Try this")
    expect(page.locator("#stakes")).to_contain_text("A loss still counts.")


def test_giving_up_shows_the_answer_and_a_reload_keeps_it(still_site, new_page):
    page = new_page(still_site)
    page.goto("/puzzles/")
    assert accessibility_violations(page) == []
    page.get_by_role("link", name="A kill").click()
    puzzle = collection.shipped()[page.locator("#puzzle").get_attribute("action").split("/")[2]]
    assert puzzle.theme == "kill"
    try_choice(page, puzzle, puzzle.runner_up)
    page.get_by_role("button", name="Show the answer").click()
    for _ in range(2):
        expect(page.locator("#remark")).to_contain_text("The answer: A kill")
        expect(page.locator("#hand [aria-pressed=true]")).to_have_attribute(
            "data-card", puzzle.move(puzzle.answer).card
        )
        page.reload()
    page.get_by_role("button", name="Next puzzle").click()
    expect(page.locator("#remark")).to_contain_text("Find the best move")


def test_a_second_tap_on_a_wrong_move_does_not_give_the_puzzle_up(still_site, new_page):
    page = new_page(still_site)
    page.goto("/puzzles/daily/")
    puzzle = collection.shipped()[page.locator("#puzzle").get_attribute("action").split("/")[2]]
    hold_new_buttons(page)
    try_choice(page, puzzle, puzzle.runner_up)
    expect(page.get_by_role("button", name="Show the answer")).to_be_visible()
    box = box_of(page, "#actions button:has-text('Show the answer')")
    touch(page, box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.reload()
    try_choice(page, puzzle, puzzle.answer)
    expect(page.locator("#remark")).to_contain_text("Solved!")


def open_yesterdays_puzzle(page):
    """As a page that was drawn before midnight has it."""
    yesterday = selectors.today() - timedelta(days=2)
    puzzle = collection.daily(yesterday)

    def with_its_day(route):
        response = route.fetch()
        route.fulfill(response=response, body=response.text().replace('"day": null', f'"day": "{yesterday}"'))

    page.route(f"**/puzzles/{puzzle.key}/", with_its_day, times=1)
    page.goto(f"/puzzles/{puzzle.key}/")
    expect(page.locator("#remark")).to_contain_text("Find the best move")
    return puzzle


def test_a_daily_puzzle_left_open_overnight_catches_up_or_says_why_it_gives_no_streak(still_site, new_page):
    page = new_page(still_site, service_workers="block")
    open_yesterdays_puzzle(page)
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    page.wait_for_url("**/puzzles/daily/")

    puzzle = open_yesterdays_puzzle(page)
    try_choice(page, puzzle, puzzle.answer)
    expect(page.locator("#prompt-text")).to_contain_text("does not count for your streak")
    expect(page.locator("#puzzle-title")).to_have_text("An earlier day’s puzzle")
    page.get_by_role("button", name="Today’s puzzle").click()
    page.wait_for_url("**/puzzles/daily/")


def test_a_results_moments_come_late_and_move_no_button(still_site, new_page):
    page, held = new_page(still_site), []
    page.route("**/highlights*", lambda route: held.append(route))
    open_table(still_site, page, board="5/-/-/-", hands=["6S 7S"])
    win(still_site, page)
    settled = "() => !document.querySelector('#result').getAnimations().length"
    places = "all => all.map((one) => one.getBoundingClientRect().toJSON())"
    expect(page.locator("#picture-opener")).to_be_disabled()
    page.wait_for_function(settled)
    before = page.locator("#result :is(a, button)").evaluate_all(places)
    eventually(lambda: page.evaluate("1") and held)
    held[0].fulfill(json={"highlights": ["A moment."] * 2, "picture": "/"})
    expect(page.locator("#highlights li")).to_have_count(2)
    assert page.locator("#result :is(a, button)").evaluate_all(places) == before
