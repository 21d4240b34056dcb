"""The system's Chromium under Playwright, and a temporary site for it: for tests, pictures and the page benchmark."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from django.core.management import CommandError

from jackaroo_site.devtools.cluster.programs import MissingProgram
from jackaroo_site.devtools.cluster.whole import Embedded

if TYPE_CHECKING:
    from playwright.sync_api import Browser, BrowserContext, Page, Playwright

PHONE: dict[str, Any] = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
DESKTOP: dict[str, Any] = {"viewport": {"width": 1440, "height": 900}}

# The headless shell is the same browser without its window, and starts in half the time.
_NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
_FLAGS = ("--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic")


def launch(playwright: "Playwright", *flags: str) -> "Browser":
    path = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, _NAMES)), None)
    if path is None:
        raise MissingProgram("Chromium is not installed: run `apt install chromium`, or set CHROMIUM to its path")
    return playwright.chromium.launch(executable_path=path, args=[*_FLAGS, *flags])


@contextmanager
def site_with_browser(**variables: str) -> Iterator[tuple["Browser", str]]:
    """Chromium, and the address of an empty embedded site that shares nothing with the host's."""
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        raise CommandError("Playwright is not installed: run `pip install -r requirements-dev.txt`") from None

    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = launch(playwright)
        with Embedded(Path(folder), port=0, **variables) as site:
            yield browser, f"http://127.0.0.1:{site.port}"


def start_game(context: "BrowserContext", path: str = "/play/bots/", **choices: str) -> str:
    """Sit down without loading a page, so that the browser's cache stays empty. Gives the table's path."""
    context.request.get("/")
    [token] = [cookie["value"] for cookie in context.cookies() if cookie["name"] == "jackaroo_csrf"]
    form: dict[str, str | float | bool] = {"rules": "classic", "csrfmiddlewaretoken": token, **choices}
    return context.request.post(path, form=form, max_redirects=0).headers["location"]


class Transfers:
    """What a page fetches from now on, and its size on the wire with the headers."""

    def __init__(self, page: "Page") -> None:
        self.urls: list[str] = []
        self.size = 0
        session = page.context.new_cdp_session(page)
        session.on("Network.requestWillBeSent", lambda event: self.urls.append(event["request"]["url"]))
        session.on("Network.loadingFinished", self._count)
        session.send("Network.enable")

    def _count(self, event: dict[str, Any]) -> None:
        self.size += int(event["encodedDataLength"])
