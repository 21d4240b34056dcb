"""The other three quarters of a game: what the others did, a move set out of turn, the pace, and the board itself."""

from django.db import transaction
from playwright.sync_api import expect

from games import engine
from games.engine.notation import write_board
from games.models import Match, Player
from tests.support.playing import offered, open_table, shown_board, tap, tap_card, tap_spot, wait_for_table
from tests.support.reviewing import reviewable
from tests.support.site import eventually
from tests.support.tables import play_turn

IPHONE = {"viewport": {"width": 390, "height": 664}}
# Red can kill the blue marble on 28 with its 6, and step out of the way of the one on 8 with its 2.
CIRCUIT = {"board": "8,28/22/40/60", "hands": ["6S 3S", "6H 2H", "2D 9D", "3C 9H"], "turn": 1}


def others_play(code, *cards):
    match = Match.objects.get(code=code)
    for card in cards:
        with transaction.atomic():
            match = play_turn(match, [move.card for move in engine.legal_moves(match.state)].index(card))


def board_and_turn(code):
    state = Match.objects.get(code=code).state
    return write_board(state.board), state.turn


def last_cards(page):
    return page.locator(".played .card").evaluate_all("all => all.map(({dataset}) => dataset.card).sort()")


def test_at_my_turn_i_see_what_each_player_did_and_can_watch_it_again_until_i_move(still_site, new_page):
    page = new_page(still_site)
    code = open_table(still_site, page, **CIRCUIT)
    still_site.run(others_play, code, "6H", "2D", "3C")

    for _ in ("as it happened", "after a reload"):
        expect(page.locator("#table[data-my-turn] #again")).to_be_visible()
        assert last_cards(page) == ["2D", "3C", "6H"]
        assert (page.locator(".last").count(), page.locator('.killed[data-seat="0"]').count()) == (3, 1)
        page.reload()
    expect(page.locator("#again")).to_be_visible()
    page.evaluate("""() => { window.seen = []; new MutationObserver((changes) =>
      seen.push(...changes.map(({target: {dataset}}) => `${dataset.colour} ${dataset.cell}`))
    ).observe(document.querySelector("#board"), {subtree: true, attributeFilter: ["data-cell"]}); }""")
    tap(page, "#again")
    eventually(lambda: "3 63" in page.evaluate("seen"))
    assert page.evaluate("seen") == ["0 28", "1 22", "2 40", "3 60", "1 28", "0 home", "2 42", "3 63"]

    expect(page.locator("#table[data-my-turn]")).to_be_attached()
    tap_card(page, "6S")
    tap_spot(page, "14")
    eventually(lambda: last_cards(page) == ["6S"])
    assert page.locator(".killed").count() == 0


def set_a_move(page, card, spot):
    tap_card(page, card)
    tap_spot(page, spot)
    expect(page.locator("#prompt-text")).to_contain_text("Your next move")


def test_a_move_set_out_of_turn_is_told_to_nobody_and_played_when_the_turn_comes(still_site, new_page):
    page, sent = new_page(still_site), []
    page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))
    code = open_table(still_site, page, **CIRCUIT)
    tap_card(page, "3S")
    eventually(lambda: offered(page, "target") == {"11", "31"})
    set_a_move(page, "6S", "14")
    expect(page.locator('.arrow[data-to="14"]')).to_be_attached()
    assert [frame for frame in sent if "preview" in frame or "play" in frame] == ['{"type":"preview"}']

    still_site.run(others_play, code, "6H", "2D", "3C")

    eventually(lambda: still_site.run(board_and_turn, code) == ("14/28/42/63", 1))
    expect(page.locator(".arrow")).to_have_count(0)


def test_a_move_that_was_set_is_dropped_with_a_word_if_it_would_now_kill_or_is_cancelled(still_site, new_page):
    page = new_page(still_site)
    code = open_table(still_site, page, **CIRCUIT | {"board": "18,28/22/40/60"})
    set_a_move(page, "3S", "31")
    tap(page, "#actions button")
    expect(page.locator(".arrow")).to_have_count(0)
    set_a_move(page, "6S", "24")

    still_site.run(others_play, code, "2H", "2D", "3C")

    expect(page.locator("#notice")).to_contain_text("the move that you set was not played")
    expect(page.locator("#prompt-text")).to_contain_text("Your turn")
    assert still_site.run(board_and_turn, code) == ("18,28/24/42/63", 0)


def test_at_a_rated_table_a_move_that_was_set_waits_as_a_choice_would(still_site, new_page):
    page = new_page(still_site)
    page.clock.install()
    code = open_table(still_site, page, kind="ranked", **CIRCUIT)
    set_a_move(page, "6S", "14")
    page.clock.pause_at(page.evaluate("Date.now() / 1000") + 2)
    still_site.run(others_play, code, "2H", "2D", "3C")
    expect(page.locator("#table[data-my-turn]")).to_be_attached()

    page.clock.run_for(1400)
    assert shown_board(page) == "8,28/24/42/63"
    page.clock.run_for(2700)
    eventually(lambda: still_site.run(board_and_turn, code) == ("14,28/24/42/63", 1))


def test_my_move_starts_before_the_server_has_it_and_goes_back_with_the_reason_if_refused(still_site, new_page):
    page, lines = new_page(still_site, reduced_motion="no-preference"), []

    def hold_moves(line):
        server = line.connect_to_server()
        line.on_message(lambda text: lines.append(line) if '"play"' in text else server.send(text))

    page.route_web_socket("**/ws/t/**", hold_moves)
    open_table(still_site, page, **CIRCUIT | {"turn": 0})
    page.evaluate("""() => document.querySelector("#board").addEventListener("click", () =>
      requestAnimationFrame(() => { window.moving = document.querySelector(".marble.moving")?.dataset.cell; }))""")
    tap_card(page, "6S")
    tap_spot(page, "14")
    assert eventually(lambda: page.evaluate("window.moving")) == "14"

    eventually(lambda: page.evaluate("1") and lines)[0].send('{"type": "error", "code": "no", "message": "Because."}')

    expect(page.locator("#notice")).to_have_text("Because.")
    expect(page.locator("#table[data-my-turn] #hand .card")).to_have_count(2)
    assert shown_board(page) == CIRCUIT["board"]


def pace_at(code):
    return Player.objects.get(match__code=code, seat=0).pace


def test_the_pace_is_chosen_against_bots_and_brought_to_the_next_table(still_site, new_page):
    page = new_page(still_site)
    code = open_table(still_site, page, kind="bots")
    tap(page, '[data-opens="menu"]')
    page.get_by_role("radio", name="Quick").check()
    eventually(lambda: still_site.run(pace_at, code) == "quick")

    code = open_table(still_site, page, kind="bots")
    eventually(lambda: still_site.run(pace_at, code) == "quick")


def test_the_board_has_a_phones_whole_width_on_every_page_and_no_sheet_about_it_covers_it(still_site, new_page):
    page = new_page(still_site, language="ar", **IPHONE)
    table = open_table(still_site, page, rules="complex", **CIRCUIT | {"board": "8/22/S1,S2,S3,S4/60"})
    cut = "all => all.filter((each) => each.scrollWidth > each.clientWidth).map((each) => each.textContent)"
    assert page.locator(".bar-button span, .plate .note").evaluate_all(cut) == []
    replay = f"/t/{still_site.run(reviewable)}/replay/"

    for path, sheet in [(f"/t/{table}/", "log"), (replay, "review"), ("/learn/", "pile"), ("/puzzles/daily/", "pile")]:
        page.goto(path)
        wait_for_table(page)
        tap(page, f'[data-opens="{sheet}"]')
        board, below = (page.locator(part).bounding_box() for part in ("#board", f"#{sheet}"))
        assert board["width"] >= 380, path
        assert board["y"] + board["height"] <= below["y"] + 1, path
        assert page.evaluate("document.documentElement.scrollHeight") == 664, path


def test_two_boards_share_a_page_and_one_can_be_edited(still_site, new_page):
    page = new_page(still_site, desktop=True)
    page.goto("/learn/")
    wait_for_table(page)
    first = shown_board(page)
    holes = page.evaluate("""async () => {
      const {Board} = await import(new URL("../board.js", document.querySelector("[src*=tutorial]").src));
      const element = Object.assign(document.createElement("div"), {id: "second", className: "board"});
      Object.assign(document.body.appendChild(element).style, {position: "fixed", top: 0, left: 0, width: "460px"});
      const board = new Board(element, {layout: JSON.parse(config.textContent), bottom: 1});
      board.show("5/30/-/-");
      board.markArrows([{kind: "forward", legs: [{colour: 1, from: "30", to: "31", path: ["31"], kills: []}]}, "best"]);
      board.edit((position) => (window.edits ??= []).push(position));
      return [[0, "5"], [0, "S2"], [1, "30"], [1, "44"], [1, "home"]].map((at) => board.pointOf(...at));
    }""")
    blue, safe, red, free, home = ((x / 2 + 230, y / 2 + 230) for x, y in holes)

    page.mouse.move(*blue)
    page.mouse.down()
    page.mouse.move(*safe)
    page.mouse.up()
    for point in (red, free, free, home):
        page.mouse.click(*point)

    assert page.evaluate("edits") == ["S2/30/-/-", "S2/44/-/-", "S2/-/-/-"]
    assert (page.locator("#second .arrow").count(), page.locator("#board .arrow").count()) == (1, 0)
    page.evaluate("second.remove()")
    assert shown_board(page) == first
