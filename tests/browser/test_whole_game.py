from playwright.sync_api import expect

from tests.support.playing import code_of, play_to_the_end, shown_board, wait_for_table


def test_a_visitor_taps_once_and_plays_a_whole_game_to_the_result(site, new_page):
    page = new_page(site, language="ar")
    page.goto("/")
    page.locator('[formaction="/play/bots/"]').first.tap()
    wait_for_table(page)

    turns = play_to_the_end(page)

    winner = page.request.get(f"/t/{code_of(page)}/record.json").json()["winner"]
    assert turns > 10
    assert shown_board(page).split("/")[winner::2] == ["S1,S2,S3,S4"] * 2
    expect(page.locator("#result-title")).to_have_text(["فزتم!", "فازوا هذه المرة"][winner])
