"""Passwords, addresses, the second factor and devices."""

import re
import time

import pytest
from allauth.mfa.totp.internal.auth import format_hotp_value, hotp_value
from allauth.usersessions.models import UserSession
from django.test import Client

from accounts.templatetags.auth_forms import device_name
from tests.support.mail import link_in
from tests.support.people import PASSWORD, confirm_identity, new_user, post_sign_in, signed_in

pytestmark = pytest.mark.django_db

NEW = {"password1": "seven split in two", "password2": "seven split in two"}
IPHONE = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_0 like Mac OS X) AppleWebKit/605.1.15 Mobile/15E148 Safari/604.1"


@pytest.fixture
def noura(client):
    user = new_user("Noura", email="noura@example.com")
    post_sign_in(client, "Noura")
    return user


def another_device(name="Noura"):
    post_sign_in(device := Client(headers={"User-Agent": IPHONE, "Accept-Language": "en"}), name)
    return device


def turn_on_two_factor(client):
    confirm_identity(client)
    secret = client.get("/accounts/2fa/totp/activate/").context["form"].secret
    code = format_hotp_value(hotp_value(secret, int(time.time()) // 30))
    typed = f"{code[:3]} {code[3:]}".translate(str.maketrans("0123456789", "٠١٢٣٤٥٦٧٨٩"))
    return client.post("/accounts/2fa/totp/activate/", {"code": typed}, follow=True)


def test_a_reset_link_works_once_signs_in_and_signs_other_devices_out(client, noura, mailoutbox):
    lost = Client(headers={"Accept-Language": "en"})
    lost.post("/accounts/password/reset/", {"email": "NOURA@example.com "})
    link = link_in(mailoutbox[0].body)
    lost.post(lost.get(link).url, NEW)
    assert (signed_in(lost), signed_in(client)) == (noura, None)
    assert "expired or was already used" in client.get(link, follow=True).text


def test_a_mailed_reset_confirms_the_address_and_ends_a_waiting_change(client, mailoutbox):
    user = new_user("Noura", email="noura@example.com", verified=False)
    user.emailaddress_set.create(email="intruder@example.com")
    client.post("/accounts/password/reset/", {"email": user.email})
    client.post(client.get(link_in(mailoutbox[0].body)).url, NEW)
    assert list(signed_in(client).emailaddress_set.values_list("email", "verified")) == [(user.email, True)]


def test_an_address_that_was_only_asked_for_gets_no_reset_link(noura, mailoutbox):
    noura.emailaddress_set.create(email="mistyped@example.com")
    Client().post("/accounts/password/reset/", {"email": "mistyped@example.com"})
    assert "/reset/key/" not in mailoutbox[0].body


@pytest.mark.parametrize("path", ["/accounts/email/", "/accounts/sessions/", "/accounts/2fa/", "/settings/", "/inbox/"])
def test_a_browser_keeps_no_copy_of_an_accounts_pages(client, noura, path):
    assert "no-store" in client.get(path)["Cache-Control"]


def test_a_reset_does_not_say_whether_an_address_has_an_account(noura):
    answers = [Client().post("/accounts/password/reset/", {"email": f"{name}@example.com"}) for name in ("noura", "x")]
    assert answers[0].url == answers[1].url


def test_changing_the_password_keeps_only_this_device_and_sends_a_warning(client, noura, mailoutbox):
    other = another_device()
    assert "not right" in client.post("/accounts/password/change/", {"oldpassword": "no", **NEW}).text
    client.post("/accounts/password/change/", {"oldpassword": PASSWORD, **NEW})
    assert (signed_in(client), signed_in(other)) == (noura, None)
    assert [mail.subject for mail in mailoutbox] == ["Your password was changed · Jackaroo"]
    assert UserSession.objects.get().session_key == client.session.session_key


@pytest.mark.parametrize("two_factor", [False, True])
def test_a_new_address_needs_the_password_and_counts_once_confirmed(client, noura, mailoutbox, two_factor):
    change = {"email": "new@example.com", "action_add": ""}
    asking = client.post("/accounts/email/", change).url
    assert not mailoutbox
    client.post(asking, {"password": PASSWORD})  # The change that was waiting goes ahead.
    link = link_in(mailoutbox[0].body)
    if two_factor:
        turn_on_two_factor(client)
        client.post("/accounts/email/", change | {"email": "newer@example.com"})
        link = link_in(mailoutbox[-1].body)
    assert signed_in(client).email == "noura@example.com"
    client.post(link)
    assert signed_in(client).email == ("newer@example.com" if two_factor else "new@example.com")
    assert (mailoutbox[-1].to, "was changed" in mailoutbox[-1].subject) == (["noura@example.com"], True)


def test_with_two_factor_a_password_is_not_enough_and_a_recovery_code_works_once(client, noura):
    code = turn_on_two_factor(client).context["unused_codes"][0]
    other = another_device()
    assert "That code is not right" in other.post("/accounts/2fa/authenticate/", {"code": "12"}).text
    assert signed_in(other) is None
    other.post("/accounts/2fa/authenticate/", {"code": code})
    assert signed_in(other) == noura
    third = another_device()
    third.post("/accounts/2fa/authenticate/", {"code": code})
    assert signed_in(third) is None


def test_two_factor_needs_a_confirmed_address_where_mail_is_sent(client, settings):
    settings.JACKAROO_SENDS_MAIL = True
    user = new_user("Noura", verified=False)
    post_sign_in(client, "Noura")
    assert "Confirm your e-mail address first" in turn_on_two_factor(client).text
    assert not user.authenticator_set.exists()


def test_a_mailed_code_stands_in_for_the_password(client, noura, mailoutbox):
    client.post("/accounts/reauthenticate/code/", {"recipient": "noura@example.com"})
    code = re.search(r"you: (\S+)", mailoutbox[0].body)[1]
    assert "Type the code" in client.get("/accounts/reauthenticate/code/confirm/").text
    client.post("/accounts/reauthenticate/code/confirm/", {"code": code})
    assert client.get("/accounts/2fa/totp/activate/").status_code == 200


def test_a_device_is_listed_without_its_address_and_only_its_owner_can_sign_it_out(client, noura):
    phone = another_device()
    assert "Safari · iPhone" in client.get("/accounts/sessions/").text
    device = UserSession.objects.get(session_key=phone.session.session_key)
    assert device.ip == "0.0.0.0"
    new_user("Fahad")
    another_device("Fahad").post(f"/settings/devices/{device.pk}/sign-out/")
    assert signed_in(phone) == noura
    client.post(f"/settings/devices/{device.pk}/sign-out/")
    assert (signed_in(client), signed_in(phone)) == (noura, None)


@pytest.mark.parametrize(
    ("agent", "name"),
    [
        ("(Linux; Android 14) Chrome/130.0 Mobile Safari/537.36", "Chrome · Android"),
        ("(Windows NT 10.0) Chrome/130.0 Safari/537.36 Edg/130.0", "Edge · Windows"),
        ("<script>", ""),
    ],
)
def test_a_device_is_named_after_its_browser_and_system(agent, name):
    assert device_name(agent) == name


@pytest.mark.parametrize("typed", ["", "\x00", "رمز", "9" * 5000, "\u202e@\n", "<b>"], ids=range(6))
def test_no_form_breaks_on_what_is_typed_into_it(client, noura, typed):
    names = [
        "username",
        "login",
        "email",
        "password",
        "oldpassword",
        "password1",
        "code",
        "account",
        "recipient",
        "next",
    ]
    fields = dict.fromkeys(names, typed)
    stranger = Client()
    for path in ("signup/", "login/", "password/reset/"):
        assert stranger.post(f"/accounts/{path}", fields).status_code == 200, path
    confirm_identity(client)
    client.get("/accounts/2fa/totp/activate/")
    for path in ("email/", "password/change/", "reauthenticate/code/", "3rdparty/", "2fa/totp/activate/"):
        assert client.post(f"/accounts/{path}", fields | {"action_add": ""}).status_code == 200, path
    turn_on_two_factor(client)
    assert another_device().post("/accounts/2fa/authenticate/", fields).status_code == 200
