import pytest

from accounts.models import User
from accounts.refusals import BadMessage
from accounts.services import guests, naming, sanctions
from games.models import Match
from games.selectors.messages import seat_fields
from moderation.models import Word
from tests.support.people import new_user, signed_in

pytestmark = pytest.mark.django_db


@pytest.fixture
def call_me(client):
    room = client.post("/play/friends/").url
    return lambda name: client.post(f"{room}room/name/", {"own_name": name}).status_code


def test_the_table_sees_the_name_that_a_guest_chose(client, call_me):
    before = Match.objects.get().revision
    assert call_me(" بو\u200f  فهد ") == 302
    match = Match.objects.get()
    assert (seat_fields(match.seats[0])["name"], match.revision) == ({"ar": "بو فهد", "en": "بو فهد"}, before + 1)
    assert signed_in(client).is_guest


@pytest.mark.parametrize("name", ["", "x", "<b>", "Admin", "SALEM", "Suhail bot", "Rudeword"])
def test_a_guests_name_obeys_the_rules_of_other_names(call_me, name):
    new_user("Salem")
    Word.objects.create(text="rudeword")
    assert (call_me(name), User.objects.exclude(chosen_name="").count()) == (400, 0)


def test_a_moderator_takes_the_name_away_for_good_and_changes_are_rationed(client, call_me):
    call_me("Nasty")
    sanction = sanctions.impose(guest := signed_in(client), "rename", "Rude")
    sanctions.acknowledge(guest, sanction.pk)
    assert (signed_in(client).chosen_name, call_me("nasty")) == ("", 400)
    assert [call_me(f"Fahad {number}") for number in range(5)] == [*[302] * 4, 429]


def test_the_rooms_form_keeps_a_refused_name_and_then_confirms_a_good_one(client):
    address = f"{client.post('/play/friends/').url}room/name/"
    refused, saved = (
        client.post(address, {"own_name": name}, headers={"HX-Request": "true"}).text for name in ("Admin", "Fahad")
    )
    assert 'value="Admin"' in refused
    assert "mistaken for our staff" in refused
    assert "The others see you as <bdi>Fahad</bdi>" in saved
    assert "error" not in saved


def test_a_guest_who_joins_others_is_told_apart_from_them():
    first, second = guests.create_guest(), guests.create_guest()
    second.nickname = first.nickname
    naming.set_apart(second, [first])
    assert User.objects.get(pk=second.pk).name != first.name
    first.chosen_name, second.chosen_name = "أحمد", "احمد"
    with pytest.raises(BadMessage):
        naming.set_apart(second, [first])
