"""The table on a slow phone (1.6 Mbit/s, 150 ms, CPU slowed 4×): a first visit, a tap at home, and frames dropped."""

from argparse import ArgumentParser
from pathlib import Path
from statistics import median
from typing import TYPE_CHECKING, Any

from jackaroo_site.devtools.benchmarks import Figures, Say, checkout, positive, progress_bar
from jackaroo_site.devtools.browser import PHONE, Transfers, site_with_browser, start_game
from jackaroo_site.devtools.cluster.whole import ROOT

if TYPE_CHECKING:
    from playwright.sync_api import Browser, Page

SLOW_LINK = {"offline": False, "latency": 150, "downloadThroughput": 1.6e6 / 8, "uploadThroughput": 750e3 / 8}
FRAME_MS = 1000 / 60

# The table answers taps from its socket's first view, which is when it gains a version. The stopwatch starts as the
# page is asked for or, if a click led to it, at that click.
_STOPWATCH = """
addEventListener("click", () => sessionStorage.setItem("clicked", Date.now()), true);
window.playable = new Promise((resolve) => new MutationObserver(
  () => resolve(Date.now() - (sessionStorage.getItem("clicked") ?? performance.timeOrigin)),
).observe(document, {subtree: true, attributeFilter: ["data-version"]}));
"""
_FRAME_GAPS = """async (wanted) => {
  const gaps = [];
  for (let before = 0; gaps.length < wanted && !document.querySelector("#result[open]"); ) {
    const now = await new Promise(requestAnimationFrame);
    if (before) gaps.push(now - before);
    before = document.querySelector(".marble.moving, #air .card") ? now : 0;
  }
  return gaps;
}"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--visits", type=positive, default=5, help="each with an empty cache")
    parser.add_argument("--frames", type=positive, default=600, help="to time while cards or marbles move")
    parser.add_argument("--beside", type=checkout, nargs="+", default=[], help="other checkouts, to measure first")


def run(options: dict[str, Any], say: Say) -> Figures:
    beside = {str(other): _run_on(other, options, say) for other in options["beside"]}
    return _run_on(ROOT, options, say) | ({"beside": beside} if beside else {})


def _run_on(root: Path, options: dict[str, Any], say: Say) -> Figures:
    first, from_home, sizes = [], [], []
    # So short a clock soon hands the seat to a bot, and marbles move with nobody tapping.
    with site_with_browser(JACKAROO_TURN_SECONDS="0.5", PYTHONPATH=str(root), PYTHONSAFEPATH="1") as (browser, url):
        for _ in progress_bar(range(options["visits"]), unit="visit"):
            page = _slow_phone(browser, url)
            table, transfers = start_game(page.context), Transfers(page)
            page.goto(table)
            first.append(page.evaluate("playable") / 1000)
            page.wait_for_load_state("networkidle")
            sizes.append(transfers.size)
            page.context.close()

            page = _slow_phone(browser, url)
            page.goto("/", wait_until="networkidle")
            page.click('[formaction="/play/bots/"]')
            page.wait_for_url("**/t/*/", wait_until="commit")
            from_home.append(page.evaluate("playable") / 1000)
            page.context.close()
        page = _slow_phone(browser, url)
        page.goto(start_game(page.context, quick_start="on"))
        gaps = page.evaluate(_FRAME_GAPS, options["frames"])

    due = sum(max(1, round(gap / FRAME_MS)) for gap in gaps)
    figures = {
        "playable_s": round(median(first), 2),
        "from_home_s": round(median(from_home), 2),
        "transferred_kb": round(median(sizes) / 1000, 1),
        "dropped_frames_percent": round(100 * (due - len(gaps)) / due, 1),
    }
    say(f"{root}:")
    say(f"A first visit is playable after {figures['playable_s']} s (median; {min(first):.2f} to {max(first):.2f})")
    say(f"From the home page's button, after {figures['from_home_s']} s ({min(from_home):.2f} to {max(from_home):.2f})")
    say(f"{figures['transferred_kb']} kB transferred on a first visit")
    say(f"{figures['dropped_frames_percent']}% of {due} frames dropped while cards or marbles moved")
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
