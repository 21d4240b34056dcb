"""The table on a slow phone: a first visit at 1.6 Mbit/s and 150 ms with the CPU slowed 4×, and frames dropped."""

from argparse import ArgumentParser
from statistics import median
from typing import TYPE_CHECKING, Any

from jackaroo_site.devtools.benchmarks import Figures, Say, positive, progress_bar
from jackaroo_site.devtools.browser import PHONE, Transfers, site_with_browser, start_game

if TYPE_CHECKING:
    from playwright.sync_api import Browser, Page

SLOW_LINK = {"offline": False, "latency": 150, "downloadThroughput": 1.6e6 / 8, "uploadThroughput": 750e3 / 8}
FRAME_MS = 1000 / 60

# The table answers taps from its first view, which is when it gains a version.
_STOPWATCH = """
window.playable = new Promise((resolve) => new MutationObserver(() => resolve(performance.now()))
  .observe(document, {subtree: true, attributeFilter: ["data-version"]}));
"""
_FRAME_GAPS = """async (wanted) => {
  const gaps = [];
  for (let before = 0; gaps.length < wanted && !document.querySelector("#result[open]"); ) {
    const now = await new Promise(requestAnimationFrame);
    if (before) gaps.push(now - before);
    before = document.querySelector(".marble.moving") ? now : 0;
  }
  return gaps;
}"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--visits", type=positive, default=5, help="each with an empty cache")
    parser.add_argument("--frames", type=positive, default=600, help="to time while marbles move")


def run(options: dict[str, Any], say: Say) -> Figures:
    seconds, sizes = [], []
    # So short a clock soon hands the seat to a bot, and marbles move with nobody tapping.
    with site_with_browser(JACKAROO_TURN_SECONDS="0.5") as (browser, url):
        for _ in progress_bar(range(options["visits"]), unit="visit"):
            page = _slow_phone(browser, url)
            table, transfers = start_game(page.context), Transfers(page)
            page.goto(table)
            seconds.append(page.evaluate("playable") / 1000)
            page.wait_for_load_state("networkidle")
            sizes.append(transfers.size)
            page.context.close()
        page = _slow_phone(browser, url)
        page.goto(start_game(page.context, quick_start="on"))
        gaps = page.evaluate(_FRAME_GAPS, options["frames"])

    due = sum(max(1, round(gap / FRAME_MS)) for gap in gaps)
    figures = {
        "playable_s": round(median(seconds), 2),
        "transferred_kb": round(median(sizes) / 1000, 1),
        "dropped_frames_percent": round(100 * (due - len(gaps)) / due, 1),
    }
    say(f"Playable after {figures['playable_s']} s (median; {min(seconds):.2f} to {max(seconds):.2f})")
    say(f"{figures['transferred_kb']} kB transferred")
    say(f"{figures['dropped_frames_percent']}% of {due} frames dropped while marbles moved")
    return figures


def _slow_phone(browser: "Browser", url: str) -> "Page":
    context = browser.new_context(base_url=url, locale="ar", device_scale_factor=2, service_workers="block", **PHONE)
    context.set_default_timeout(120_000)
    page = context.new_page()
    page.add_init_script(_STOPWATCH)
    session = context.new_cdp_session(page)
    session.send("Network.enable")
    session.send("Network.emulateNetworkConditions", SLOW_LINK)
    session.send("Emulation.setCPUThrottlingRate", {"rate": 4})
    return page
