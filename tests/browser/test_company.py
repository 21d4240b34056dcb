"""Several people at one table: playing, talking, watching, and playing again."""

from playwright.sync_api import expect

from tests.support import playing
from tests.support.playing import code_of, open_table, settled_board, shown_hand, tap_card, tap_spot

POSITION = {"board": "5/25/-/-", "hands": ["6S 2S", "3H 2H"]}


def say(page, text):
    page.get_by_label("Your message").fill(text)
    page.get_by_role("button", name="Send").click()
    expect(page.get_by_label("Your message")).to_have_value("")


def use_phrase(page, words):
    page.locator("#chat-button").tap()
    page.get_by_role("button", name=words).tap()
    expect(page.locator("#chat")).to_be_hidden()


def test_two_people_take_turns_and_each_sits_at_the_bottom(still_site, new_page):
    first, second = new_page(still_site), new_page(still_site, language="ar")
    open_table(still_site, first, second, **POSITION)
    expect(second.locator('.plate[data-side="0"]')).to_have_attribute("data-seat", "1")
    assert [page.locator("html").get_attribute("dir") for page in (first, second)] == ["ltr", "rtl"]
    homes = [page.locator('[data-side="0"] .yard').bounding_box()["x"] for page in (first, second)]
    assert homes[0] == homes[1], "the board is not mirrored in Arabic"

    tap_card(first, "6S")
    tap_spot(first, "11")
    expect(second.locator("#table[data-my-turn]")).to_be_attached()
    tap_card(second, "3H")
    tap_spot(second, "28")

    expect(first.locator('.marble[data-cell="28"]')).to_be_attached()
    assert settled_board(second, seat=1) == "11/28/-/-"


def test_hostile_chat_is_harmless_text(still_site, new_page):
    writer, reader = new_page(still_site, desktop=True), new_page(still_site, viewport={"width": 360, "height": 640})
    open_table(still_site, writer, reader, names=["Noura"], **POSITION)
    markup, long_word = "<img src=x onerror=alert(1)><b>hi</b>", "W" * 200

    for text in (markup, "one \N{RIGHT-TO-LEFT OVERRIDE}two", long_word):
        say(writer, text)

    expect(reader.locator("#chat-lines p")).to_have_text([markup, "one two", long_word])
    reader.locator("#chat-button").tap()
    expect(reader.locator("#chat-lines :is(img, b), .bubble span *")).to_have_count(0)
    assert reader.locator("#chat-lines li").last.evaluate("line => line.scrollWidth <= line.clientWidth")
    assert reader.evaluate("document.documentElement.scrollWidth") == 360


def test_a_phrase_is_read_in_each_language_and_a_muted_player_stays_muted(still_site, new_page):
    talker, listener = new_page(still_site), new_page(still_site, language="ar")
    open_table(still_site, talker, listener, **POSITION)
    use_phrase(talker, "Good luck!")
    expect(listener.locator("#chat-lines p")).to_have_text(["بالتوفيق!"])

    listener.locator('.plate[data-seat="0"] button').tap()
    listener.locator("#person-mute").check()
    use_phrase(talker, "Well played!")
    listener.reload()

    listener.locator("#chat-button").tap()
    expect(listener.locator("#muted button")).to_be_visible()
    expect(listener.locator("#chat-lines li")).to_have_count(0)
    listener.locator("#muted button").tap()
    expect(listener.locator("#chat-lines p")).to_have_text(["بالتوفيق!", "لعبة حلوة!"])


def test_a_spectator_sees_the_play_and_no_hand_and_is_not_heard_by_the_players(still_site, new_page):
    player, watcher = new_page(still_site), new_page(still_site)
    open_table(still_site, watcher)  # A game of their own makes them a guest, who may chat.
    watcher.goto(f"/t/{open_table(still_site, player, **POSITION)}/")
    expect(watcher.locator("#prompt-text")).to_contain_text("You are watching")

    use_phrase(watcher, "What cards!")
    use_phrase(player, "Good luck!")
    tap_card(player, "6S")
    tap_spot(player, "11")

    assert settled_board(watcher) == "11/25/-/-"
    assert shown_hand(watcher) == []
    expect(watcher.locator("#chat-lines p")).to_have_text(["What cards!", "Good luck!"])
    expect(player.locator("#chat-lines p")).to_have_text(["Good luck!"])


def test_a_rematch_keeps_partners_and_colours(still_site, new_page):
    pages = {0: new_page(still_site), 3: new_page(still_site)}
    old = open_table(still_site, pages[0], None, None, pages[3])
    playing.win(still_site, pages[0])
    expect(pages[3].locator("#result-title")).to_have_text("They won this one")

    pages[3].get_by_role("button", name="Play again").tap()
    expect(pages[0].locator("#rematch-note")).to_contain_text("Ready for a rematch")
    pages[0].get_by_role("button", name="Play again").tap()

    for seat, page in pages.items():
        expect(page.locator("#table")).to_have_attribute("data-status", "playing")
        expect(page.locator('.plate[data-side="0"]')).to_have_attribute("data-seat", str(seat))
        assert code_of(page) == code_of(pages[0]) != old
