"""The system's Chromium under Playwright, for the tests, the pictures and the page benchmark. Development only."""

import os
import shutil
from typing import TYPE_CHECKING, Any

from jackaroo_site.cluster.programs import MissingProgram

if TYPE_CHECKING:
    from playwright.sync_api import Browser, Playwright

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
