"""An expired form, a refusal, an error and a mangled link all lead back to where the player was."""

import re
from urllib.parse import quote

import httpx
import pytest
from django.test import Client

from accounts.services import friends
from accounts.services.guests import create_guest
from games.models import Match
from jackaroo_site.devtools.cluster.programs import free_port
from jackaroo_site.devtools.cluster.proxy import Nginx
from tests.support.people import PASSWORD, new_user
from tests.support.site import or_skip
from tests.support.tables import new_match, win

pytestmark = pytest.mark.django_db

SITE = "http://testserver"


def hidden_fields(page):
    form = re.search(r'<form method="post">.*?</form>', page, re.DOTALL)
    return dict(re.findall(r'name="(\w+)" value="([^"]*)"', form[0])) if form else {}


def way_back(response):
    return re.search(r'href="([^"]+)">Go back<', response.text)[1]


@pytest.fixture
def strict():
    """A browser whose forms are checked, and which has no CSRF cookie yet."""
    return Client(enforce_csrf_checks=True, headers={"Accept-Language": "en"})


@pytest.fixture
def room():
    return Client().post("/play/friends/").url


def test_an_expired_form_is_sent_again_with_one_tap(strict):
    expired = strict.post("/play/bots/", {"rules": "joker"}, headers={"Origin": SITE, "Referer": f"{SITE}/?lang=en"})
    assert (expired.status_code, way_back(expired), Match.objects.count()) == (403, "/?lang=en", 0)
    strict.post("/play/bots/", hidden_fields(expired.text))
    assert Match.objects.get().rules.name == "joker"


def test_an_expired_form_never_echoes_a_password_or_a_code(strict):
    typed = {"login": "Noura", "password": PASSWORD, "password1": PASSWORD, "code": "recovery"}
    page = strict.post("/accounts/login/", typed, headers={"Origin": SITE}).text
    assert set(hidden_fields(page)) == {"csrfmiddlewaretoken", "once", "login"}
    assert PASSWORD not in page


@pytest.mark.parametrize(
    "headers",
    [
        {},
        {"Origin": "null"},
        {"Origin": "https://else.example", "Referer": f"{SITE}/"},
        {"Referer": f"{SITE}.example/"},
    ],
)
def test_another_sites_form_is_not_offered_again(strict, headers):
    answer = strict.post("/play/bots/", {"rules": "joker", "came_from": "/"}, headers=headers)
    assert (answer.status_code, hidden_fields(answer.text)) == (403, {})


def test_a_refusal_comes_in_the_form_that_the_request_can_use(client, room):
    def sit(fields=None, **headers):
        return client.post(f"{room}room/sit/", {"seat": 0} | (fields or {}), headers=headers)

    reason = sit(Accept="application/json").json()["error"]
    assert sit(**{"HX-Request": "true"}).text == reason
    page = sit(Referer=SITE + room)
    assert (page.status_code, reason in page.text, way_back(page)) == (409, True, room)
    assert sit({"came_from": "//else.example/"}, Origin=SITE).status_code == 409
    assert sit({"came_from": room}, Origin=SITE).url == room
    assert reason in client.get(room).text


def test_a_script_is_told_in_words_that_its_form_expired(strict):
    assert strict.post("/ranked/join/", headers={"Accept": "application/json"}).json()["code"] == "expired_form"


def test_a_button_that_needs_an_account_says_so_and_comes_back(client):
    answer = client.post("/ranked/join/", headers={"Referer": f"{SITE}/ranked/"}, follow=True)
    assert answer.redirect_chain == [("/accounts/login/?next=/ranked/", 302)]
    assert "you are not signed in" in answer.text


def test_error_pages_lead_back(client, monkeypatch, settings):
    came = {"Referer": f"{SITE}/rules/"}
    assert way_back(client.get("/nowhere/", headers=came)) == "/rules/"
    assert "Go back" not in client.get("/nowhere/", headers={"Referer": f"{SITE}//else.example/"}).text

    for _ in range(6):
        limited = client.post("/accounts/password/reset/", {"email": "noura@example.com"}, headers=came)
    assert (limited.status_code, way_back(limited)) == (429, "/rules/")

    monkeypatch.setattr("games.selectors.tables.find", lambda code: 1 / 0)
    client.raise_request_exception = False
    fault = client.get("/t/any/", headers=came)
    assert (fault.status_code, way_back(fault), "Try again" in fault.text) == (500, "/rules/", True)


def test_opening_a_buttons_address_leads_to_its_page(client, room):
    for address, page in {f"{room}room/rules/save/": f"{room}room/", "/play/bots/": "/"}.items():
        assert client.get(address, headers={"Accept": "text/html"}).url == page
        assert client.get(address).status_code == 405


@pytest.mark.parametrize("junk", [".", "،", " ", "\u200f", ").\u200e", "😀", "،تعال", "./"])
def test_a_link_survives_what_a_message_leaves_after_it(client, junk):
    new_user("Salem")
    owner, table = new_user("Salem."), new_match(create_guest()).get_absolute_url()
    friends.renew_link(owner)
    invitation = re.search(r"/f/\w+/", friends_page(owner))[0]
    for link in (table, invitation, "/players/Salem./", "/rules/"):
        landed = client.get(link + quote(junk), follow=True)
        assert (landed.status_code, landed.wsgi_request.path) == (200, link)


def friends_page(user):
    (browser := Client()).force_login(user)
    return browser.get("/friends/").text


def test_a_link_to_a_replay_survives_too(client):
    replay = f"{win(new_match(create_guest())).get_absolute_url()}replay/"
    assert client.get(f"{replay}.").url == client.get(f"{replay[:-1]}.").url == replay
    assert client.get(f"{replay}?at=12.").context["replay"]["at"] == 12


def test_an_unlisted_host_is_a_400_that_tells_the_host_what_to_set(client, caplog):
    answer = client.get("/", headers={"Host": "jackaroo.example"})
    assert (answer.status_code, "JACKAROO_HOSTS" in answer.text) == (400, True)
    [line] = caplog.records
    assert "'jackaroo.example'" in line.message
    assert "JACKAROO_HOSTS" in line.message
    assert "jackaroo.example" not in answer["Content-Security-Policy"]


def test_the_content_policy_names_the_sites_own_sockets(client):
    policy = client.get("/", headers={"Host": "localhost:8000"})["Content-Security-Policy"]
    sources = re.search(r"connect-src ([^;]+)", policy)[1].split()
    assert set(sources) == {"'self'", "ws://localhost:8000", "wss://localhost:8000"}


def test_with_no_daphne_nginx_says_so_and_has_the_browser_try_again(tmp_path):
    port = free_port()
    proxy = or_skip(Nginx, tmp_path / "nginx", port, [free_port()], tls=False)
    proxy.start()
    try:
        answer = httpx.get(f"http://127.0.0.1:{port}/static/site/base.css", trust_env=False)
    finally:
        proxy.stop()
    assert (answer.status_code, answer.headers["Content-Type"]) == (502, "text/html; charset=utf-8")
    assert "الموقع لا يستجيب" in answer.text
    assert 'http-equiv="refresh"' in answer.text
