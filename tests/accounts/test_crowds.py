"""Hashing a password is the slow part of signing up, and has a bound."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from django.contrib.auth.hashers import PBKDF2PasswordHasher

from accounts.auth import hashers
from accounts.models import User
from jackaroo_site.settings import signing_in
from tests.support.people import PASSWORD, new_user, post_sign_in, post_sign_up, signed_in


@pytest.fixture
def real_hashers(settings, db):
    settings.PASSWORD_HASHERS = signing_in.PASSWORD_HASHERS


def test_an_older_password_still_works_and_becomes_argon2(client, real_hashers):
    user = new_user("Salem")
    User.objects.filter(pk=user.pk).update(password=PBKDF2PasswordHasher().encode(PASSWORD, "salt" * 6, 1000))
    post_sign_in(client, "Salem")
    assert signed_in(client).password.startswith("argon2$argon2id$")


@pytest.mark.parametrize("post", [lambda client: post_sign_in(client, "Salem"), post_sign_up], ids=["in", "up"])
def test_whoever_waits_too_long_for_a_turn_at_hashing_is_told_and_can_try_again(
    client, real_hashers, monkeypatch, post
):
    new_user("Salem")
    monkeypatch.setattr(hashers, "PATIENCE_SECONDS", 0.01)
    with ThreadPoolExecutor(1) as other:
        other.submit(hashers._turn.acquire).result()
        try:
            response = post(client)
        finally:
            other.submit(hashers._turn.release).result()
    assert response.status_code == 503
    assert "Many people are signing in" in response.text
    assert User.objects.count() == 1
    post(client)
    assert signed_in(client)
