"""The coach in the replay, with reviews made by the real Celery worker of `serve`."""

import json
import re

import pytest
from django.conf import settings
from django.test import Client
from django.utils import timezone
from playwright.sync_api import expect

from accounts.services.guests import create_guest
from games.engine.notation import write_board
from games.models import Match, Review
from games.replaying import moments
from tests.support.browser import accessibility_violations
from tests.support.playing import shown_board, shown_hand, tap, touch, wait_for_table
from tests.support.reviewing import reviewable
from tests.support.site import PATIENCE, eventually
from tests.support.visitor import Visitor

REVIEW_SECONDS = 5 * PATIENCE  # The coach gives way to everything else on the machine.


def played_by_a_guest():
    (client := Client()).force_login(guest := create_guest())
    return reviewable(guest), client.session.session_key


def left_by_a_killed_worker():
    match = Match.objects.get(code=reviewable(turns=8))
    Review.objects.create(match=match, attempts=1, percent=40, held_until=timezone.now())
    return match.code


@pytest.fixture(scope="module")
def reviewed(still_site):
    """A match's code, its review, and its moments by version."""
    code, visitor = still_site.run(reviewable), Visitor(still_site.url)
    visitor.post(f"/t/{code}/review.json")
    review = eventually(lambda: done(visitor, code), seconds=REVIEW_SECONDS, pause=0.2)
    facts = visitor.http.get(f"/t/{code}/record.json").json()["events"]
    return code, review, {moment.version: moment for moment in moments(facts)}


def done(visitor, code):
    found = visitor.http.get(f"/t/{code}/review.json").json()
    return found if found["status"] == "done" else None


def rests_at(page, version):
    expect(page.locator("#table")).to_have_attribute("data-version", str(version))


def test_a_player_goes_from_the_result_to_their_own_errors(still_site, new_page):
    code, session = still_site.run(played_by_a_guest)
    page = new_page(still_site)
    page.context.add_cookies([{"name": settings.SESSION_COOKIE_NAME, "value": session, "url": still_site.url}])
    page.goto(f"/t/{code}/")
    page.locator("#review-link").tap()

    expect(page.locator("#review-report")).to_be_visible(timeout=REVIEW_SECONDS * 1000)
    expect(page.locator("#review-report")).to_contain_text("assume that the players are equally strong")
    review = page.request.get(f"/t/{code}/review.json").json()
    own = [error for error in review["errors"] if error["seat"] == 0]
    expect(page.locator("#review-errors button")).to_have_count(len(own))
    expect(page.locator('#review-players [data-seat="0"] b')).to_have_text(
        f"{int(review['players'][0]['accuracy'] + 0.5)}%"
    )
    expect(page.locator("#luck-cards b")).to_have_text(f"{int(review['luck']['share'] + 0.5)}%")
    assert accessibility_violations(page) == []

    page.locator('#review-players [aria-pressed="true"]').tap()
    expect(page.locator("#review-errors button")).to_have_count(len(review["errors"]))
    error = review["errors"][-1]
    page.locator(f'#review-errors [data-version="{error["version"]}"]').tap()
    rests_at(page, error["version"])
    expect(page.locator("#remark b")).to_have_text(error["grade"].title())
    assert accessibility_violations(page) == []


def test_the_replay_fetches_the_coach_only_when_asked_and_shows_a_refusal(still_site, new_page, reviewed):
    page, fetched = new_page(still_site), []
    page.on("request", lambda request: fetched.extend(re.findall(r"coach[./].*|review\.json", request.url)))
    page.goto(f"/t/{reviewed[0]}/replay/")
    wait_for_table(page)
    assert fetched == ["coach/opening.js"]

    page.route("**/review.json", lambda route: route.fulfill(status=429, json={"error": "Too many."}), times=1)
    page.locator("#review-button").tap()
    expect(page.locator("#review-status")).to_have_text("Too many.")
    page.locator("#review-retry").tap()
    expect(page.locator("#review-report")).to_be_visible()


def test_the_graph_and_the_replay_follow_each_other_by_touch_and_by_key(still_site, new_page, reviewed):
    code, review, _ = reviewed
    page, last = new_page(still_site, language="ar"), len(review["chances"])
    page.goto(f"/t/{code}/replay/?at=1&review=1")
    plot = page.locator("#timeline-graph .plot")
    expect(plot).to_be_visible()

    tap(page, "#timeline-graph .dot")
    rests_at(page, version := review["errors"][0]["version"])
    page.locator("#step-on").tap()
    expect(plot).to_have_attribute("aria-valuenow", str(version + 1))
    expect(page.locator("#timeline-graph .key b").last).to_have_text(f"{int(review['chances'][version] + 0.5)}%")

    box = plot.bounding_box()
    clear = next(at for at in range(20, last) if all(abs(at - error["version"]) > 6 for error in review["errors"]))
    touch(page, box["x"] + box["width"] * (clear - 1) / (last - 1), box["y"] + 9)
    rests_at(page, clear)
    for key, reached in [("End", last), ("ArrowLeft", last - 1), ("Home", 1), ("ArrowRight", 2), ("n", version)]:
        plot.press(key)
        rests_at(page, reached)

    page.mouse.move(box["x"] + 9, box["y"] + 9)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] * 49 / (last - 1), box["y"] - 40)
    page.mouse.up()
    rests_at(page, 50)


def test_the_better_move_is_drawn_on_the_board_on_which_it_was_missed(still_site, new_page, reviewed):
    code, review, played = reviewed
    error = next(error for error in review["errors"] if len(error["better"]["legs"]) == 1)
    version, [leg] = error["version"], error["better"]["legs"]
    page = new_page(still_site, desktop=True)
    page.goto(f"/t/{code}/replay/?at={version}&review=1")
    expect(page.locator("#review-errors [aria-current]")).to_have_attribute("data-version", str(version))

    page.locator("#show-better").click()
    expect(page.locator(f'.arrow[data-grade="best"][data-from="{leg["from"]}"][data-to="{leg["to"]}"]')).to_be_visible()
    expect(page.locator("#remark .card")).to_have_attribute("data-card", error["better"]["card"])
    assert shown_board(page) == write_board(played[version - 1].board)
    assert accessibility_violations(page) == []

    page.locator("#show-better").click()
    expect(page.locator(".arrow")).to_have_count(0)
    assert shown_board(page) == write_board(played[version].board)


def test_an_error_is_played_again_from_its_seat_until_the_best_move_is_found(still_site, new_page, reviewed):
    code, review, played = reviewed
    error = next(one for one in review["errors"] if one["seat"] and len(played[one["version"]].facts[0]["legs"]) == 1)
    before, move = played[error["version"] - 1], played[error["version"]].facts[0]
    page = new_page(still_site)
    page.goto(f"/t/{code}/replay/?at={error['version']}&review=1")
    page.locator("#try-again").tap()
    expect(page.locator("#table[data-my-turn]")).to_be_attached()
    assert (shown_board(page), shown_hand(page)) == (write_board(before.board), list(before.hands[error["seat"]]))
    expect(page.locator('.plate[data-side="0"]')).to_have_attribute("data-seat", str(error["seat"]))
    assert accessibility_violations(page) == []

    task = json.loads(page.locator("#exercise").text_content())
    said = task["reason"] if task["reason_is_fault"] else "That is the move that was played."
    page.locator(f'#hand [data-card="{move["card"]}"]').tap()
    [leg] = move["legs"]
    for cell in (leg["from"], leg["to"]):
        spot = cell if cell.isdigit() else f"{cell}@{leg['colour']}"
        if page.locator(offer := f'.offer[data-spot="{spot}"]:not(.chosen) .halo').count():
            tap(page, offer)
    if page.locator("#table[data-my-turn]").count():  # A move that kills its own team asks first.
        page.locator("#actions button").first.tap()
    expect(page.locator("#remark")).to_contain_text(said)
    expect(page.locator("#remark")).to_have_attribute("data-verdict", error["grade"])

    page.get_by_role("button", name="Show the best").tap()
    expect(page.locator("#prompt-text")).not_to_be_empty()
    page.locator("#actions button").tap()
    expect(page.locator("#remark")).to_have_attribute("data-verdict", "best")
    eventually(lambda: shown_board(page) == error["better"]["board"])

    page.locator("#to-review").tap()
    expect(page.locator("#note")).to_be_visible()
    rests_at(page, error["version"])


def test_a_review_that_a_killed_worker_left_is_finished_unasked(still_site):
    code, visitor = still_site.run(left_by_a_killed_worker), Visitor(still_site.url)
    assert len(eventually(lambda: done(visitor, code), seconds=REVIEW_SECONDS, pause=0.2)["chances"]) == 9


def test_a_review_in_which_neither_side_had_the_edge_shares_nothing_out(still_site, new_page, reviewed):
    page, even = new_page(still_site), reviewed[1] | {"luck": {"cards": 0.2, "choices": 0, "share": 100}}
    page.route("**/review.json", lambda route: route.fulfill(json=even))
    page.goto(f"/t/{reviewed[0]}/replay/?review=1")
    expect(page.locator("#luck-words")).to_contain_text("Neither side had the edge")
    expect(page.locator("#luck")).to_be_hidden()
