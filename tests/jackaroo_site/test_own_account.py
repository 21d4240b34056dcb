"""Settings, preferences, downloading one's data, and deleting it."""

import pytest
from django.contrib.sessions.models import Session
from django.contrib.staticfiles import finders
from django.test import Client

from accounts import avatars
from accounts.models import User
from accounts.services.guests import create_guest
from games.models import ChatLine
from games.services import chat
from tests.support.people import PASSWORD, new_user, post_sign_in, post_sign_up, signed_in
from tests.support.tables import fresh, new_match, win

pytestmark = pytest.mark.django_db

CHOICES = {"avatar": "dhow", "country": "KW", "language": "en", "theme": "dark"}


@pytest.fixture
def noura(client):
    user = new_user("Noura", email="noura@example.com")
    post_sign_in(client, "Noura")
    return user


def test_settings_are_saved(client, noura):
    assert "Your settings are saved" in client.post("/settings/", CHOICES, follow=True).text
    noura.refresh_from_db()
    assert (noura.avatar, noura.country_name, noura.flag) == ("dhow", "Kuwait", "🇰🇼")


@pytest.mark.parametrize("bad", [{"avatar": "../x"}, {"country": "ZZ"}, {"language": "fr"}, {"theme": ""}])
def test_a_choice_that_is_not_on_offer_saves_nothing(client, noura, bad):
    assert "Choose one from the list" in client.post("/settings/", CHOICES | bad).text
    assert User.objects.get().country == ""


def test_every_avatar_has_a_picture():
    assert all(finders.find(f"accounts/avatars/{key}.svg") for key in [*avatars.NAMES, avatars.NOBODY])


def test_preferences_follow_the_account_to_a_device_that_is_already_signed_in(client, noura):
    post_sign_in(phone := Client(headers={"Accept-Language": "en"}), "Noura")
    client.post("/language/", {"language": "ar"})
    client.post("/theme/", {"theme": "dark"})
    client.post("/sound/", {"sound": "off"})
    client.post("/play/bots/", {"rules": "joker"})
    home = phone.get("/")
    assert '<html lang="ar"' in home.text
    assert 'dark.css">' in home.text
    assert home.context["form"]["rules"].value() == "joker"
    assert (phone.cookies["sound"].value, phone.cookies["django_language"].value) == ("off", "ar")


def test_a_new_account_starts_with_its_browsers_choices_and_an_old_one_keeps_its_own(client):
    client.post("/theme/", {"theme": "dark"})
    post_sign_up(client)
    (borrowed := Client()).post("/theme/", {"theme": "light"})
    post_sign_in(borrowed, "Noura")
    assert borrowed.cookies["theme"].value == User.objects.get().preferences["theme"] == "dark"


def test_the_download_holds_my_data_and_no_secret_card_or_other_persons_words(client, noura):
    fahad = new_user("Fahad")
    match = new_match(noura, fahad)
    chat.say(match.pk, noura.pk, phrase="", text="يا هلا")
    chat.say(match.pk, fahad.pk, phrase="", text="his words")
    response = client.post("/settings/data/")
    data = response.json()
    assert "attachment" in response["Content-Disposition"]
    assert data["email_addresses"][0]["email"] == "noura@example.com"
    assert [(line["table"], line["text"]) for line in data["chat"]] == [(match.code, "يا هلا")]
    assert [entry["table"] for entry in data["matches"]] == [match.get_absolute_url()]
    cards = [f'"{card}"' for hand in match.state.hands for card in hand]
    for secret in [noura.password, client.session.session_key, fahad.email, "his words", *cards]:
        assert secret not in response.text


def test_downloads_are_limited(client, noura):
    assert [client.post("/settings/data/").status_code for _ in range(6)] == [200] * 5 + [429]


def test_deleting_takes_the_name_away_and_leaves_other_peoples_history_whole(client, noura):
    fahad = new_user("Fahad")
    finished, running = win(new_match(noura, fahad)), new_match(noura, fahad)
    facts = finished.record.facts
    chat.say(running.pk, noura.pk, phrase="", text="bye")
    post_sign_in(Client(), "Noura")

    assert "That password is not right" in client.post("/settings/delete/", {"password": "no"}).text
    assert signed_in(client) == noura
    assert "Your account is deleted" in client.post("/settings/delete/", {"password": PASSWORD}, follow=True).text

    assert list(User.objects.all()) == [fahad]
    assert not Session.objects.exists()
    assert [player.name for player in fresh(finished).humans] == ["Former player", "Fahad"]
    assert fresh(finished).record.facts == facts
    assert (fresh(running).is_playing, fresh(running).seats[0].held) == (True, True)
    assert ChatLine.objects.values_list("author", "text").get() == (None, "bye")
    assert post_sign_up(client).status_code == 302  # The name and the address are free again.


def test_a_guest_can_download_and_delete_too(client):
    client.force_login(guest := create_guest())
    assert client.post("/settings/data/").json()["account"]["name"] == guest.name
    assert "not your name" in client.post("/settings/delete/", {"name": "someone"}).text
    client.post("/settings/delete/", {"name": guest.name.upper()})
    assert not User.objects.exists()
