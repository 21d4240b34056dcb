from datetime import timedelta

import pytest
import time_machine
from django.urls import reverse
from django.utils import timezone

from accounts.models import FriendSettings
from accounts.selectors.notifications import inbox
from accounts.services import blocks, friends
from accounts.services.guests import create_guest
from games import engine
from games.models import Match
from games.services import presence, rooms, seating, turns
from tests.support.friends import befriend, news
from tests.support.people import new_user
from tests.support.tables import new_match


@pytest.fixture
def host(db, client):
    client.force_login(user := new_user("Noura"))
    return user


@pytest.fixture
def salem(host):
    befriend(host, user := new_user("Salem"))
    return user


@pytest.fixture
def table(host):
    match = seating.open_table(Match.Kind.PRIVATE, engine.CLASSIC, 25, "", host=host)
    seating.sit(match, host, seat=0)
    return match


def invite(client, match, user):
    url = reverse("invite", args=[match.code, user.pk])
    return client.post(url, headers={"Accept": "application/json"}).status_code


def offered(client, match):
    context = client.get(reverse("invitees", args=[match.code])).context
    return {each.user.name: each.user.pk in context["invited"] for each in context["listed"]}


def later(**gap):
    return time_machine.travel(timezone.now() + timedelta(**gap))


def test_an_invitation_leads_to_the_table_and_a_double_tap_sends_one(client, table, salem):
    assert offered(client, table) == {"Salem": False}
    assert [invite(client, table, salem) for _ in range(2)] == [204, 204]
    (entry,) = inbox(salem.pk)
    assert (entry.text, entry.actions[0].url) == ("<bdi>Noura</bdi> invites you to a table.", f"/t/{table.code}/")
    assert offered(client, table) == {"Salem": True}


def test_a_reminder_replaces_the_invitation_and_reminders_run_out(client, table, salem):
    answers = []
    for turn in range(7):
        with later(minutes=3 * turn):
            answers.append(invite(client, table, salem))
    assert answers == [204] * 6 + [429]
    assert len(news(salem)) == 1


@pytest.mark.parametrize(
    ("audience", "friend", "stranger"), [("everyone", 204, 204), ("friends", 204, 409), ("nobody", 409, 409)]
)
def test_a_player_chooses_who_may_invite_them(client, host, table, salem, audience, friend, stranger):
    new_match(host, met := new_user("Fahad"), create_guest())
    for user in (salem, met):
        friends.choose_settings(user, invited_by=audience, seen_by="friends")
    assert list(offered(client, table)) == [
        name for name, code in [("Salem", friend), ("Fahad", stranger)] if code == 204
    ]
    assert (invite(client, table, salem), invite(client, table, met)) == (friend, stranger)
    assert (len(news(salem)), len(news(met))) == (friend == 204, stranger == 204)


def test_a_blocked_players_invitation_looks_sent_and_never_arrives(client, host, table):
    new_match(host, fahad := new_user("Fahad"))
    blocks.block(fahad, host)
    assert invite(client, table, fahad) == 204
    assert (offered(client, table), news(fahad)) == ({"Fahad": True}, [])


def test_nobody_is_invited_to_the_table_of_a_host_who_blocked_them(client, host, table, salem):
    seating.sit(table, salem, seat=1)
    blocks.block(host, pest := new_user("Pest"))
    client.force_login(salem)
    assert (invite(client, table, pest), news(pest)) == (204, [])


def test_only_those_seated_at_a_private_table_invite(client, host, table, salem):
    assert invite(client, new_match(host), salem) == 403
    client.force_login(new_user("Onlooker"))
    assert invite(client, table, salem) == 403
    assert invite(client, Match(code="nowhere"), salem) == 403
    assert client.get(reverse("invitees", args=[table.code])).text == ""
    assert news(salem) == []


def test_an_invitation_goes_when_its_guest_sits_down(client, table, salem):
    invite(client, table, salem)
    seating.sit(table, salem, seat=2)
    assert (news(salem), offered(client, table)) == ([], {})


def test_an_invitation_goes_when_the_table_closes(client, table, salem):
    invite(client, table, salem)
    turns.end(table, winner=None)
    assert news(salem) == []
    assert invite(client, table, salem) == 403


def test_an_invitation_lasts_three_hours(client, table, salem):
    invite(client, table, salem)
    with later(minutes=179):
        assert news(salem)
    with later(minutes=181):
        assert news(salem) == []


class TestChallenges:
    def challenge(self, client, user):
        return client.post(reverse("challenge", args=[user.pk]), headers={"Accept": "application/json"})

    def accept(self, client, user):
        client.force_login(user)
        client.post(reverse("challenge_accept", args=[Match.objects.earliest("pk").code]))
        return Match.objects.earliest("pk")

    @pytest.mark.parametrize(("host_is_there", "status"), [(True, "starting"), (False, "waiting")])
    def test_one_tap_opens_a_duel_and_one_more_begins_it(self, client, host, salem, host_is_there, status):
        client.cookies["new_game"] = "rules=joker&players=4"
        assert self.challenge(client, salem).url == self.challenge(client, salem).url
        assert salem.notifications.filter(kind="challenge").count() == 1
        if host_is_there:
            presence.arrive(Match.objects.get().pk, host.pk, "tab")
        match = self.accept(client, salem)
        assert (match.rules.game, match.status, match.seats[1].user) == ("joker_duel", status, salem)
        assert not salem.notifications.filter(kind="challenge").exists()
        assert host.notifications.filter(kind="challenge_accepted").exists() is not host_is_there

    def test_each_friend_gets_a_room_and_house_rules_are_not_sprung_on_them(self, client, host, salem):
        assert self.challenge(client, salem).url != self.challenge(client, new_user("Badr")).url
        room = Match.objects.earliest("pk")
        presence.arrive(room.pk, host.pk, "tab")
        client.post(f"/t/{room.code}/room/options/", {"switches_for": "classic", "pass_one": "on"})
        assert self.accept(client, salem).is_waiting

    def test_nobody_else_can_accept_it(self, client, salem):
        self.challenge(client, salem)
        assert len(self.accept(client, new_user("Badr")).seats) == 1

    def test_whoever_takes_no_invitations_has_no_button_and_no_table_is_opened(self, client, host):
        FriendSettings.objects.update_or_create(user=(badr := new_user("Badr")), defaults={"invited_by": "friends"})
        assert "Challenge" not in client.get(reverse("friend_buttons", args=[badr.pk])).text
        assert self.challenge(client, badr).status_code == 409
        assert not Match.objects.exists()

    def test_across_a_block_it_is_not_delivered_and_the_challenger_cannot_tell(self, client, host):
        FriendSettings.objects.update_or_create(user=(badr := new_user("Badr")), defaults={"invited_by": "everyone"})
        blocks.block(badr, host)
        assert "Challenge" in client.get(reverse("friend_buttons", args=[badr.pk])).text
        assert self.challenge(client, badr).status_code == 302
        assert not badr.notifications.exists()

    def test_two_who_challenge_each_other_meet_in_one_room_however_often_they_tap(self, client, host, salem):
        reached = set()
        for user, other in [(host, salem), (salem, host)] * 2:
            client.force_login(user)
            reached.add(self.challenge(client, other).url)
        assert reached == {Match.objects.get().get_absolute_url()}
        assert [player.user for player in Match.objects.get().humans] == [host, salem]

    def test_a_friend_who_sat_down_and_left_can_be_challenged_again_at_once(self, client, host, salem):
        self.challenge(client, salem)
        presence.leave(self.accept(client, salem).pk, salem.pk)
        client.force_login(host)
        room = self.challenge(client, salem).url
        assert salem.notifications.filter(kind="challenge").count() == 1
        assert "You have challenged" in client.get(room).text

    def test_the_room_says_who_was_asked_and_what_will_happen(self, client, host, salem):
        room = self.challenge(client, salem).url
        assert "Salem</bdi>. Stay here, and the duel begins" in client.get(room).text
        client.post(f"{room}room/options/", {"rules": "joker"})
        assert "Salem</bdi> and then changed the game" in client.get(room).text
        with later(hours=4):
            assert "You have challenged" not in client.get(room).text

    def test_it_can_be_declined_and_only_by_whoever_was_asked(self, client, host, salem):
        room = self.challenge(client, salem).url
        decline = inbox(salem.pk)[0].actions[1].url
        for user, is_declined in [(new_user("Badr"), False), (salem, True)]:
            client.force_login(user)
            client.post(decline)
            client.force_login(host)
            assert ("Salem</bdi> has declined" in client.get(room).text) is is_declined
        assert news(salem) == []
        assert "<bdi>Salem</bdi> has declined your challenge." in news(host)

    def test_a_banned_player_cannot_be_challenged(self, client, salem):
        salem.sanctions.create(kind="ban", reason="Cheating")
        assert "Challenge" not in client.get(reverse("friend_buttons", args=[salem.pk])).text
        assert self.challenge(client, salem).status_code == 409


@pytest.mark.parametrize("has_started", [False, True])
def test_a_removed_player_is_told_so_and_offered_no_seat(client, host, table, salem, has_started):
    table.allow_spectators = False
    table.save()
    seating.sit(table, salem, seat=1)
    if has_started:
        seating.start(table)
    rooms.remove(table.pk, host.pk, table.seats[1].pk)
    client.force_login(salem)
    page = client.get(table.get_absolute_url()).text
    assert "The host has removed you" in page
    assert "Sit here" not in page
    assert "take over" not in page


def test_two_who_sit_alone_and_invite_each_other_do_not_swap_rooms(client, host, table, salem):
    invite(client, table, salem)
    second = rooms.open_room(salem, engine.CLASSIC, 25)
    client.force_login(salem)
    assert client.post(reverse("invite", args=[second.code, host.pk])).url == table.get_absolute_url()
    assert not host.notifications.filter(kind="table_invitation").exists()
