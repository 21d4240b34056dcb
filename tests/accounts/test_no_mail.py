"""A public site with no mail server."""

from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from accounts.models import OutboxMessage
from tests.support.people import confirm_identity, new_user, post_sign_up, signed_in

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def _public(settings):
    settings.JACKAROO_PRINTS_MAIL, settings.JACKAROO_CONTACT = False, "host@example.com"


def test_nothing_that_needs_mail_is_offered_or_written(client):
    assert "We sent" not in client.get(post_sign_up(client).url).text
    signed_in(client).emailaddress_set.update(verified=True)
    assert "Send a code" not in client.get("/accounts/reauthenticate/").text
    confirm_identity(client)
    assert (
        'name="email"' not in client.post("/accounts/email/", {"email": "a@b.co", "action_add": ""}, follow=True).text
    )
    for path in ("/accounts/password/reset/", "/accounts/reauthenticate/code/"):
        for page in (client.get(path), client.post(path, {"email": "noura@example.com"})):
            assert 'href="mailto:host@example.com"' in page.text
            assert "Send the" not in page.text
    assert not OutboxMessage.objects.exists()


@pytest.mark.parametrize("typed", [["ابو", "خالد"], ["Abu@Example.com"]])
def test_the_host_makes_a_link_that_works_once_and_confirms_no_address(client, settings, typed):
    settings.JACKAROO_URL = "http://testserver"
    user = new_user("أبو خالد", email="abu@example.com", verified=False)
    call_command("reset_link", *typed, stdout=(printed := StringIO()))
    link = printed.getvalue().strip()
    client.post(client.get(link).url, {"password1": "seven split in two", "password2": "seven split in two"})
    assert signed_in(client) == user
    assert not user.emailaddress_set.get().verified
    assert "expired or was already used" in client.get(link, follow=True).text


def test_no_link_is_made_for_a_name_that_nobody_has():
    with pytest.raises(CommandError, match="no account goes by 'Noura'"):
        call_command("reset_link", "Noura")
