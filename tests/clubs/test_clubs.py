from datetime import timedelta

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from accounts.models import Audience, Block, FriendSettings, User
from accounts.refusals import NotAllowed, Refusal
from accounts.selectors.export import all_data
from accounts.services import naming
from accounts.services.deletion import delete_account
from accounts.services.guests import create_guest, merge
from clubs import selectors
from clubs.models import Club, Game, Role, Score
from clubs.services import members, nights, play, results
from games.services import rematches, rooms
from leaderboard.models import RatingChange
from moderation.models import Report
from moderation.services import titles
from tests.support.cups import finish, new_club, new_cup, tally, this_month
from tests.support.people import new_user, post_sign_up, signed_in

pytestmark = pytest.mark.django_db


@pytest.fixture
def people():
    return [new_user(name) for name in ("Salem", "Noura", "Badr", "Hessa")]


def role_of(club, user):
    return club.memberships.filter(user=user).values_list("role", flat=True).first()


def set_role(club, actor, user, role):
    members.set_role(club.pk, actor, club.memberships.get(user=user).pk, role)


def test_a_club_is_made_with_house_rules_and_a_guest_keeps_their_place_on_signing_up(client, people):
    client.force_login(people[0])
    asked = {"name": "ديوانية <b>", "emblem": "sail", "rules": "classic", "switches_for": "classic", "king_moves": "on"}
    page = client.get(client.post("/clubs/new/", asked).url)
    club = Club.objects.get()
    assert (club.rules.king_moves, club.rules.walls, "ديوانية &lt;b&gt;" in page.text) == (True, False, True)
    client.logout()
    assert (
        client.post(
            club.invitation_url.upper().replace("/CLUBS/JOIN", "/clubs/join"), {"own_name": "بو فهد"}
        ).status_code
        == 302
    )
    guest = signed_in(client)
    results.enter(club.pk, guest, [guest.pk], [people[0].pk])
    post_sign_up(client, "Fahad", "fahad@example.com")
    assert tally(club)[0] == ("Fahad", 1, 0)
    assert all_data(signed_in(client))["clubs"][0]["role"] == "member"


def test_a_private_club_answers_an_outsider_as_one_that_does_not_exist(client, people):
    club = new_club(*people[:2], name="Secret majlis")
    match, _is_called = play.open_table(club, people[0])
    rooms.take_seat(match.pk, people[1], 1)
    rooms.start(match.pk, people[0].pk)
    finish(match)
    client.force_login(people[2])
    for tail in ("", "members/", "settings/", "result/"):
        assert client.get(club.get_absolute_url() + tail).status_code == 404
    for path in ("/clubs/", club.get_absolute_url(), match.get_absolute_url(), people[0].get_absolute_url()):
        assert "Secret" not in client.get(path).text
    assert match.code not in client.get(people[0].get_absolute_url()).text
    assert "Secret" not in client.get(club.invitation_url).text.partition("</head>")[0]
    members.change(club.pk, people[0], name=club.name, is_listed=True)
    assert "Secret majlis" in client.get("/clubs/").text
    assert "Salem" not in client.get(club.get_absolute_url()).text


def test_approval_removal_and_a_bar_that_signing_up_does_not_lift(people):
    owner, helper, asker, account = people
    club = new_club(owner, helper, asker, guest := create_guest(), needs_approval=True)
    assert (selectors.membership(club, asker.pk), owner.notifications.count()) == (None, 3)
    set_role(club, owner, helper, Role.MEMBER)
    with pytest.raises(NotAllowed):
        set_role(club, helper, asker, Role.MEMBER)
    set_role(club, owner, helper, Role.HELPER)
    set_role(club, helper, asker, Role.MEMBER)
    for target, role in [(owner, None), (owner, Role.BARRED), (asker, Role.HELPER), (helper, Role.OWNER)]:
        with pytest.raises(NotAllowed):
            set_role(club, helper, target, role)
    set_role(club, helper, guest, Role.BARRED)
    merge(guest, account)
    with pytest.raises(NotAllowed):
        members.join(club.pk, account)
    assert (role_of(club, asker), owner.notifications.count()) == (Role.MEMBER, 0)


def test_ownership_is_handed_on_and_passes_by_itself(people):
    first, second, third, _ = people
    club = new_club(first, guest := create_guest(), second, third)
    with pytest.raises(Refusal):
        members.leave(club.pk, first)
    set_role(club, first, third, Role.OWNER)
    for going, heir in [(third, first), (first, second), (second, guest)]:
        delete_account(going)
        assert role_of(club, heir) == Role.OWNER
    delete_account(guest)
    assert not Club.objects.exists()


def test_a_table_has_the_clubs_rules_and_calls_those_who_want_it_until_it_starts(client, people):
    club = new_club(*people, looking := new_user("Fahad"), turn_seconds=None)
    club.memberships.filter(user=people[2]).update(wants_calls=False)
    Block.objects.create(blocker=people[3], blocked=people[0])
    client.force_login(looking)
    client.get(club.get_absolute_url())
    match, _is_called = play.open_table(club, people[0])
    assert (play.open_table(club, people[0]), match.turn_seconds) == ((match, False), None)
    play.call(match.pk)
    assert list(User.objects.filter(notifications__kind="club_table")) == [people[1]]
    assert match.code in client.get(club.get_absolute_url(), headers={"HX-Request": "true"}).text
    rooms.start(match.pk, people[0].pk)
    play.call(match.pk)
    assert not people[1].notifications.exists()
    finish(match)
    assert not club.games.exists()  # The other side was all bots.


def test_members_are_called_even_if_the_process_dies_at_the_commit(people, clock):
    play.open_table(new_club(*people[:2]), people[0])
    clock.skip(60)
    nights.tick()
    assert people[1].notifications.all().delete()[0] == 1
    nights.tick()
    assert not people[1].notifications.exists()


def test_games_and_rematches_make_standings_by_month_for_players_and_pairs(people, clock):
    salem, noura, _badr, hessa = people
    club = new_club(*people)
    match, _is_called = play.open_table(club, salem)
    for seat, user in enumerate(people[1:], 1):
        rooms.take_seat(match.pk, user, seat)
    rooms.start(match.pk, salem.pk)
    finish(match)
    finish([rematches.join(match.pk, user) for user in people][-1])
    clock.skip(timedelta(days=31).total_seconds())
    results.enter(club.pk, hessa, [noura.pk], [salem.pk])
    assert tally(club) == [("Badr", 2, 0), ("Salem", 2, 1), ("Noura", 1, 2), ("Hessa", 0, 2)]
    assert tally(club, pairs=True) == [("Salem", "Badr", 2, 0), ("Noura", "Hessa", 0, 2)]
    assert tally(club, selectors.span_of(this_month())) == [("Salem", 0, 1), ("Noura", 1, 0)]
    assert selectors.Results(club).against(salem.pk) == {noura.pk: (2, 1), hessa.pk: (2, 0)}
    assert not RatingChange.objects.exists()


def test_two_who_open_a_table_at_the_same_moment_sit_at_one(client, people, clock):
    club, tables = new_club(*people), []
    for user, wait in zip([*people[:2], *people[1:3]], (0, 1, 1, 60), strict=True):
        clock.skip(wait)
        client.force_login(user)
        tables.append(client.post(f"{club.get_absolute_url()}table/").url)
    assert tables[0] == tables[1] == tables[2] != tables[3]
    assert [player.user for player in club.tables.order_by("pk")[0].match.humans] == people[:2]


@pytest.mark.parametrize("place", ["club", "tournament"])
def test_two_guests_in_one_place_never_have_one_name(people, place):
    door = (
        new_club(people[0]).invitation_url if place == "club" else f"{new_cup(0, start=False).get_absolute_url()}join/"
    )
    first, second = Client(), Client()
    assert [one.post(door, {"own_name": "أحمد"}).status_code for one in (first, second)] == [302, 400]
    assert second.post(door, {"own_name": "أحمد علي"}).status_code == 302
    with pytest.raises(Refusal):
        naming.choose(signed_in(second), "احمد")


def test_two_who_enter_one_wooden_game_have_it_counted_once(people, clock):
    club, (salem, noura) = new_club(*people), people[:2]
    results.enter(club.pk, salem, [salem.pk], [noura.pk])
    with pytest.raises(Refusal):
        results.enter(club.pk, noura, [salem.pk], [noura.pk])
    results.enter(club.pk, noura, [noura.pk], [salem.pk])
    clock.skip(600)
    results.enter(club.pk, noura, [salem.pk], [noura.pk])
    assert club.games.count() == 3


def test_removing_and_barring_ask_first_and_an_old_page_lifts_no_bar(client, people):
    club = new_club(*people[:2])
    client.force_login(people[0])
    page = client.get(address := f"{club.get_absolute_url()}members/").text
    assert 'value="remove" data-confirm="Remove Noura' in page
    assert 'value="bar" data-confirm="Bar Noura' in page
    shown = {"id": club.memberships.get(user=people[1]).pk, "seen": Role.MEMBER.value}
    assert [client.post(address, shown | {"do": do}).status_code for do in ("bar", "bar", "remove")] == [302, 302, 409]
    assert role_of(club, people[1]) == Role.BARRED
    client.post(address, shown | {"do": "remove", "seen": Role.BARRED.value})
    assert role_of(club, people[1]) is None


@pytest.mark.parametrize("sides", [([0], [0]), ([0, 1], [2]), ([0], [3])])
def test_a_wooden_result_needs_two_whole_sides_of_members(people, sides):
    club = new_club(*people[:3])
    with pytest.raises(Refusal):
        results.enter(club.pk, people[0], *([people[place].pk for place in side] for side in sides))


def test_clubmates_are_listed_invited_and_challenged_as_friends_are(client, people):
    salem, noura, badr, outsider = people
    match, _is_called = play.open_table(new_club(salem, noura, badr), salem)
    Block.objects.create(blocker=salem, blocked=badr)
    for user in (noura, outsider):
        FriendSettings.objects.update_or_create(user=user, defaults={"invited_by": Audience.FRIENDS})
    client.force_login(salem)
    page = client.get("/friends/")
    assert [person.user for person in page.context["lists"]["friend"]] == [noura]
    assert f'id="duel-{noura.pk}"' in page.text
    assert f'id="invite-{noura.pk}"' in client.get(reverse("invitees", args=[match.code])).text
    assert [client.post(reverse("challenge", args=[user.pk])).status_code for user in (noura, outsider)] == [302, 409]


def test_limits_are_refused_clearly(client, people, monkeypatch):
    monkeypatch.setattr(members, "MOST_MEMBERS", 2)
    assert "This club is full" in client.post(new_club(*people[:2]).invitation_url).text
    client.force_login(people[0])
    assert [client.post("/clubs/new/", {"name": "More"}).status_code for _ in range(5)] == [*[302] * 4, 400]


def test_a_name_is_reported_and_a_moderator_removes_it(client, people, admin_user):
    club = new_club(*people[:2], name="Rude")
    for user, status in [(people[2], 403), (people[1], 302), (people[1], 302)]:
        client.force_login(user)
        assert client.post("/report/name/", {"of": "club", "key": club.code}).status_code == status
    report = Report.objects.get()
    client.force_login(admin_user)
    assert "Remove this name" in client.get(report.case.get_absolute_url()).text
    titles.remove(admin_user, report.case_id, report.pk)
    assert (report.case.subject, Club.objects.get().name) == (people[0], f"#{club.pk}")


def test_500_members_and_10000_games_take_as_many_queries_as_a_few(client, people):
    club, counts = new_club(*people), []
    client.force_login(people[0])
    client.get("/")
    for size, games in [(4, 2), (492, 9998)]:
        users = User.objects.bulk_create(User(username=f"m{size}-{n}", name_key=f"m{size}-{n}") for n in range(size))
        club.memberships.bulk_create(club.memberships.model(club=club, user=user, role=Role.MEMBER) for user in users)
        Score.objects.bulk_create(
            Score(game=game, user=users[(n + side) % size], side=side)
            for n, game in enumerate(Game.objects.bulk_create(Game(club=club, winner=0) for _ in range(games)))
            for side in (0, 1)
        )
        with CaptureQueriesContext(connection) as queries:
            for tail in ("", "?month=all", "members/", "games/"):
                assert client.get(club.get_absolute_url() + tail).status_code == 200
        counts.append(len(queries))
    assert (club.memberships.count(), club.games.count(), counts[0]) == (500, 10_000, counts[1])
