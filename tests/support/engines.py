"""Real Chromium, WebKit and Firefox, driven through WebDriver as a finger would drive them."""

import os
import sysconfig
from contextlib import ExitStack, contextmanager
from pathlib import Path

from django.conf import settings
from selenium import webdriver
from selenium.common import WebDriverException
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.actions.pointer_input import PointerInput

from jackaroo_site.devtools.cluster.programs import MissingProgram, Program, find, free_port, is_listening
from tests.support.site import PATIENCE, ROOT, eventually

ENGINES = ["chromium", "webkit", "firefox"]
WIDTH, HEIGHT = 390, 664

# The middle of the first match that is on the screen and, unless it is drawn on the board, has nothing over it.
_MIDDLE = """
const element = [...document.querySelectorAll(arguments[0])].find((each) => each.getClientRects().length);
if (!element || document.readyState !== "complete") return null;
const place = () => {
  const {x, y, width, height} = element.getBoundingClientRect();
  const point = [Math.round(x + width / 2), Math.round(y + height / 2)];
  const top = document.elementFromPoint(...point);
  return (element.closest("#board") ?? element.closest("label") ?? element).contains(top) ? point : null;
};
if (document.getAnimations().some(({effect}) => effect.target?.matches("dialog"))) return null;
if (!place()) element.scrollIntoView({block: "center", behavior: "instant"});
return place();
"""
# A page goes on redrawing itself until the next one comes. Firefox's driver does not wait for that: it loses a tap on
# the old page, answers null for a script that is cut short, and may show a blank page between the two.
_UNLESS_LEAVING = """
if (window.isLeaving === undefined) {
  window.isLeaving = false;
  addEventListener("beforeunload", () => { window.isLeaving = true; });
  addEventListener("pageshow", ({persisted}) => { if (persisted) window.isLeaving = false; });
}
if (window.isLeaving || location.href === "about:blank") return null;
"""


class Browser:
    def __init__(self, driver, pointer):
        self.driver, self.pointer = driver, pointer
        driver.set_script_timeout(2 * PATIENCE)

    def visit(self, network, session=None):
        """Come to the site as a stranger, or signed in."""
        self.url = network.url
        self.go("/robots.txt")
        self.driver.delete_all_cookies()
        cookies = {settings.LANGUAGE_COOKIE_NAME: "en", settings.SESSION_COOKIE_NAME: session}
        for name, value in cookies.items():
            if value:
                self.driver.add_cookie({"name": name, "value": value, "path": "/"})
        return self

    def go(self, path):
        self.driver.get(self.url + path)

    @property
    def path(self):
        return self.driver.current_url.removeprefix(self.url)

    def run(self, script, *args):
        return self.driver.execute_script(script, *args)

    def until(self, script, *args, seconds=PATIENCE):
        """The first true value of a script, on whatever page the browser has come to and is not leaving."""

        def look():
            try:
                return self.run(_UNLESS_LEAVING + script, *args)
            except WebDriverException:  # It was between two pages.
                return None

        try:
            return eventually(look, seconds=seconds)
        except AssertionError:
            raise AssertionError(f"{args} never came at {self.path}:\n{self.text('body')[:1500]}") from None

    def sees(self, selector, words="", **patience):
        script = """return [...document.querySelectorAll(arguments[0])].some(
          (each) => each.getClientRects().length && each.textContent.includes(arguments[1]))"""
        self.until(script, selector, words, **patience)

    def text(self, selector):
        return self.run("return document.querySelector(arguments[0]).innerText", selector)

    def tap(self, selector):
        self.touch(*self.until(_MIDDLE, selector))

    def touch(self, x, y):
        actions = ActionBuilder(self.driver, mouse=PointerInput(self.pointer, self.pointer), duration=0)
        actions.pointer_action.move_to_location(x, y).pointer_down().pointer_up()
        actions.perform()

    def type(self, selector, text):
        self.tap(selector)
        self.driver.switch_to.active_element.send_keys(text)

    def evaluate(self, function, argument):
        """As Playwright's, for the scripts that the two kinds of test share."""
        return self.run(f"return ({function})(arguments[0])", argument)


@contextmanager
def open_browsers(engine, folder):
    """Two, with profiles of their own: one with animations, and one that asks for reduced motion and so plays faster.

    Every driver is a child that is killed with all that it started.
    """
    with ExitStack() as stack:

        def start(*command, port, **variables):
            homes = {"HOME": str(folder), "TMPDIR": str(folder), "MOZ_HEADLESS": "1", "NO_AT_BRIDGE": "1"}
            environment = os.environ | homes | {"DBUS_SESSION_BUS_ADDRESS": "disabled:"} | variables
            is_ready = port if callable(port) else lambda: is_listening(port)
            program = Program(command, log=folder / "drivers.log", is_ready=is_ready, environment=environment)
            stack.callback(program.kill)
            program.start()

        opener = {"chromium": _chromium, "webkit": _webkit, "firefox": _firefox}[engine]
        yield [opener(start, folder, still) for still in (False, True)]


def _remote(port, options):
    return webdriver.Remote(f"http://127.0.0.1:{port}", options=options)


def _chromium(start, folder, still):
    options, port = webdriver.ChromeOptions(), free_port()
    options.binary_location = os.environ.get("CHROMIUM") or find("chromium", package="chromium-driver")
    for flag in ("headless", "disable-gpu", "disable-quic", "disable-component-update", "disable-dev-shm-usage"):
        options.add_argument(f"--{flag}")
    if still:
        options.add_argument("--force-prefers-reduced-motion")
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.add_experimental_option("mobileEmulation", {"deviceMetrics": {"width": WIDTH, "height": HEIGHT}})
    start(find("chromedriver", package="chromium-driver"), f"--port={port}", port=port)
    return Browser(_remote(port, options), "touch")


def _webkit(start, folder, still):
    """Its window cannot be narrower than 447 pixels, and takes only a mouse."""
    options, port = webdriver.WebKitGTKOptions(), free_port()
    library = Path("/usr/lib", sysconfig.get_config_var("MULTIARCH") or "", "webkit2gtk-4.1")
    options.binary_location = find("MiniBrowser", package="webkit2gtk-driver", also_in=[library])
    options.add_argument("--automation")
    screen = Path(f"/tmp/.X11-unix/X{port}")
    start(find("Xvfb", package="xvfb"), f":{port}", "-nolock", "-screen", "0", "800x900x24", port=screen.exists)
    (preferences := folder / str(port) / "gtk-3.0").mkdir(parents=True)
    (preferences / "settings.ini").write_text(f"[Settings]\ngtk-enable-animations={int(not still)}\n")
    drawing = {
        "XDG_CONFIG_HOME": str(preferences.parent),
        "DISPLAY": f":{port}",
        "WEBKIT_DISABLE_COMPOSITING_MODE": "1",
    }
    start(find("WebKitWebDriver", package="webkit2gtk-driver"), f"--port={port}", port=port, **drawing)
    driver = _remote(port, options)
    driver.set_window_size(450, HEIGHT + 40)
    return Browser(driver, "mouse")


def _firefox(start, folder, still):
    options, port = webdriver.FirefoxOptions(), free_port()
    options.binary_location = find("firefox-esr", package="firefox-esr")
    options.enable_bidi = True
    options.set_preference("ui.prefersReducedMotion", int(still))
    options.set_preference("fission.autostart", False)  # A process for each site only costs time here.
    try:
        program = find("geckodriver", package="", also_in=[ROOT / ".venv/geckodriver/bin"])
    except MissingProgram:
        raise MissingProgram("geckodriver is not installed: run `make geckodriver`, or put it on the path") from None
    start(program, f"--port={port}", f"--websocket-port={free_port()}", port=port)
    driver = _remote(port, options)
    driver.browsing_context.set_viewport(driver.current_window_handle, viewport={"width": WIDTH, "height": HEIGHT})
    return Browser(driver, "touch")
