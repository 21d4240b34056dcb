"""`next` survives every step of signing in. Each test follows only the links and forms that its pages offer."""

import html
import re
import time
from urllib.parse import parse_qs, urlsplit

import pytest
from allauth.mfa.totp.internal.auth import TOTP, format_hotp_value, generate_totp_secret, hotp_value
from django.test import Client

from accounts.services.guests import create_guest
from tests.support.mail import link_in
from tests.support.people import PASSWORD, new_user, signed_in
from tests.support.tables import fresh, new_match

pytestmark = pytest.mark.django_db

NEW = {"password1": "seven split in two", "password2": "seven split in two"}
INSTAGRAM = "Mozilla/5.0 (iPhone; CPU iPhone OS 17_5 like Mac OS X) AppleWebKit/605.1.15 Mobile/15E148 Instagram 334.0"


def follow(page, words):
    [*_, link] = [link for link in re.findall(r"<a .*?</a>", page.text) if words in link]
    return page.client.get(html.unescape(re.search(r'href="([^"]+)"', link)[1]), follow=True)


def press(page, words, **typed):
    """Send the form that holds these words, as a browser would."""
    [form] = [form for form in re.findall(r"<form.*?</form>", page.text, re.DOTALL) if words in form]
    action, address = re.search(r'action="([^"]+)"', form), page.wsgi_request.get_full_path()
    hidden = {name: html.unescape(value) for name, value in re.findall(r'"hidden" name="(\w+)" value="([^"]*)"', form)}
    target, came = html.unescape(action[1]) if action else address, {"Referer": f"http://testserver{address}"}
    sent = page.client.post(target, hidden | typed, headers=came)
    return page.client.get(sent.url, follow=True) if sent.get("Location", "").startswith("/") else sent


def path_of(page):
    return page.wsgi_request.path


@pytest.fixture
def mailing(settings):
    settings.JACKAROO_SENDS_MAIL = True


@pytest.fixture
def providers(settings):
    app = {"APP": {"client_id": "ours", "secret": "id", "key": "team"}}
    settings.SOCIALACCOUNT_PROVIDERS = {"google": app, "apple": app}


def test_a_guest_signs_up_from_a_table_and_is_back_in_the_same_seat(client, mailoutbox):
    client.force_login(guest := create_guest())
    table = (match := new_match(None, None, guest)).get_absolute_url()
    page = client.get(f"/accounts/signup/?next={table}")
    assert path_of(follow(page, "Back to the table")) == table
    page = press(page, "Create my account", username="Noura", email="noura@example.com", **NEW)
    assert (path_of(page), fresh(match).seats[2].user.name, page.context["player"].seat) == (table, "Noura", 2)
    assert path_of(press(client.get(link_in(mailoutbox[0].body)), "Confirm my address")) == table


def test_a_forgotten_password_leads_back_through_another_browser_and_the_second_factor(client, mailoutbox, mailing):
    TOTP.activate(user := new_user("Noura", email="noura@example.com"), secret := generate_totp_secret())
    page = follow(client.get("/accounts/login/?next=/ranked/"), "Forgot your password?")
    assert "Check your e-mail" in press(page, "Send the link", email="noura@example.com").text

    page = Client(headers={"Accept-Language": "en"}).get(link_in(mailoutbox[0].body), follow=True)
    page = press(page, "Save the password", password1="too", password2="short")
    page = press(page, "Save the password", **NEW)
    page = press(page, 'name="code"', code=format_hotp_value(hotp_value(secret, int(time.time()) // 30)))
    assert (path_of(page), signed_in(page.client)) == ("/ranked/", user)


def test_cancelling_the_second_factor_leads_back(client):
    TOTP.activate(new_user("Noura"), generate_totp_secret())
    page = press(client.get("/accounts/login/?next=/ranked/"), 'name="login"', login="Noura", password=PASSWORD)
    assert path_of(press(page, "Cancel")) == "/ranked/"


def test_switching_language_after_a_wrong_password_keeps_the_page_and_next(client):
    new_user("Noura")
    page = press(client.get("/accounts/login/?next=/ranked/"), 'name="login"', login="Noura", password="wrong")
    page = press(page, 'name="language"', language="ar")
    assert path_of(press(page, 'name="login"', login="Noura", password=PASSWORD)) == "/ranked/"


def test_confirming_an_address_for_ranked_play_leads_back_to_it(client, mailoutbox, mailing):
    client.force_login(new_user("Noura", verified=False))
    page = press(follow(client.get("/ranked/"), "Confirm my e-mail address"), "Send the link again", action_send="")
    assert "Wait a minute" in press(page, "Send the link again", action_send="").text
    [mail] = mailoutbox
    assert path_of(press(client.get(link_in(mail.body)), "Confirm my address")) == "/ranked/"


@pytest.mark.parametrize(
    ("provider", "error", "words"),
    [
        ("Apple", "user_cancelled_authorize", "You did not sign in"),
        ("Google", "access_denied", "You did not sign in"),
        ("Google", "server_error", "Signing in did not work"),
    ],
)
def test_a_providers_no_is_told_truly_and_keeps_next(client, providers, provider, error, words):
    new_user("Noura")
    away = press(client.get("/accounts/login/?next=/ranked/"), f"Continue with {provider}")
    answer = {"error": error, "state": parse_qs(urlsplit(away.url).query)["state"][0]}
    send = client.post if provider == "Apple" else client.get
    page = send(f"/accounts/{provider.lower()}/login/callback/", answer, follow=True)
    assert words in page.text
    page = follow(page, "Sign in")
    assert path_of(press(page, 'name="login"', login="Noura", password=PASSWORD)) == "/ranked/"


def test_inside_an_apps_browser_googles_button_gives_way_to_advice(client, providers):
    page = client.get("/accounts/login/", headers={"User-Agent": INSTAGRAM}).text
    assert "Continue with Google" not in page
    assert "open this page in Safari or Chrome" in page
    assert "Continue with Apple" in page
