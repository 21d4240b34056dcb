"""Playing at the table page as a person does: by looking at what it offers, and tapping."""

import re
from functools import partial

from django.conf import settings
from django.db import transaction
from playwright.sync_api import expect

from accounts.services.guests import create_guest
from games.engine import RULE_SETS
from jackaroo_site.devtools.browser import start_game
from tests.support.people import new_user, session_of
from tests.support.site import PATIENCE, eventually
from tests.support.tables import arrange, new_match

# Waits for something to tap, and gives its middle: "over" once the result is up, "moved" once `version` has passed.
# The server may make a forced move before the tap lands. That tap is dropped, or it could close the result.
_NEXT_TAP = """async ([version, patience]) => {
  removeEventListener("click", window.dropLateTap, true);
  const table = document.querySelector("#table");
  const prompt = document.querySelector("#prompt");
  const wanted = [
    "#actions :is(.primary, .danger)", ".offer.target:not(.part) .halo", ".offer.target .halo",
    "#hand:not(:has([aria-pressed=true])) .card:not([data-dead])", "#actions button",
    ".offer.source:not(.chosen) .halo", "#hand .card",
  ];
  for (const until = Date.now() + patience; Date.now() < until; await new Promise((go) => setTimeout(go, 5))) {
    if (document.querySelector("#result[open]")) return "over";
    const mine = table.hasAttribute("data-my-turn");
    if (version && !(mine && table.dataset.version === version)) return "moved";
    const control = mine && wanted.map((selector) => document.querySelector(selector)).find(Boolean);
    if (!mine || control.getAnimations().some(({animationName}) => animationName === "appearing")) continue;
    const box = control.getBoundingClientRect();
    const seen = table.dataset.version;
    window.dropLateTap = (event) => {
      if (table.dataset.version === seen) return;
      event.preventDefault();
      event.stopImmediatePropagation();
    };
    addEventListener("click", window.dropLateTap, {capture: true, once: true});
    return {x: box.x + box.width / 2, y: box.y + box.height / 2, version: seen, prompt: prompt.innerText};
  }
  throw new Error(`Nothing to tap. The table says: ${prompt.innerText}`);
}"""
_APPEARED = """(control) => Promise.allSettled(control.getAnimations()
  .filter(({animationName}) => animationName === "appearing").map(({finished}) => finished))"""
_MOST_TAPS = 12
# For `start_site`: no bot, clock or forced move ever plays, so a position stays as a test leaves it.
STILL = {"JACKAROO_BOT_DELAY": 3600, "JACKAROO_TURN_SECONDS": 3600}
BUTTON = "button"
# The board, the hand (its first card is played), what is chosen after the card, and the board that results.
MOVES = {
    "field": ("5/-/-/-", "AS 2S", ["0"], "0,5/-/-/-"),
    "forward and kill": ("5,30/11/-/-", "6S 2S", ["11"], "11,30/-/-/-"),
    "enter": ("5,73/-/-/-", "3S 2S", ["S2@0"], "5,S2/-/-/-"),
    "back": ("1,30/-/-/-", "4S 2S", ["73"], "30,73/-/-/-"),
    "swap": ("5,30/50/-/60", "JS 2S", ["30", "60"], "5,60/50/-/30"),
    "split": ("5,30/-/-/-", "7S 2S", ["30", "32", "10"], "10,32/-/-/-"),
    "sweep": ("1/6/-/7,12", "KS 2S", ["14"], "14/-/-/-"),
    "push": ("5/25/-/-", "5S 2S", ["30"], "5/30/-/-"),
    "strike": ("5/-/-/-", "10S 2S", [BUTTON], "5/-/-/-"),
    "burn": ("-/25/-/-", "3S 2S", [BUTTON], "-/25/-/-"),
}


def sit_down(page, path="/play/bots/", **choices):
    """Start a game without the home page's form, open its table, and give its code."""
    page.goto(start_game(page.context, path, **choices))
    wait_for_table(page)
    return code_of(page)


def open_table(site, *pages, board=None, hands=(), turn=0, struck=False, names=(), rules="classic", **options):
    """Seat these pages from seat 0 on, with None for a bot, at a new match in a position. Gives its code.

    The players are guests, but for those given `names`. `options` are its `kind`, and fields of the rule set.
    """
    position = board and {"board": board, "hands": hands, "turn": turn, "struck": struck}
    options = {"folding": False} | options if board else options  # Or seats with no marble out would be skipped.
    code, sessions = site.run(_new_table, [bool(page) for page in pages], names, rules, position, options)
    for page, session in zip(filter(None, pages), sessions, strict=True):
        page.context.add_cookies([{"name": settings.SESSION_COOKIE_NAME, "value": session, "url": site.url}])
        page.goto(f"/t/{code}/")
        wait_for_table(page)
    return code


def _new_table(taken, names, rules, position, options):
    users = [*map(new_user, names), *(create_guest() if seated else None for seated in taken[len(names) :])]
    with transaction.atomic():
        match = new_match(*users, rules=RULE_SETS[rules], turn_seconds=settings.JACKAROO_TURN_SECONDS, **options)
        if position:
            arrange(match.code, position.pop("board"), *position.pop("hands"), **position)
    return match.code, [session_of(user) for user in users if user]


def code_of(page):
    return re.search(r"/t/([^/]+)/", page.url)[1]


def wait_for_table(page):
    expect(page.locator('#table[data-version]:not([data-status="starting"])')).to_be_attached()
    expect(page.locator("#unloaded")).to_have_count(0)


def wait_for_room(page):
    """Until its socket's first view has had it drawn again, after which it changes only when the table does."""
    has_fetched = "performance.getEntriesByType('resource').some(({name}) => name.endsWith('?live'))"
    expect(page.locator("#live")).to_be_attached()
    eventually(lambda: page.evaluate(has_fetched))
    expect(page.locator("#live:not(.htmx-request)")).to_be_attached()


def set_position(site, page, board, *hands, **options):
    """Put the page's match into a position, as `arrange` does, and reload."""
    site.run(_arrange, code_of(page), board, *hands, **options)
    page.reload()
    wait_for_table(page)


def _arrange(*args, **kwargs):
    with transaction.atomic():
        arrange(*args, **kwargs)


def box_of(page, selector):
    """Any news of the table draws its marks afresh, and one that has just been replaced has no box."""
    return eventually(page.locator(selector).first.bounding_box)


def tap(page, selector):
    """Touch (or, on a desktop, click) the middle of something, whatever is drawn over it."""
    page.locator(selector).first.evaluate(_APPEARED)
    box = box_of(page, selector)
    touch(page, box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def hold_new_buttons(page):
    """The prompt's buttons stay in the instant of their appearing, so a second tap is prompt on any machine."""
    page.evaluate("""() => new MutationObserver(() => {
      for (const each of document.querySelector("#actions").getAnimations({subtree: true})) each.pause();
    }).observe(document.querySelector("#actions"), {childList: true})""")


def touch(page, x, y):
    press = page.touchscreen.tap if page.evaluate("navigator.maxTouchPoints") else page.mouse.click
    press(x, y)


def tap_card(page, card):
    tap(page, f'#hand [data-card="{card}"]')


def tap_spot(page, spot):
    """A marble or a target that is on offer: a track cell, or a colour's own cell such as "S2@0" or "home@0"."""
    tap(page, f'.offer[data-spot="{spot}"] .halo')


def make_a_move(page):
    """Wait for this player's turn and tap out the first move on offer. False if the match ends first."""
    return tap_out_a_move(page.evaluate, partial(touch, page))


def tap_out_a_move(evaluate, press):
    version = None
    for _ in range(_MOST_TAPS):
        found = evaluate(_NEXT_TAP, [version, PATIENCE * 1000])
        if isinstance(found, str):
            return found == "moved"
        version = found["version"]
        press(round(found["x"]), round(found["y"]))
    raise AssertionError(f"{_MOST_TAPS} taps made no move: {found['prompt']}")


def play_to_the_end(page):
    """Tap until the result is shown, and give the number of turns taken. To skip the game, use `win` instead."""
    turns = 0
    while make_a_move(page):
        turns += 1
    return turns


def win(site, page, seat=0):
    """The short way to the result: one move from victory, which the page's player makes unless it is made for them."""
    groups = ["-"] * 4
    groups[(seat + 2) % 4] = "S1,S2,S3,S4"
    groups[seat] = f"{(19 * seat - 3) % 76},S2,S3,S4"
    hands = ["KS", "KH", "KD", "KC"]
    hands[seat] = "2S 3S"  # One of the two fits, wherever the rule set has its gate.
    set_position(site, page, "/".join(groups), *hands, turn=seat)
    play_to_the_end(page)


def shown_board(page):
    """The board as the page draws it, in the notation."""
    marbles = page.locator(".marble").evaluate_all("all => all.map(({dataset}) => [+dataset.colour, dataset.cell])")
    out = sorted((colour, cell[0] == "S", int(cell.lstrip("S")), cell) for colour, cell in marbles if cell != "home")
    return "/".join(",".join(marble[-1] for marble in out if marble[0] == seat) or "-" for seat in range(4))


def settled_board(page, seat=0):
    """The board once the server has taken this seat's move and the turn has passed."""
    expect(page.locator(f'.plate[data-turn]:not([data-seat="{seat}"])')).to_be_attached()
    return shown_board(page)


def offered(page, kind):
    """The spots of each "source" or "target" on offer."""
    return set(page.locator(f".offer.{kind}").evaluate_all("all => all.map((mark) => mark.dataset.spot)"))


def shown_hand(page):
    return page.locator("#hand .card").evaluate_all("all => all.map((card) => card.dataset.card)")
