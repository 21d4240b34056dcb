"""Every kind of move, by each way of making one."""

import pytest
from playwright.sync_api import expect

from tests.support.playing import BUTTON, MOVES, open_table, settled_board, shown_hand, tap, tap_card, tap_spot


def by_touch(page, card, steps):
    tap_card(page, card)
    for step in steps:
        tap(page, "#actions button") if step == BUTTON else tap_spot(page, step)


def by_keyboard(page, card, steps):
    page.keyboard.press(str(shown_hand(page).index(card) + 1))
    for step in steps:
        wanted = page.locator("#actions button:focus" if step == BUTTON else f'.offer[data-spot="{step}"]:focus')
        for _ in range(20):
            if wanted.count():
                break
            page.keyboard.press("ArrowRight")
        assert wanted.count(), f"the arrows never reach {step}"
        page.keyboard.press("Enter")


@pytest.mark.parametrize("kind", MOVES)
@pytest.mark.parametrize("make", [by_touch, by_keyboard])
def test_a_move_is_made(still_site, new_page, make, kind):
    board, hand, steps, result = MOVES[kind]
    # Touch is tried with the animations on, and the keyboard without.
    page = new_page(still_site, reduced_motion="no-preference") if make is by_touch else new_page(still_site)
    open_table(still_site, page, rules="complex", board=board, hands=[hand])
    card, kept = hand.split()

    make(page, card, steps)

    assert settled_board(page) == result
    assert shown_hand(page) == [kept]
    expect(page.locator("#fire .card").last).to_have_attribute("data-card", card)


def test_a_screen_reader_gets_the_moves_as_a_list_and_hears_the_one_made(still_site, new_page):
    page = new_page(still_site, desktop=True)
    open_table(still_site, page, board="5/11/-/-", hands=["6S 2S"])

    page.keyboard.press("m")
    moves = page.locator("#choice-list").get_by_role("button")
    expect(moves).to_have_count(2)
    expect(page.locator("#positions")).to_contain_text("(blue): 69 steps from its gate")
    moves.filter(has_text="kills red").press("Enter")

    assert settled_board(page) == "11/-/-/-"
    expect(page.locator("#announcer")).to_contain_text("6 of spades. Forward 6, kills red.")


@pytest.mark.parametrize("parts", [["5", "6", "30", "32", "54"], ["50", "54", "5", "6", "32"]])
def test_under_the_house_rule_a_seven_is_shared_among_three_marbles_in_any_order(still_site, new_page, parts):
    page = new_page(still_site)
    open_table(still_site, page, board="5,30,50/-/-/-", hands=["7S 2S"], seven_splits_any=True)

    by_touch(page, "7S", parts)

    assert settled_board(page) == "6,32,54/-/-/-"


def test_a_joker_can_be_played_as_any_of_its_powers(still_site, new_page):
    page = new_page(still_site)
    open_table(still_site, page, rules="joker", board="10/30/-/-", hands=["X1 2S"])

    by_touch(page, "X1", ["6"])

    assert settled_board(page) == "6/30/-/-"
