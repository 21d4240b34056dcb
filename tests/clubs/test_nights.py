"""A club's night, from setting it to its picture."""

import random
from collections import Counter
from datetime import UTC, datetime, timedelta
from itertools import chain

import pytest
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st
from icalendar import Calendar

from accounts.models import Block
from accounts.refusals import NotAllowed, Refusal
from accounts.selectors.export import all_data
from accounts.services.deletion import delete_account
from accounts.services.guests import create_guest, merge
from clubs import rota, selectors
from clubs.models import Night, Role, Sitting
from clubs.services import line, members, nights
from games.models import Match
from games.services import dealing, presence
from moderation.models import Report
from moderation.services import titles
from tests.support.cups import finish, new_club, new_cup, play_out, tally, this_month
from tests.support.people import new_user
from tests.support.tables import fresh

NAMES = ["Salem", "Noura", "Badr", "Hessa", "Fahad", "Maha", "Omar", "Dana", "Khalid", "Reem", "Yousef"]


@pytest.fixture
def people(db):
    return [new_user(name) for name in NAMES]


@pytest.fixture
def club(people):
    return new_club(*people)


def plan(club, starts_at=None, **fields):
    owner = club.memberships.get(role=Role.OWNER).user
    return nights.plan(club.pk, owner, starts_at, zone="Asia/Riyadh", **fields)


def evening(club, people, **fields):
    night = plan(club, **fields)
    for user in people:
        line.join(night.pk, user)
    return night


def sittings(night):
    return list(selectors.sittings_of(night).order_by("pk"))


def seated(night):
    return [[sorted(map(str, side)) for side in sitting.sides] for sitting in sittings(night)]


def waiting(night):
    return list(map(str, night.places.filter(state="waiting")))


def win(sitting, side=0):
    if sitting.match:
        finish(sitting.match, side)
    else:
        line.say_who_won(sitting.night_id, sitting.sides[0][0].user, sitting.pk, side)


@given(st.lists(st.booleans(), min_size=4, max_size=12), st.lists(st.sampled_from([1, 2]), min_size=30, max_size=30))
def test_whoever_is_passed_over_has_the_very_next_seat(are_pairs, seatings):
    queue = []
    for is_pair in are_pairs:
        n = len(queue)
        queue += (
            [rota.Waiter(n, n + 1, False), rota.Waiter(n + 1, n, False)] if is_pair else [rota.Waiter(n, None, False)]
        )
    for sides in seatings:
        choice = rota.choose(queue, sides, 2)
        chosen = {pk for side in choice.sides for pk in side}
        assert len(chosen) == 2 * sides
        assert {one.id for one in queue if one.was_passed} <= chosen
        if all(are_pairs):
            assert all(abs(one - other) == 1 and min(one, other) % 2 == 0 for one, other in choice.sides)
        kept = [one._replace(was_passed=one.id in choice.passed) for one in queue if one.id not in chosen]
        queue = kept + [one._replace(was_passed=False) for one in queue if one.id in chosen]


def test_members_answer_from_the_link_and_those_who_are_coming_get_one_reminder(client, club, people, clock):
    night = plan(club, timezone.now() + timedelta(days=2))
    client.force_login(people[1])
    link = client.get(night.get_absolute_url()).context["link"]
    assert client.get(link, follow=True).request["PATH_INFO"] == night.get_absolute_url()
    client.post(night.get_absolute_url(), {"do": "coming"})
    nights.reply(night.pk, people[2], is_coming=False)
    assert "1 is coming" in client.get(club.get_absolute_url()).text
    assert client.post(night.get_absolute_url(), {"do": "join"}).status_code == 409
    for hours in (45, 1.1, 0.1):
        assert people[1].notifications.exists() == (hours == 0.1)
        clock.skip(hours * 3600)
        nights.tick()
    assert [user.notifications.all().delete()[0] for user in people[1:4]] == [1, 0, 0]
    clock.skip(1.5 * 3600)
    nights.tick()
    assert (Night.objects.get().status, people[1].notifications.count()) == ("open", 0)
    assert all_data(people[1])["club_nights"][0]["is_coming"]


def test_a_weekly_night_keeps_its_hour_and_brings_its_cup_round(client, club, people, clock):
    clock.traveller.move_to(datetime(2027, 3, 20, tzinfo=UTC))
    client.force_login(people[0])
    asked = {"starts_at": "٢٠٢٧-03-25T20:00", "zone": "Europe/London", "weekly": "on", "boards": "1"}
    page = client.post(f"{club.get_absolute_url()}night/plan/", asked).url
    [event] = Calendar.from_ical(client.get(f"{page}calendar.ics").content).events
    assert (event.start, event["rrule"]["freq"]) == (datetime(2027, 3, 25, 20, tzinfo=UTC), ["WEEKLY"])
    cup = new_cup(people[:3], "swiss", organiser=people[0], club=club, repeats=True, swiss_rounds=5)
    play_out(cup)
    clock.traveller.move_to(event.start)
    nights.tick()
    clock.skip(3 * 3600)
    nights.tick()
    night, again = club.nights.current().get(), club.tournaments.get(repeats=True)
    assert (night.starts_at, night.boards) == (datetime(2027, 4, 1, 19, tzinfo=UTC), 1)
    assert (again.starts_at, again.status, again.swiss_rounds) == (night.starts_at, "open", 5)
    nights.reply(night.pk, people[5], is_coming=True)
    nights.call_off(night.pk, people[0])
    again.refresh_from_db()
    assert (again.starts_at - night.starts_at, people[5].notifications.get().kind) == (timedelta(7), "night_changed")


def test_only_those_who_run_the_club_run_its_night(client, club, people):
    night = evening(club, people[:2])
    client.force_login(people[3])
    assert client.post(f"{club.get_absolute_url()}night/plan/").status_code == 403
    for do in ("add", "absent", "open", "call_off", "end", "end_now"):
        assert client.post(night.get_absolute_url(), {"do": do, "id": people[0].pk}).status_code == 403
    client.force_login(people[0])
    assert client.post(f"{club.get_absolute_url()}night/plan/", {"boards": 0, "most_tables": 0}).status_code == 400


def test_winners_stay_on_and_the_next_in_line_challenge_them(club, people):
    night = evening(club, people, boards=1)
    assert [bool(one.match) for one in sittings(night)] == [False, True]
    assert waiting(night) == ["Khalid", "Reem", "Yousef"]
    win(sittings(night)[0], 1)
    assert seated(night)[1] == [["Hessa", "Noura"], ["Khalid", "Reem"]]
    win(sittings(night)[0], 0)
    assert seated(night)[1] == [["Fahad", "Omar"], ["Salem", "Yousef"]]
    assert [str(one) for one in sittings(night)] == ["Wooden board 1", "Table 1"]
    assert selectors.calls(club.pk)[people[2].pk] == {"place": 1}


def test_when_everybody_rotates_a_pair_stays_together_and_a_block_is_kept_apart(club, people):
    Block.objects.create(blocker=people[2], blocked=people[3])
    night = plan(club, winners_stay=False, boards=1, most_tables=0)
    line.join(night.pk, people[0], people[1].pk)
    for user in people[1:6]:  # The partner's own tap, on a page that had not heard, parts nobody.
        line.join(night.pk, user)
    with pytest.raises(Refusal):
        line.join(night.pk, people[6], people[1].pk)
    played = Counter()
    for _ in range(9):
        [sides] = seated(night)
        assert ["Badr", "Hessa"] not in sides
        played.update(tuple(side) for side in sides)
        win(sittings(night)[0])
    games = [wins + losses for _name, wins, losses in tally(club)]
    assert (len(games), max(games) - min(games) <= 2, played["Noura", "Salem"] >= 5) == (6, True, True)
    line.play_alone(night.pk, people[1])
    assert not night.places.exclude(partner=None).exists()


def test_one_who_does_not_come_is_left_out_and_the_others_keep_their_places(client, club, people, clock):
    night = evening(club, people[:6])
    match = sittings(night)[0].match
    for user in people[1:4]:
        presence.arrive(match.pk, user.pk, "tab")
    clock.run(181)
    assert (sorted(chain(*seated(night)[0])), waiting(night)) == (["Badr", "Fahad", "Hessa", "Noura"], ["Maha"])
    client.force_login(people[0])
    assert "You were not there" in client.get(night.get_absolute_url()).text
    match = sittings(night)[0].match
    line.leave(night.pk, people[1])
    nights.tick()
    assert (fresh(match).status, waiting(night), club.games.count()) == ("void", [], 0)


def test_at_a_wooden_board_a_result_counts_once_and_a_missing_player_is_replaced(club, people):
    night = evening(club, people[:6], boards=1, most_tables=0)
    with pytest.raises(NotAllowed):
        line.mark_absent(night.pk, people[5], people[1].pk)
    line.mark_absent(night.pk, people[2], people[1].pk)
    [sitting] = sittings(night)
    line.leave(night.pk, people[0])
    win(sitting)
    with pytest.raises(Refusal):
        win(sitting)
    assert (club.games.count(), people[0].pk in selectors.calls(club.pk), len(sittings(night))) == (1, False, 1)
    assert sitting.sides[1][0].user.notifications.get().kind == "loss_entered"


@pytest.mark.parametrize("how", ["is removed", "is deleted", "signs in", "signs in to an account in the line"])
@pytest.mark.parametrize("boards", [0, 1])
def test_the_night_goes_on_whatever_becomes_of_a_seated_guest(club, people, how, boards):
    members.join(club.pk, guest := create_guest())
    night = evening(club, [guest, *people[:4]], boards=boards)
    if how == "is removed":
        members.set_role(club.pk, people[0], club.memberships.get(user=guest).pk, None)
    elif how == "is deleted":
        delete_account(guest)
    else:
        merge(guest, people[9 if how == "signs in" else 3])
    nights.tick()
    [sitting] = sittings(night)
    assert ("Reem" if how == "signs in" else "Hessa") in chain(*seated(night)[0])
    win(sitting)
    assert (len(tally(club)), Match.objects.live().count()) == (4, 1 - boards)


def test_somebody_in_a_short_line_is_told_why_they_wait_and_is_not_asked_to_join_it(client, club, people):
    night = evening(club, people[:2])
    client.force_login(people[1])
    assert "as soon as there are enough people" in client.get(night.get_absolute_url()).text
    home = client.get("/").text
    assert "The night has begun" in home
    assert "Join the line" not in home


def test_the_television_the_last_games_and_the_pictures(client, club, people):
    night = evening(club, people, boards=1)
    win(sittings(night)[0])
    dealing.deal(sittings(night)[0].match)
    screen = client.get(f"/clubs/tv/{night.screen_key}/").text
    assert all(words in screen for words in ("board-art", "Wooden board 1", "Yousef", 'id="tally"'))
    assert club.invitation not in screen
    client.force_login(people[10])
    assert f'data-pages="{night.get_absolute_url()}"' in client.get("/rules/").text
    nights.end(night.pk, people[0])
    for sitting in sittings(night):
        assert Night.objects.get().status == "closing"
        win(sitting)
    night.refresh_from_db()
    assert (night.status, selectors.calls(club.pk), Sitting.objects.count()) == ("over", {}, 3)
    honours = selectors.honours(selectors.Results(club), night.span)
    assert [one.players[0].name for one in honours.most_wins] == ["Salem", "Badr"]
    assert (honours.best_pair.players, honours.best_pair.row.wins) == ([people[0], people[2]], 2)
    for page in (night.get_absolute_url(), f"{club.get_absolute_url()}months/{this_month():%Y-%m}/"):
        assert client.get(client.get(page).context["picture"]).content.startswith(b"\x89PNG")


def test_the_picture_names_who_climbed_most(club, people, clock):
    chance = random.Random(1)
    for _ in range(2):
        clock.skip(86_400)
        before = [one.players[0] for one in selectors.Results(club).table()]
        night = evening(club, people[:4], boards=1, winners_stay=False)
        for _ in range(5):
            win(sittings(night)[0], chance.randrange(2))
        nights.end(night.pk, people[0], at_once=True)
    night.refresh_from_db()
    after = [one.players[0] for one in selectors.Results(club).table()]
    climber = selectors.honours(selectors.Results(club), night.span).climber
    assert climber.row.climb == max(before.index(user) - after.index(user) for user in after) > 0


def test_a_pinned_notice_is_text_and_can_be_reported_and_removed(client, club, people, admin_user):
    client.force_login(people[0])
    client.post(f"{club.get_absolute_url()}settings/", {"name": club.name, "notice": " Bring\u202e <dates> "})
    client.force_login(people[1])
    assert "Bring &lt;dates&gt;" in client.get(club.get_absolute_url()).text
    client.post("/report/name/", {"of": "notice", "key": club.code})
    report = Report.objects.get()
    titles.remove(admin_user, report.case_id, report.pk)
    club.refresh_from_db()
    assert (report.case.subject, club.name, club.notice) == (people[0], "Majlis", "")


def test_choosing_somebody_as_a_partner_does_not_keep_them_from_leaving(db):
    *seated, late = (new_user(f"Member{number}") for number in range(5))
    night = nights.plan(new_club(*seated, late).pk, seated[0], zone="UTC", boards=1)
    for user in seated:
        line.join(night.pk, user)
    line.leave(night.pk, seated[1])
    with pytest.raises(Refusal):
        line.join(night.pk, late, seated[1].pk)
