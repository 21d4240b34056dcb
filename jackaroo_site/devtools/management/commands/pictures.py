import json
from base64 import b64encode
from pathlib import Path
from secrets import token_urlsafe
from typing import TYPE_CHECKING, Any

from django.conf import settings
from django.core.management import BaseCommand, CommandParser
from django.template.loader import render_to_string

from games.engine import seat_view
from games.learning.staging import as_message, staged
from jackaroo_site.devtools.browser import DESKTOP, PHONE, site_with_browser, start_game

if TYPE_CHECKING:
    from playwright.sync_api import Browser, Page

ART = Path("jackaroo_site/static/site/art")
BOARD = "8,28,S4/12,19,50/38,45,S3,S4/33,46,70"
HANDS = ("7H JS 4C KD", "9H 8H 2H 3H", "9D 8D 2D 3D", "9C 8C 2C 3C")


class Command(BaseCommand):
    help = "Draw the README's pictures, the app's icons and the link preview, from the real pages."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--into", type=Path, default=settings.SITE_DIR.parent, help="the checkout, unless told")

    def handle(self, *args: Any, into: Path, **options: Any) -> None:
        with site_with_browser() as (browser, url):
            phone = _table(browser, url, "ar", PHONE)
            desktop = _table(browser, url, "en", DESKTOP | {"viewport": {"width": 1100, "height": 844}})
            shots = {
                "phone": _inline(phone.screenshot(), "png"),
                "desktop": _inline(desktop.screenshot(), "png"),
                "board": _inline(_board_alone(desktop), "png"),
                "mark": _inline((settings.SITE_DIR.parent / ART / "mark.svg").read_bytes(), "svg+xml"),
                "lattice": _inline((settings.SITE_DIR.parent / ART / "lattice.svg").read_bytes(), "svg+xml"),
                "font": b64encode((settings.STATICFILES_DIRS[0][1] / "Tajawal-ExtraBold.ttf").read_bytes()).decode(),
            }
            tour = [_inline(shot, "png") for shot in _tour(browser, url)]
            easel = browser.new_page(viewport={"width": 1900, "height": 900})
            easel.set_content(render_to_string("site/pictures.html", {**shots, "tour": tour}))
            easel.evaluate("document.fonts.ready.then(() => {})")
            pictures = {
                "table": Path("docs/table.jpg"),
                "tour": Path("docs/tour.jpg"),
                "preview": ART / "preview.jpg",
                "icon-192": ART / "icon-192.png",
                "icon-512": ART / "icon-512.png",
            }
            for name, path in pictures.items():
                easel.locator(f"#{name}").screenshot(path=into / path, quality=86 if path.suffix == ".jpg" else None)
                self.stdout.write(str(into / path))


def _table(browser: "Browser", url: str, language: str, device: dict[str, Any]) -> "Page":
    """The page in the middle of a split seven. Its socket gives a set position, so every run draws the same."""
    view = as_message(seat_view(staged(BOARD, *HANDS, fire="5D 10S QH"), 0)) | {"version": 1}
    context = browser.new_context(base_url=url, locale=language, reduced_motion="reduce", **device)
    context.set_default_timeout(120_000)
    page = context.new_page()

    def answer(socket: Any) -> None:
        socket.on_message(lambda _message: socket.send(json.dumps(view)))
        socket.send(json.dumps(view))

    page.route_web_socket("**/ws/t/**", answer)
    page.goto(start_game(context))
    page.locator('#hand [data-card="7H"]').click()
    page.locator('.offer[data-spot="8"]').press("Enter")
    page.evaluate("document.activeElement.blur(); document.fonts.ready.then(() => {})")
    return page


def _tour(browser: "Browser", url: str) -> list[bytes]:
    """The lobby, the ladder of bots, the analysis board, a club's night and a cup, among eight people."""
    pages = [
        browser.new_page(base_url=url, locale=language, reduced_motion="reduce", **PHONE)
        for language in ["en", *["ar"] * 7]
    ]
    host, *others, guest = pages  # The last is in the line, and so is not being called to a game.
    night = _night(host, pages[1:])
    cup = start_game(host.context, "/tournaments/new/", name="كأس الديوانية", format="knockout", players="2")
    for page in pages:
        start_game(page.context, f"{cup}join/")

    def shot(page: "Page", path: str | None = None) -> bytes:
        if path:
            page.goto(path, wait_until="networkidle")
        return page.screenshot()

    for page, players in zip(others, "42", strict=False):
        room = start_game(page.context, "/play/friends/", players=players)
        start_game(page.context, f"{room}room/open/", open_to="everyone")
        page.goto(room, wait_until="networkidle")
    shots = [shot(guest, "/"), shot(host, "/train/")]
    guest.goto(f"/analysis/?position=classic+{BOARD}+0+JS,4C,KD")
    guest.locator("#ask").press("Enter")
    guest.locator("#options .chosen").wait_for()
    shots += [shot(guest), shot(host, night)]
    start_game(host.context, f"{cup}start/")
    return [*shots, shot(browser.new_page(base_url=url, locale="ar", reduced_motion="reduce", **PHONE), cup)]


def _night(host: "Page", members: list["Page"]) -> str:
    """With one game on the wooden board, and four in the line."""
    password = token_urlsafe()
    account = {"username": "Salem", "email": "salem@example.com", "password1": password, "password2": password}
    start_game(host.context, "/accounts/signup/", **account)
    host.goto("/clubs/new/")
    host.locator("[name=name]").fill("Thursday diwaniya")
    with host.expect_navigation():
        host.keyboard.press("Enter")
    invitation = host.locator("[data-share]").first.get_attribute("data-share") or ""
    night = start_game(host.context, f"{host.url}night/plan/", turns="stay", boards="1", most_tables="0")
    for member in members:
        start_game(member.context, invitation)
    for member in [*members[:5], host, *members[5:]]:
        start_game(member.context, night, do="join")
    return night


def _board_alone(page: "Page") -> bytes:
    page.evaluate("""() => {
      document.body.style.background = "none";
      document.documentElement.style.colorScheme = document.body.style.colorScheme = "normal";
      for (const near of document.querySelectorAll(".plate, .prompt, .bar, .shade")) near.style.visibility = "hidden";
    }""")
    return page.locator("#board").screenshot(omit_background=True)


def _inline(picture: bytes, kind: str) -> str:
    return f"data:image/{kind};base64,{b64encode(picture).decode()}"
