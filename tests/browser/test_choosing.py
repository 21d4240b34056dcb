"""What the table shows and allows while a move is being chosen."""

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from games import engine
from games.models import Match
from games.services import turns
from tests.support import playing
from tests.support.playing import offered, open_table, settled_board, shown_board, tap, tap_card, tap_spot
from tests.support.tables import arrange


@pytest.fixture
def table(still_site, new_page):
    def open_at(board, *hands, **options):
        open_table(still_site, page := new_page(still_site), board=board, hands=hands, **options)
        return page

    return open_at


def split(page, card, *spots):
    tap_card(page, card)
    for spot in spots:
        tap_spot(page, spot)


def test_a_move_can_start_from_the_marble(table):
    page = table("5,30/-/-/-", "6S 2S")
    tap_spot(page, "30")
    assert offered(page, "target") == {"32", "36"}
    tap_spot(page, "36")
    assert settled_board(page) == "5,36/-/-/-"


def test_a_swap_that_starts_from_the_other_marble_then_offers_only_the_players_own(table):
    page = table("5,30/50/-/-", "JS 2S")
    split(page, "JS", "50")
    expect(page.locator("#prompt-text")).to_have_text("Which marble?")
    assert (offered(page, "source"), offered(page, "target")) == ({"5", "30"}, set())
    tap_spot(page, "30")
    assert settled_board(page) == "5,50/30/-/-"


def buttons(page):
    return page.locator("#actions button")


@pytest.mark.parametrize("lifted_early", [False, True])
def test_counting_from_ones_own_marble_to_another_plays_no_jack(still_site, new_page, lifted_early):
    page = new_page(still_site)
    code = open_table(still_site, page, board="10/30/-/-", hands=["JS 2S 9S"], turn=1)
    if lifted_early:
        tap_card(page, "JS")
    still_site.run(arrange, code, "10/30/-/-", "JS 2S 9S")
    expect(page.locator("#table[data-my-turn]")).to_be_attached()

    for cell in ("30", "30", "10", "30", "30"):
        tap(page, f'.marble[data-cell="{cell}"]')
        expect(page.locator("#table[data-my-turn]")).to_be_attached()

    expect(page.locator(".count")).to_have_count(14)
    expect(page.locator("#prompt-text")).to_have_text("Swap with red")
    assert shown_board(page) == "10/30/-/-"
    buttons(page).tap()
    assert settled_board(page) == "30/10/-/-"


def test_a_tap_beside_a_marble_counts_from_it_and_does_not_slip_onto_a_target(table):
    page = table("1/5/-/-", "2S 9S")
    tap_card(page, "2S")
    red, target = (playing.box_of(page, each) for each in ('.marble[data-cell="5"]', '[data-spot="3"] .halo'))
    (x, y), (to_x, to_y) = ((box["x"] + box["width"] / 2, box["y"] + box["height"] / 2) for box in (red, target))
    playing.touch(page, x + (to_x - x) / 3, y + (to_y - y) / 3)
    expect(page.locator(".count")).to_have_count(14)
    assert shown_board(page) == "1/5/-/-"


def test_a_marble_that_can_be_killed_or_pushed_offers_both(table):
    page = table("10/15/-/-", "5S 2S", rules="complex")
    split(page, "5S", "15")
    expect(buttons(page)).to_have_text(["Forward 5, kills red", "Push red"])
    buttons(page).first.tap()
    assert settled_board(page) == "15/-/-/-"


def test_a_seven_that_could_kill_the_partner_still_says_how_to_split(table):
    page = table("10,30/-/17/-", "7S 2S")
    split(page, "7S", "10")
    expect(page.locator("#prompt-text")).to_have_text("Tap a number. The rest goes to another marble.")


def test_tapping_another_marble_changes_ones_mind_and_only_offers_to_kill_it(table):
    page = table("10,13,40/-/-/-", "7S 2S")
    split(page, "7S", "10", "13")
    assert (shown_board(page), offered(page, "chosen")) == ("10,13,40/-/-/-", {"13"})
    page.get_by_role("button", name="Kill that marble").tap()
    assert shown_board(page) == "13,40/-/-/-"


def test_another_card_cancels_a_warning(table):
    page = table("10/-/15/-", "5S 2S 9S")
    tap_spot(page, "10")
    tap_spot(page, "15")
    expect(page.locator("#prompt-text")).to_have_text("This kills your partner’s marble!")
    tap_card(page, "2S")
    assert offered(page, "target") == {"12"}
    expect(page.locator("#prompt[data-warning]")).to_have_count(0)


def test_a_ten_can_strike_after_a_marble_was_touched(table):
    page = table("10/-/-/-", "10S 2S", rules="complex")
    tap_spot(page, "10")
    tap_card(page, "10S")
    expect(buttons(page)).to_have_text(["Strike"])


def test_forward_four_and_back_four_are_marked_differently(table):
    page = table("10/-/-/-", "X1 2S", rules="joker")
    tap_card(page, "X1")
    assert [page.locator(f'[data-spot="{cell}"] text').text_content() for cell in (14, 6)] == ["4", "-4"]


def test_a_double_tap_does_not_confirm_a_warning(table):
    page = table("5,30/-/11/-", "6S 2S")
    playing.hold_new_buttons(page)
    split(page, "6S", "11")
    box = playing.box_of(page, "#actions .danger")
    playing.touch(page, box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    expect(page.locator("#actions .danger")).to_be_visible()
    assert shown_board(page) == "5,30/-/11/-"


def test_a_listed_seven_that_kills_the_partner_asks_first_too(table):
    page = table("5,30/-/8/-", "7S 2S")
    page.keyboard.press("m")
    page.locator("#choice-list .harmful").first.tap()
    page.get_by_role("button", name="Yes, kill it").tap()
    assert settled_board(page) == "8,34/-/-/-"


def test_a_tap_beside_a_target_goes_to_the_nearest(table):
    page = table("1,30/-/-/-", "3S 2S")
    tap_card(page, "3S")
    box = playing.box_of(page, '.offer[data-spot="4"] .ring')
    playing.touch(page, box["x"] - 15, box["y"] + box["height"] / 2)
    assert settled_board(page) == "4,30/-/-/-"


def test_a_dead_card_says_why_and_walls_and_protected_marbles_are_marked(table):
    page = table("21,73,S4/19,27/-/28", "9S 2S 3S")
    tap_card(page, "9S")
    expect(page.locator("#prompt-text")).to_have_text("The wall is in the way.")
    assert offered(page, "target") == set()
    expect(page.locator(".wall")).to_have_count(1)
    expect(page.locator('.over [href="#shield"]')).to_have_count(2)


def test_killing_the_partner_shows_its_victim_and_asks_first(table):
    page = table("5,30/-/11/-", "6S 2S")
    split(page, "6S", "11")
    expect(page.locator("#prompt-text")).to_have_text("This kills your partner’s marble!")
    expect(page.locator('.over [href="#cross"]')).to_have_count(1)
    assert shown_board(page) == "5,30/-/11/-"
    page.get_by_role("button", name="Yes, kill it").tap()
    assert settled_board(page) == "11,30/-/-/-"


def test_touching_any_marble_out_of_turn_numbers_the_cells_ahead_and_the_fourth_behind(table):
    page = table("5/14,30/-/-", turn=1)
    tap(page, '.marble[data-cell="30"]')
    assert page.locator(".count").all_text_contents() == [*map(str, range(1, 14)), "-4"]
    tap(page, '.marble[data-cell="14"]')  # Three cells to its gate, then four safe ones.
    assert page.locator(".count").all_text_contents() == [*map(str, range(1, 8)), "-4"]


def test_a_half_made_seven_is_cleared_by_taking_it_back_or_by_another_card(table):
    page = table("5,30/-/-/-", "7S 2S")
    split(page, "7S", "5", "8")
    assert shown_board(page) == "8,30/-/-/-"
    page.get_by_role("button", name="Take back").tap()
    assert shown_board(page) == "5,30/-/-/-"

    tap_spot(page, "5")
    tap_spot(page, "6")
    tap_card(page, "2S")
    assert shown_board(page) == "5,30/-/-/-"
    assert offered(page, "target") == {"7", "32"}


def test_two_sevens_in_a_row_both_work(table):
    page = table("5,30/-/-/-", "7S 7H 2S", "", "", "")
    split(page, "7S", "5", "8", "34")
    expect(page.locator("#log-lines li").first).to_contain_text("Split 3 + 4")
    split(page, "7H", "34", "35", "14")
    expect(page.locator("#log-lines li").first).to_contain_text("Split 1 + 6")
    assert shown_board(page) == "14,35/-/-/-"


def test_a_seven_moves_a_marble_deeper_and_brings_another_into_its_cell(table):
    page = table("71,S1/-/-/-", "7S 2S")
    split(page, "7S", "S1@0", "S4@0", "S1@0")
    assert settled_board(page) == "S1,S4/-/-/-"


def test_a_seven_is_not_offered_to_the_partners_marble(table):
    page = table("5/-/45/-", "7S 2S")
    tap_card(page, "7S")
    assert (offered(page, "source"), offered(page, "target")) == ({"5"}, {"12"})


def test_it_is_plain_when_the_partners_marbles_are_being_played(table):
    page = table("S1,S2,S3,S4/-/45/-", "3S 2S")
    expect(page.locator("#prompt-text")).to_have_text("Your turn, with your partner’s marbles.")
    expect(page.locator('.plate[data-seat="0"] .note')).to_have_text("Plays for partner")
    assert offered(page, "source") == {"45"}


def test_an_only_strike_is_tapped_and_the_struck_player_burns_a_last_card_into_the_next_deal(still_site, new_page):
    striker, struck = new_page(still_site), new_page(still_site)
    open_table(still_site, striker, struck, rules="complex", board="-/25/-/-", hands=["10S", "3H", "", ""])

    tap_card(striker, "10S")
    expect(struck.locator("#prompt-text")).to_have_text("You were struck, so you must burn a card.")
    expect(struck.locator(".offer")).to_have_count(0)
    struck.get_by_role("button", name="Burn", exact=True).tap()

    expect(striker.locator("#hand .card")).to_have_count(4)
    assert shown_board(striker) == "-/25/-/-"


def hold_a_card_of_the_next_shuffle(code):
    """Leave seat 0 with the last card of a shuffle: one that it is about to be dealt again."""
    match = arrange(code, "5/25/45/65", "2S", "", "", "")
    state = match.state._replace(deal=match.state.deal._replace(number=len(match.rules.deals) - 1))
    coming = engine.apply_move(state, engine.legal_moves(state)[0])[0].hands[0]
    match = Match.objects.get(code=code)
    match.advance(state._replace(hands=(coming[:1], (), (), ())), [], now=timezone.now())
    turns.store(match)
    return list(coming)


def test_a_card_that_was_played_shows_in_the_hand_when_it_is_dealt_again(still_site, new_page):
    page = new_page(still_site, reduced_motion="no-preference")
    coming = still_site.run(hold_a_card_of_the_next_shuffle, open_table(still_site, page))
    page.reload()

    playing.make_a_move(page)

    expect(page.locator("#hand .card:visible")).to_have_count(4)
    assert playing.shown_hand(page) == coming


def test_the_last_move_the_log_and_the_fire_pile_survive_a_reload(table):
    page = table("5/11/-/-", "6S 2S", "AH")
    split(page, "6S", "11")
    settled_board(page)
    page.reload()

    expect(page.locator(".under .last")).to_have_count(1)
    page.get_by_role("button", name="Move log").tap()
    expect(page.locator("#log-lines li").first).to_contain_text("Forward 6, kills red")
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Fire pile").tap()
    expect(page.locator("#pile-cards .card")).to_have_attribute("data-card", "6S")
