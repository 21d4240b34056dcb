"""Real calls between pages, with Chromium's fake microphone, which beeps. Every packet stays on loopback."""

import time
from contextlib import contextmanager
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from games.models import Match
from jackaroo_site.devtools.browser import launch, start_game
from jackaroo_site.devtools.cluster.programs import Program, find, free_port
from jackaroo_site.operations import relay
from tests.support.browser import NO_GPU
from tests.support.cups import finish
from tests.support.people import PASSWORD
from tests.support.playing import STILL, code_of, wait_for_table
from tests.support.site import eventually, or_skip

SECRET = "the relay's own secret"
FLAGS = (
    "--use-fake-device-for-media-stream",
    "--use-fake-ui-for-media-stream",
    "--allow-loopback-in-peer-connection",
    "--disable-features=WebRtcHideLocalIpsWithMdns",
)
# Keeps each connection and counts the requests for the microphone, and lets through only what stays on loopback.
WATCH = """
window.connections = []; window.asked = 0;
const {addIceCandidate} = RTCPeerConnection.prototype;
const ask = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
window.RTCPeerConnection = class extends RTCPeerConnection {
  constructor(settings) { super(settings); window.connections.push(this); }
  async addIceCandidate(one) {
    const staysHere = this.getConfiguration().iceTransportPolicy === "relay" || one.candidate.includes(" 127.0.0.1 ");
    if (!window.isWalledIn && staysHere) await addIceCandidate.call(this, one);
  }
};
navigator.mediaDevices.getUserMedia = (wanted) => {
  window.asked++;
  return window.microphone ? Promise.reject(new DOMException("", window.microphone)) : ask(wanted);
};
"""
ENERGIES = """async () => Promise.all(connections.map(async (each) => {
  const stats = each.connectionState === "connected" ? [...(await each.getStats()).values()] : [];
  return stats.find(({type}) => type === "inbound-rtp")?.totalAudioEnergy ?? 0;
}))"""


@pytest.fixture(scope="module")
def phones(chromium):
    browser = launch(SimpleNamespace(chromium=chromium.browser_type), *NO_GPU, *FLAGS)
    yield browser
    browser.close()


@pytest.fixture
def gather(new_page, phones):
    def in_a_room(site, count, **choices):
        pages = [new_page(site, browser=phones, permissions=["microphone"]) for _ in range(count)]
        table = start_game(pages[0].context, "/play/friends/", **choices)
        for seat, page in enumerate(pages):
            page.add_init_script(WATCH)
            page.goto(table)
            if seat:
                page.click(f"#sit-{seat}")
            expect(page.locator(".room-seat.mine")).to_be_visible()
            expect(page.locator("#unloaded")).to_have_count(0)
        return pages

    return in_a_room


def join(*pages, button="Join voice"):
    for page in pages:
        page.get_by_role("button", name=button).click()


def hears(page, count):
    """Until sound is arriving from this many."""
    before = dict(enumerate(page.evaluate(ENERGIES)))
    eventually(
        lambda: sum(now > before.get(n, 0) + 0.01 for n, now in enumerate(page.evaluate(ENERGIES))) == count, pause=0.3
    )


def is_silent(page):
    before = sum(page.evaluate(ENERGIES))
    time.sleep(1.5)  # Longer than from one beep to the next.
    return sum(page.evaluate(ENERGIES)) - before < 0.001


def end_match(code):
    finish(Match.objects.get(code=code))


@pytest.mark.alone
def test_four_hear_each_other_through_the_start_a_rematch_and_a_restart(start_site, gather):
    site = start_site(**STILL)
    pages = host, friend, *_others = gather(site, 4)
    code = host.url.split("/")[4]
    expect(host.get_by_text("shows your network address")).to_be_visible()
    assert host.evaluate(
        "[asked, connections.length, performance.getEntries().some(({name}) => name.includes('/voice/'))]"
    ) == [0, 0, False]
    join(*pages)
    for page in pages:
        hears(page, 3)
    expect(friend.locator(".room-seat[data-speaking]")).to_have_count(4)

    host.click("#start")
    for page in pages:
        expect(page.locator('#table[data-status="playing"]')).to_be_attached()
    hears(friend, 3)
    expect(friend.locator(".plate[data-speaking]")).to_have_count(4)
    site.run(end_match, code)
    for page in pages:
        page.get_by_role("button", name="Play again").click()
    for page in pages:
        expect(page.locator(f'#table[data-status="playing"]:not([data-sitting="{code}"])')).to_be_attached()
    hears(host, 3)
    assert ([page.evaluate("asked") for page in pages], code in host.url) == ([1] * 4, False)

    site.kill()
    hears(host, 3)
    site.start()
    friend.reload()
    hears(friend, 3)
    hears(host, 3)


def test_a_call_lasts_through_back_and_comes_back_after_a_change_of_language_and_a_sign_up(still_site, gather):
    host, friend = gather(still_site, 2, players="2")
    code, table = code_of(host), host.url
    join(host, friend)
    host.click("#start")
    wait_for_table(host)
    host.click('[data-opens="menu"]')
    host.get_by_role("link", name="Seats and invitations").click()
    expect(host.locator("#room").get_by_role("button", name="Mute me")).to_be_visible()
    assert (host.url, host.title()) == (f"{table}room/", "Private table · Jackaroo")
    host.go_back()
    wait_for_table(host)
    still_site.run(end_match, code)
    host.get_by_role("button", name="Play again").click()
    expect(host.locator("#room")).to_be_visible()
    assert code_of(host) != code
    host.go_back()
    expect(host.locator("#result")).to_be_visible()
    expect(host.locator("#result")).not_to_contain_text("network address")  # The room has said so.
    hears(host, 1)
    assert (host.url, host.evaluate("[asked, connections.length <= 2, frames.length]")) == (table, [1, True, 0])

    host.get_by_role("link", name="Sign up to keep your games").click()
    fields = {"username": "Caller", "email": "caller@example.com", "password1": PASSWORD, "password2": PASSWORD}
    for name, text in fields.items():
        host.fill(f"main [name={name}]", text)
    host.press("[name=password2]", "Enter")
    wait_for_table(host)
    hears(host, 1)
    host.click("#result [data-closes]")
    host.click('[data-opens="menu"]')
    host.click("#menu .language button")
    expect(host.locator("[dir=rtl] #result")).to_be_visible()
    hears(host, 1)

    host.click('#result a[href="/"]')
    expect(host.locator(".hero")).to_be_visible()
    host.goto(table)
    wait_for_table(host)
    assert host.evaluate("asked") == 0


def test_muting_and_a_block_bring_silence_and_leaving_the_table_ends_the_call(still_site, gather):
    host, friend = gather(still_site, 2, players="2")
    join(host)
    join(friend, button="Just listen")
    hears(friend, 1)
    assert (friend.evaluate("asked"), is_silent(host)) == (0, True)
    host.get_by_role("button", name="Mute me").click()
    eventually(lambda: is_silent(friend))
    join(host, friend, button="Speak")
    hears(host, 1)
    for button, is_muted in [("Mute", True), ("Unmute", False)]:
        host.get_by_role("button", name=button, exact=True).click()
        assert host.locator("audio").evaluate("({muted}) => muted") is is_muted
    host.on("dialog", lambda question: question.accept())
    host.get_by_role("button", name="Report").click()
    expect(host.get_by_text("they will have only your word")).to_be_visible()

    friend.evaluate("RTCPeerConnection.prototype.close = () => {}")  # A page that does not cooperate.
    host.click("#start")
    host.locator('.plate[data-seat="1"] button').click()
    host.locator("#person-blocking [role=switch]").click()
    eventually(lambda: host.evaluate("connections.every(({connectionState}) => connectionState === 'closed')"))
    assert (is_silent(host), host.locator("audio").count()) == (True, 0)
    host.locator("#person [data-closes]").click()
    host.locator('[data-opens="menu"]').click()
    host.locator("#leave button").click()
    expect(host.locator(".hero")).to_be_visible()


def test_each_trouble_has_its_own_words(still_site, gather):
    host, friend = gather(still_site, 2, players="2")
    host.evaluate("Object.defineProperty(window, 'isSecureContext', {value: false, configurable: true})")
    join(host)
    expect(host.get_by_text("Voice needs HTTPS")).to_be_visible()
    host.evaluate("Object.defineProperty(window, 'isSecureContext', {value: true})")
    for page, fault, words in [(host, "NotAllowedError", "was refused"), (friend, "NotFoundError", "No microphone")]:
        page.evaluate("(fault) => Object.assign(window, {microphone: fault, isWalledIn: true}) && null", fault)
        join(page)
        expect(page.get_by_text(words)).to_be_visible()
    expect(host.get_by_text("cannot get through this network")).to_be_visible()
    for page in (host, friend):
        page.evaluate("window.isWalledIn = window.microphone = false")
    join(friend, button="Speak")
    hears(host, 1)
    expect(host.get_by_text("cannot get through this network")).to_have_count(0)


@contextmanager
def coturn(folder):
    or_skip(find, "turnserver", package="coturn")
    command = relay.command(folder, port := free_port(), SECRET, listen="127.0.0.1")
    program = Program(command, log=folder / "log", is_ready=lambda: relay.answers("127.0.0.1", port))
    program.start()
    try:
        yield port
    finally:
        program.kill()


@pytest.mark.alone
def test_four_hear_each_other_through_the_relay_alone(start_site, gather, tmp_path):
    with coturn(tmp_path) as port:
        site = start_site(JACKAROO_RELAY=f"127.0.0.1:{port}", JACKAROO_RELAY_SECRET=SECRET, **STILL)
        pages = gather(site, 4)
        join(*pages)
        for page in pages:
            hears(page, 3)
        kinds = "connections.flatMap((each) => each.localDescription?.sdp.match(/ typ \\w+/g) ?? [])"
        assert set(pages[0].evaluate(kinds)) == {" typ relay"}
