import re

import pytest
from django.core.exceptions import ValidationError
from django.test import Client

from accounts import signals
from accounts.auth.adapters import AccountAdapter
from accounts.models import User
from accounts.refusals import NotAllowed
from tests.support.mail import link_in
from tests.support.people import PASSWORD, new_user, post_sign_in, post_sign_up, signed_in

pytestmark = pytest.mark.django_db


@pytest.fixture
def listen():
    """Connects a receiver for one test."""
    connected = []

    def connect(signal, receiver):
        signal.connect(receiver, weak=False)
        connected.append((signal, receiver))

    yield connect
    for signal, receiver in connected:
        signal.disconnect(receiver)


def test_a_new_player_is_signed_in_at_once_and_verifies_later(client, mailoutbox):
    assert post_sign_up(client, "\u200f أبو  خالد ", " Abu٧@Example.com\u200e", next="/rules/").url == "/rules/"
    user = signed_in(client)
    assert (user.username, user.email) == ("أبو خالد", "abu7@example.com")
    assert not user.emailaddress_set.get().verified
    Client().post(link_in(mailoutbox[0].body))
    assert user.emailaddress_set.get().verified


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"name": "احـمد"}, "or one that looks just like it, is taken"),
        ({"name": "بوت سُهيل"}, "staff or a bot"),
        ({"name": "suhailbot"}, "staff or a bot"),
        ({"name": "<script>"}, "Use Arabic or Latin letters"),
        ({"name": "x" * 40}, "2 to 30 letters"),
        ({"email": "AHMAD@example.com"}, "already has this e-mail address"),
        ({"email": "nobody"}, "valid email"),
        ({"email": "a" * 250 + "@example.com"}, "at most 254"),
        ({"password": "k9!x"}, "at least 8 characters"),
        ({"password": "password123"}, "too easy to guess"),
        ({"password2": "another one entirely"}, "same password"),
    ],
)
def test_a_bad_sign_up_is_told_why_in_either_language_and_keeps_what_was_typed(client, fields, cause):
    new_user("أحمد", email="ahmad@example.com", verified=False)
    page = post_sign_up(client, **fields).text
    assert cause in page
    assert f'value="{fields.get("email", "noura@example.com").lower()}"' in page
    assert "<script>" not in page
    client.cookies["django_language"] = "ar"
    errors = re.findall(r'class="errorlist"[^>]*><li>(.*?)</li>', post_sign_up(client, **fields).text)
    assert errors
    assert not re.search("[a-z]", "".join(errors))
    assert User.objects.count() == 1


def test_the_loser_of_a_race_for_a_name_is_told_that_it_is_taken(transactional_db, client, monkeypatch):
    save = AccountAdapter.save_user

    def lose(*args, **kwargs):
        new_user("NOURA")
        return save(*args, **kwargs)

    monkeypatch.setattr(AccountAdapter, "save_user", lose)
    assert "is taken" in post_sign_up(client).text
    assert User.objects.count() == 1


def test_asking_to_change_to_an_address_does_not_keep_it_from_its_owner(client):
    new_user("Squatter").emailaddress_set.create(email="noura@example.com")
    post_sign_up(client)
    assert signed_in(client).emailaddress_set.get().email == "noura@example.com"


@pytest.mark.parametrize("login", ["أحمد7", " احـمَد٧\u200f", "Ahmad@Example.com\u200e "])
def test_signing_in_forgives_the_spelling(client, login):
    user = new_user("أحمد7", email="ahmad@example.com")
    post_sign_in(client, login)
    assert signed_in(client) == user


def test_wrong_tries_are_counted_across_spellings_and_lock_out_nobody_else(client):
    new_user("أحمد")
    neighbour = new_user("Noura")
    for stretch in range(8):
        assert "does not go with" in post_sign_in(client, f"اح{'ـ' * stretch}مد", "wrong").text
    assert "Too many wrong tries" in post_sign_in(client, "أحمد").text
    post_sign_in(client, "noura")
    assert signed_in(client) == neighbour


def test_a_crowd_behind_one_address_can_all_sign_up():
    statuses = {post_sign_up(Client(), f"cousin{n}", f"{n}@example.com").status_code for n in range(25)}
    assert statuses == {302}


def test_limits_count_the_address_that_our_proxy_saw(client, settings):
    settings.JACKAROO_PROXIES = 1
    settings.ACCOUNT_RATE_LIMITS = {"login": "1/m/ip"}

    def attempt(hops):
        return post_sign_in(client, "nobody", headers={"X-Forwarded-For": hops})

    assert attempt("192.0.2.1, 198.51.100.1").status_code == 200
    assert attempt("192.0.2.1, 198.51.100.2").status_code == 200
    refused = attempt("192.0.2.9, 198.51.100.1")
    assert refused.status_code == 429
    assert "Too many tries" in refused.text


def test_another_app_can_refuse_a_name(client, listen):
    def refuse(name, **_):
        raise ValidationError(f"Not {name}")

    listen(signals.name_proposed, refuse)
    assert "Not Noura" in post_sign_up(client).text


def test_another_app_can_refuse_a_sign_in_a_sign_up_and_a_new_guest(client, listen):
    def refuse(**_):
        raise NotAllowed

    new_user("Fahad")
    listen(signals.entering, refuse)
    answers = [post_sign_in(client, "Fahad", PASSWORD), post_sign_up(client), client.post("/play/bots/")]
    assert [answer.status_code for answer in answers] == [403] * 3
    assert User.objects.count() == 1
    assert signed_in(client) is None
