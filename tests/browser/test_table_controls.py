"""What only some tables have: seeds, hints, the host's pause, ratings and resigning."""

from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import F
from playwright.sync_api import expect

from games import commitment
from games.engine import CLASSIC
from games.models import Match, Player
from games.services import seating
from leaderboard.services import corrections
from tests.support import ranked
from tests.support.browser import accessibility_violations
from tests.support.people import session_of
from tests.support.playing import offered, open_table, settled_board, shown_board, tap_card, tap_spot
from tests.support.site import eventually

HOUR = timedelta(hours=1)
POSITION = {"board": "5/11/-/-", "hands": ["6S 2S", "3H 2H"]}


def from_menu(page, name):
    page.locator('[data-opens="menu"]').tap()
    page.locator("#menu").get_by_text(name, exact=True).tap()


@transaction.atomic
def starting_table(earlier):
    """The players of another table, at one that will not deal until they have all come."""
    match = seating.open_table(Match.Kind.RANKED, CLASSIC, 3600, "")
    for player in Match.objects.get(code=earlier).humans:
        seating.sit(match, player.user, seat=player.seat)
    seating.start(match)
    Match.objects.filter(pk=match.pk).update(deadline=F("deadline") + HOUR, due_at=F("due_at") + HOUR)
    return match.code


def seed_and_digest(code):
    match = Match.objects.get(code=code)
    return match.seats[0].seed, commitment.digest(bytes(match.secret), match.terms)


def test_the_browser_keeps_the_servers_promise_and_sends_a_seed_before_the_deal(still_site, new_page):
    first, last = new_page(still_site), new_page(still_site)
    code = still_site.run(starting_table, open_table(still_site, first, last))

    first.goto(f"/t/{code}/")
    expect(first.locator("#prompt-text")).to_contain_text("Waiting for everyone to connect")
    eventually(lambda: still_site.run(seed_and_digest, code)[0])
    last.goto(f"/t/{code}/")

    expect(first.locator("#table")).to_have_attribute("data-status", "playing")
    receipt = first.evaluate("JSON.parse(localStorage.receipts)")[-1]
    assert (receipt["code"], receipt["seat"]) == (code, 0)
    assert (receipt["seed"], receipt["digest"]) == still_site.run(seed_and_digest, code)


def test_a_server_that_changes_its_promise_gets_no_seed(still_site, new_page):
    page = new_page(still_site)
    page.goto("/learn/")
    seeds, kept = page.evaluate("""async () => {
      const {seedFor, receiptFor} = await import(new URL("seed.js", document.querySelector("[src*=tutorial]").src));
      const seeds = ["a", "a", "b"].map((digest) => seedFor("CODE", {terms: "", digest}, 0));
      return [seeds, receiptFor("CODE")];
    }""")
    assert seeds == [kept["seed"], kept["seed"], None]
    assert kept["digest"] == "a"


def test_a_hint_shows_a_move_and_waits_for_the_player(still_site, new_page):
    page = new_page(still_site)
    open_table(still_site, page, kind="bots", board="72/11/-/-", hands=["6S 8S 4S"])

    page.get_by_role("button", name="Hint").tap()

    expect(page.locator("#prompt-text")).to_contain_text("Try this: ")
    assert shown_board(page) == "72/11/-/-"
    page.get_by_role("button", name="Play", exact=True).tap()
    assert settled_board(page) in {"S4/11/-/-", "68/11/-/-"}


def test_a_hint_to_burn_reads_as_advice(still_site, new_page):
    page = new_page(still_site)
    open_table(still_site, page, kind="bots", board="S1,S2,S3/11/-/-", hands=["6S 8S"])
    page.get_by_role("button", name="Hint").tap()
    expect(page.locator("#prompt-text")).to_contain_text("Try this: Burn")


def test_only_the_host_can_pause_and_nobody_is_offered_a_move_until_they_resume(still_site, new_page):
    host, guest = new_page(still_site), new_page(still_site)
    open_table(still_site, host, guest, kind="private", turn=1, **POSITION)
    expect(guest.locator("#pause")).to_have_attribute("hidden", "")

    from_menu(host, "Pause the game")
    expect(guest.locator("#prompt-text")).to_have_text("The host has paused the game.")
    expect(guest.locator("#paused")).to_be_visible()
    tap_card(guest, "3H")
    expect(guest.locator(".offer")).to_have_count(0)

    host.get_by_role("button", name="Resume").tap()
    expect(guest.locator("#paused")).to_be_hidden()
    assert offered(guest, "target") == {"14"}
    tap_spot(guest, "14")
    assert settled_board(guest, seat=1) == "5/14/-/-"


def test_whoever_inherits_a_paused_table_can_resume_it(still_site, new_page):
    host, heir = new_page(still_site), new_page(still_site)
    open_table(still_site, host, heir, kind="private", turn=1, **POSITION)
    from_menu(host, "Pause the game")
    expect(heir.locator("#paused")).to_be_visible()
    host.locator('[data-opens="menu"]').tap()
    host.locator("#leave button").tap()

    heir.get_by_role("button", name="Resume").tap()

    expect(heir.locator("#table[data-my-turn]")).to_be_attached()


def won_after_a_partner_left():
    users = ranked.players(4, "Rated")
    match = ranked.play(users, winner=0, abandoned=[2])
    return match.pk, match.code, [session_of(user) for user in users[::2]]


def test_the_result_tells_a_leaver_and_a_voided_winner_the_truth(still_site, new_page):
    match_id, code, sessions = still_site.run(won_after_a_partner_left)
    winner, leaver = pages = [new_page(still_site) for _ in sessions]
    for page, session in zip(pages, sessions, strict=True):
        page.context.add_cookies([{"name": settings.SESSION_COOKIE_NAME, "value": session, "url": still_site.url}])
        page.goto(f"/t/{code}/")
    expect(winner.locator("#result-title")).to_have_text("You won!")
    expect(leaver.locator("#result:not([data-won]) h2")).to_have_text("You left this match")
    expect(leaver.locator("#teams .rating")).to_have_text(["1520? +20", "1480? −20", "1480? −20", "1480? −20"])

    still_site.run(corrections.void_match, match_id)

    expect(winner.locator("#result:not([data-won]) h2")).to_have_text("This result was cancelled")
    expect(winner.locator("#teams .rating")).to_have_text(["1500?"] * 4)


def allow_spectators(code):
    Match.objects.filter(code=code).update(allow_spectators=True)


def test_a_spectator_at_a_private_table_is_shown_the_way_to_a_bots_seat(still_site, new_page):
    host, watcher = new_page(still_site), new_page(still_site)
    code = open_table(still_site, host, kind="private", **POSITION)
    still_site.run(allow_spectators, code)
    watcher.goto(f"/t/{code}/")

    watcher.get_by_role("button", name="Take a bot’s seat").tap()

    expect(watcher).to_have_url(f"/t/{code}/room/")


def rate(code):
    for player in Player.objects.filter(match__code=code):
        player.rating = {"rating": 1500 + player.seat, "provisional": player.seat == 2, "win": 14, "loss": -11}
        player.rating |= {"change": [-11, 12][player.seat % 2]}
        player.save()


def test_ranked_partners_see_the_stakes_resign_together_and_see_every_rating_change(still_site, new_page):
    asker, partner = new_page(still_site), new_page(still_site)
    still_site.run(rate, open_table(still_site, asker, None, partner, kind="ranked", **POSITION))
    asker.reload()
    expect(asker.locator('.plate[data-seat="2"] .rating')).to_have_text("1502?")
    expect(asker.locator("#stakes")).to_have_text("Win: \u2068+14\u2069 · Lose: \u2068−11\u2069")

    for answer in ("Play on", "Agree"):
        expect(asker.locator("#own-offer")).to_be_hidden()
        from_menu(asker, "Resign")
        asker.get_by_text("Ask my partner").tap()
        expect(asker.locator("#own-offer")).to_be_visible()
        partner.locator("#partner-offer").get_by_role("button", name=answer).tap()

    expect(asker.locator("#result-note")).to_have_text("Your team resigned.")
    expect(asker.locator("#teams .rating")).to_have_text(["1513 +12", "1515 +12", "1489 −11", "1491? −11"])
    expect(asker.get_by_role("button", name="Play again")).to_be_visible()
    assert accessibility_violations(asker) == []


def test_a_player_who_resigns_alone_is_not_offered_the_seat_back(still_site, new_page):
    page = new_page(still_site)
    open_table(still_site, page, None, partner := new_page(still_site), kind="ranked", **POSITION)

    from_menu(page, "Resign")
    page.get_by_text("Resign alone").tap()

    expect(page.locator("#prompt-text")).to_have_text("You have left this match. A bot is finishing it.")
    expect(page.locator("#actions button, .offer")).to_have_count(0)
    from_menu(partner, "Resign")
    expect(partner.locator("#resign .menu button:visible")).to_contain_text(["as an ordinary loss", "Play on"])
    expect(partner.get_by_text("Ask my partner")).to_be_hidden()


def take_the_stakes_away(code):
    less = {"rating": 1500, "provisional": False, "win": 0, "loss": -4, "damped": True}
    Player.objects.filter(match__code=code).update(rating=less)


def test_a_match_with_less_at_stake_says_so_and_two_kills_of_a_colour_are_counted(still_site, new_page):
    page = new_page(still_site, language="ar")
    still_site.run(take_the_stakes_away, open_table(still_site, page, kind="ranked", **POSITION))
    page.reload()
    expect(page.locator("#stakes")).to_contain_text("تقابلتم مؤخرًا")
    words = page.evaluate(
        """async () => {
            const { moveWords } = await import(new URL("words.js", document.querySelector("[src$='live.js']").src));
            const kills = [{ colour: 1 }, { colour: 1 }];
            return moveWords({ kind: "sweep", legs: [{ from: "1", to: "14", path: [], kills }] });
        }"""
    )
    assert words.endswith("يقتل حجرين من أحجار الأحمر")
