"""Every page, under what people with weak sight switch on, and in a browser that translates it."""

import pytest
from django.conf import settings
from django.test import Client
from playwright.sync_api import expect

from accounts.models import User
from clubs.services import line, nights
from games import engine
from games.engine.snapshot import dump_rules
from moderation.services import roles
from tests.support.cups import new_club
from tests.support.people import new_user
from tests.support.playing import open_table, settled_board, tap_card, tap_spot, wait_for_room, win
from tests.support.ranked import befriend
from tests.support.reviewing import reviewable
from tests.support.site import PATIENCE

BUSY = {"board": "0,8,28,S4/11,19,50/38,45,S3,S4/32,46,70", "hands": ["7H AS 4C QD KS"]}
SPACED = "* { line-height: 1.5 !important; letter-spacing: 0.12em !important; word-spacing: 0.16em !important }"
SETTINGS = {
    "24 px text": (360, 640, 24, ""),
    "24 px text, sideways": (740, 360, 24, ""),
    "130% zoom": (300, 510, 16, ""),
    "200% zoom on a laptop": (683, 350, 16, ""),
    "text spacing": (320, 568, 16, SPACED),
}
# Each language takes the hardest setting and half of the rest, to keep this short.
TRIED = {
    "ar": ("24 px text", "24 px text, sideways", "130% zoom"),
    "en": ("24 px text", "200% zoom on a laptop", "text spacing"),
}
NOTCH = {"left": 44, "right": 44, "bottom": 21}
FAULTS = """async ([style, notch]) => {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(style);
  document.adoptedStyleSheets = [sheet];
  await document.fonts.ready;
  for (const frame of [1, 2]) await new Promise(requestAnimationFrame);
  for (const each of document.getAnimations()) if (each.animationName === "appearing") each.finish();

  const width = document.documentElement.clientWidth, faults = [];
  if (document.documentElement.scrollWidth > width) {
    const outside = ({left, right}) => left < -1 || right > width + 1;
    const culprit = [...document.querySelectorAll("body *")].find((each) => outside(each.getBoundingClientRect()));
    faults.push(`the page scrolls sideways: ${culprit?.outerHTML.slice(0, 80)}`);
  }
  // A box that cuts a long line short must have room for the hamza of أ and the dots of ي, or it changes the spelling.
  for (const each of document.querySelectorAll("body *")) {
    const {textOverflow, overflowY, fontSize} = getComputedStyle(each);
    const isLow = each.textContent && each.clientHeight && each.clientHeight < 1.5 * parseFloat(fontSize) - 1;
    const name = `.${each.parentElement.className} > ${each.localName}.${each.className}`;
    if (textOverflow === "ellipsis" && overflowY === "hidden" && isLow) faults.push(`clips its letters: ${name}`);
  }
  const scope = document.querySelector("dialog:modal") ?? document;
  const scrollers = [...document.querySelectorAll("*")].filter((each) => each.scrollHeight > each.clientHeight);
  const byHand = (each) => each === document.documentElement || /auto|scroll/.test(getComputedStyle(each).overflowY);
  for (const control of scope.querySelectorAll("a[href], button, input, select, textarea, summary")) {
    if (!control.checkVisibility({visibilityProperty: true}) || control.closest(".skip, .unseen")) continue;
    control.scrollIntoView({block: "center", inline: "nearest"});
    // A script can scroll a box that a finger cannot.
    for (const each of scrollers) if (!byHand(each)) each.scrollTop = 0;
    for (let each = control; each; each = each.parentElement) {
      if (!/auto|scroll/.test(getComputedStyle(each).overflowX)) each.scrollLeft = 0;
    }
    const box = control.getClientRects()[0];
    const hit = document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
    const name = control.outerHTML.replace(/<svg.*?<.svg>/g, "").slice(0, 110);
    if (!control.contains(hit) && !hit?.closest("label")?.contains(control)) faults.push(`covered: ${name}`);
    else if (box.left < notch - 1 || box.right > width - notch + 1) faults.push(`off the side: ${name}`);
    else if (control.matches(".button") && control.scrollWidth > control.clientWidth + 1) faults.push(`cut: ${name}`);
    const isField = control.matches("select, textarea, input:not([type=radio], [type=checkbox], [type=range])");
    if (isField && parseFloat(getComputedStyle(control).fontSize) < 16) faults.push(`an iPhone zooms in: ${name}`);
  }
  return faults;
}"""
# As Chrome does: each text that it may translate is replaced by two <font> elements, and so is any that comes later.
TRANSLATE = """() => {
  const translate = () => {
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), texts = [];
    while (walker.nextNode()) texts.push(walker.currentNode);
    for (const text of texts) {
      const {parentElement: parent, data} = text;
      if (!data.trim() || parent.closest("font, script, svg, noscript") || !parent.translate) continue;
      const [outer, inner] = [document.createElement("font"), document.createElement("font")];
      outer.append(inner);
      inner.append(`«${data}»`);
      text.replaceWith(outer);
    }
  };
  document.documentElement.lang = "fr";
  translate();
  new MutationObserver(() => setTimeout(translate)).observe(document.body, {childList: true, subtree: true});
}"""


def an_administrator_with_a_past(name, friend):
    user = new_user(name)
    roles.appoint(None, user, "administrator")
    befriend(user, new_user(friend))
    (client := Client()).force_login(user)
    return client.session.session_key, reviewable(user, turns=8)


def signed_in(site, page, *names):
    session, code = site.run(an_administrator_with_a_past, *names)
    page.context.add_cookies([{"name": settings.SESSION_COOKIE_NAME, "value": session, "url": site.url}])
    return code


def club_pages(*names):
    owner, friend = (User.objects.get(username=name) for name in names)
    club = new_club(owner, friend, rule_fields=dump_rules(engine.GAMES["classic_duel"]))
    night = nights.plan(club.pk, owner, zone="UTC", boards=1)
    for user in (owner, friend):
        line.join(night.pk, user)
    line.say_who_won(night.pk, owner, night.sittings.get().pk, 0)
    night.places.update(state="left")  # Or the call to the board would be on every later page.
    tails = ("", "games/", f"games/{club.games.get().pk}/", "night/", "night/plan/")
    return [club.get_absolute_url() + tail for tail in tails]


def open_room(page):
    page.goto("/")
    page.locator('[formaction="/play/friends/"]').click()
    wait_for_room(page)


@pytest.mark.parametrize(
    ("language", "name", "friend"), [("en", "Abdulrahman_Alkhaled", "Wadha"), ("ar", "مريم", "سعد")]
)
def test_no_page_overflows_and_every_control_can_be_reached(still_site, new_page, language, name, friend):
    page = new_page(still_site, language=language, is_mobile=False)
    devtools, faults = page.context.new_cdp_session(page), {}

    def look(where):
        for setting in TRIED[language]:
            width, height, font, style = SETTINGS[setting]
            notch = NOTCH if "sideways" in setting else {}
            page.set_viewport_size({"width": width, "height": height})
            devtools.send("Page.setFontSizes", {"fontSizes": {"standard": font}})
            devtools.send("Emulation.setSafeAreaInsetsOverride", {"insets": notch})
            for fault in page.evaluate(FAULTS, [style, notch.get("left", 0)]):
                faults.setdefault(f"{where}: {fault}", []).append(setting)

    def visit(*paths):
        for path in paths:
            assert page.goto(path).ok, path
            page.evaluate("for (const each of document.querySelectorAll('details:not(.more)')) each.open = true")
            look(path)

    def look_in_sheets(where, *sheets):
        look(where)
        for sheet in sheets:
            page.locator(f'[data-opens="{sheet}"]').first.dispatch_event("click")
            look(f"{where} {sheet}")

    visit("/", "/rules/", "/accounts/login/", "/accounts/signup/", "/privacy/", "/verify/", "/learn/", "/analysis/")
    code = signed_in(still_site, page, name, friend)
    visit("/friends/", "/inbox/", "/settings/", "/history/", f"/players/{name}/", f"/players/{friend}/", "/ranked/")
    visit("/leaderboard/", "/standing/", f"/t/{code}/verify/", "/admin/", "/admin/cases/", "/admin/players/")
    visit(*still_site.run(club_pages, name, friend))
    page.goto(f"/t/{code}/replay/")
    expect(page.locator("#open-hands li")).to_have_count(4)
    look_in_sheets("replay", "side", "review")
    expect(page.locator("#review-report")).to_be_visible(timeout=5 * PATIENCE * 1000)
    look("review")
    page.keyboard.press("Escape")
    page.locator("#note").evaluate("note => note.hidden = false")  # So short a match may have no error to note.
    look("coach's note")
    open_room(page)
    look("room")

    open_table(still_site, page, names=[friend * 2], **BUSY)
    tap_card(page, "7H")
    look_in_sheets("table", "menu", "rules", "choices", "chat")
    win(still_site, page)
    look("result")

    assert not faults, "\n".join(f"{fault} {under}" for fault, under in faults.items())


def test_a_translated_page_keeps_names_cards_and_codes_and_can_still_be_played(still_site, new_page):
    def translated(page):
        return " ".join(page.locator("font font").all_text_contents())

    page, other = new_page(still_site), new_page(still_site)
    open_table(still_site, other, page, names=["Amber", "Hope"], board="5/25/-/-", hands=["6S 2S", "KH 3H"])
    page.evaluate(TRANSLATE)
    expect(page.locator("#prompt-text")).to_contain_text("Amber")
    assert "Amber" not in translated(page)
    tap_card(other, "6S")
    tap_spot(other, "11")
    expect(page.locator("#table[data-my-turn] #prompt-text font font").first).to_be_attached()
    expect(page.locator("#hand .rank")).to_have_text(["K", "3"])
    tap_card(page, "3H")
    tap_spot(page, "28")
    assert settled_board(page, seat=1) == "11/28/-/-"
    other.locator("#chat-button").tap()
    other.get_by_role("button", name="Good luck!").tap()
    expect(page.locator("#chat-lines li")).to_have_text("Amber«Good luck!»")
    assert "Amber" not in translated(page)
    assert "Hope" not in translated(page)

    code = signed_in(still_site, page, "Grace", "Robin")
    for path in ("/friends/", "/players/Grace/", "/history/", f"/t/{code}/replay/", "room"):
        open_room(page) if path == "room" else page.goto(path)
        page.evaluate(TRANSLATE)
        assert translated(page)
        assert not any(name in translated(page) for name in ("Grace", "Robin")), path
    expect(page.locator(".room-code strong")).not_to_contain_text("«")


def test_cards_and_choices_are_told_apart_in_forced_colours_and_a_darkening_browser(still_site, new_page):
    page = new_page(still_site, forced_colors="active")
    page.goto("/")
    expect(page.locator(".rule-sets :checked + span")).to_have_css("outline-style", "solid")
    open_table(still_site, page, **BUSY)
    expect(page.locator('#hand [data-card="7H"]')).to_have_css("color", "rgb(196, 33, 27)")
    expect(page.locator("#prompt")).to_have_css("outline-style", "solid")

    page.emulate_media(forced_colors="none", color_scheme="dark")
    card = page.locator('#hand [data-card="7H"] .suit')
    before = card.screenshot()
    page.context.new_cdp_session(page).send("Emulation.setAutoDarkModeOverride", {"enabled": True})
    assert card.screenshot() == before
