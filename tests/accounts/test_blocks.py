import re

import pytest
from django.urls import reverse

from accounts.refusals import Refusal
from accounts.selectors.blocks import blocked_ids, either_blocks, estranged_ids
from accounts.selectors.export import all_data
from accounts.selectors.notifications import unread_count
from accounts.services import blocks, friends
from accounts.services.guests import create_guest
from tests.support.friends import befriend, news, relationship
from tests.support.people import PASSWORD, new_user


@pytest.fixture
def noura(db):
    return new_user("Noura")


@pytest.fixture
def pest(db):
    return new_user("Pest")


def test_a_block_has_a_direction_and_can_be_asked_about_from_both_sides(noura, pest):
    blocks.block(noura, pest)
    assert (blocked_ids(noura.pk), blocked_ids(pest.pk)) == ({pest.pk}, set())
    assert (estranged_ids(noura.pk), estranged_ids(pest.pk)) == ({pest.pk}, {noura.pk})
    assert either_blocks(pest.pk, noura.pk)
    assert not either_blocks(noura.pk, create_guest().pk)


def test_a_block_ends_the_friendship_and_tells_nobody(noura, pest):
    befriend(noura, pest)
    blocks.block(noura, pest)
    assert (relationship(noura, pest), relationship(pest, noura), news(pest)) == ("blocked", "stranger", [])


@pytest.mark.parametrize("approach", [friends.ask, friends.follow_link])
def test_a_blocked_players_request_looks_sent_and_never_arrives(noura, pest, approach):
    blocks.block(noura, pest)
    approach(pest, noura)
    assert (relationship(pest, noura), relationship(noura, pest), unread_count(noura.pk)) == ("asked", "blocked", 0)
    blocks.unblock(noura, pest)
    assert (relationship(noura, pest), news(noura)) == ("stranger", [])


def test_the_blocked_player_sees_the_same_pages_as_before(client, noura, pest):
    def pages():
        urls = ["/friends/", "/friends/?q=noura", reverse("friend_buttons", args=[noura.pk]), "/inbox/"]
        return [re.sub(r'name="(csrfmiddlewaretoken|once)" value="[^"]+"', "", client.get(url).text) for url in urls]

    client.force_login(pest)
    friends.ask(pest, noura)
    before = pages()
    blocks.block(noura, pest)
    friends.ask(pest, noura)
    assert "Request sent" in before[0]
    assert pages() == before


def test_a_blocker_must_unblock_before_asking(noura, pest):
    blocks.block(noura, pest)
    with pytest.raises(Refusal) as refused:
        friends.ask(noura, pest)
    assert "Unblock them first" in refused.value.message


def test_the_blocked_list_names_guests_too_and_unblocks(client, noura):
    guest = create_guest()
    client.force_login(noura)
    client.post(reverse("friend_block", args=[guest.pk]))
    assert guest.name in client.get(reverse("friend_settings")).text
    client.post(reverse("friend_unblock", args=[guest.pk]))
    assert "You have blocked nobody." in client.get(reverse("friend_settings")).text


def test_a_blocked_guest_who_signs_in_is_still_blocked(client, noura, pest):
    guest, twice = create_guest(), new_user("Fahad")
    befriend(noura, pest)
    for blocker, blocked in [(noura, guest), (twice, guest), (twice, pest), (pest, guest)]:
        blocks.block(blocker, blocked)
    client.force_login(guest)
    client.post(reverse("account_login"), {"login": "Pest", "password": PASSWORD})
    assert [blocked_ids(user.pk) for user in (noura, twice, pest)] == [{pest.pk}, {pest.pk}, set()]
    assert relationship(pest, noura) == "stranger"


def test_an_export_lists_whom_one_blocked_but_not_who_blocked_one(noura, pest):
    befriend(noura, new_user("Salem"))
    blocks.block(noura, pest)
    friends.ask(new_user("Fahad"), noura)
    hers = all_data(noura)
    assert [hers["friends"][name] for name in ("friends", "blocked", "requests_received")] == [
        ["Salem"],
        ["Pest"],
        ["Fahad"],
    ]
    assert [note["text"] for note in hers["notifications"]] == ["Fahad wants to be your friend."]
    assert "Noura" not in str(all_data(pest))
