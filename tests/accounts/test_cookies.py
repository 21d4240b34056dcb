"""Another Django site on the same host shares the browser's cookies, whatever its port."""

import pytest
from django.test import Client

from tests.support.people import new_user, post_sign_up, session_of, signed_in

pytestmark = pytest.mark.django_db
THEIRS = "t" * 32


def test_another_sites_cookies_neither_sign_a_guest_out_nor_are_overwritten():
    client = Client(enforce_csrf_checks=True)
    client.get("/")
    token = client.cookies["jackaroo_csrf"].value
    client.post("/play/bots/", {"csrfmiddlewaretoken": token})
    guest, token = signed_in(client), client.cookies["jackaroo_csrf"].value
    client.cookies.load({"sessionid": THEIRS, "csrftoken": THEIRS, "messages": THEIRS})
    assert client.post("/train/play/", {"csrfmiddlewaretoken": token}).status_code == 302
    assert (signed_in(client), guest.seats.count()) == (guest, 2)
    assert {client.cookies[name].value for name in ("sessionid", "csrftoken", "messages")} == {THEIRS}


def test_a_login_under_the_usual_name_is_kept_and_given_ours(client):
    client.cookies["sessionid"] = key = session_of(user := new_user("Noura"))
    assert (signed_in(client), client.cookies["jackaroo_session"].value) == (user, key)
    client.cookies["sessionid"] = THEIRS
    assert signed_in(client) == user


@pytest.mark.parametrize("forwarded", ["203.0.113.7", "nonsense", "198.51.100.1, 203.0.113.7"])
def test_signing_up_works_whatever_number_of_proxies_a_request_has_passed(settings, forwarded):
    settings.JACKAROO_PROXIES = settings.ALLAUTH_TRUSTED_PROXY_COUNT = 2
    assert post_sign_up(Client(headers={"X-Forwarded-For": forwarded})).status_code == 302
