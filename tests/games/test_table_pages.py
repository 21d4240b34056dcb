import pytest
from django.test import Client

from accounts.models import User
from accounts.services.deletion import delete_account
from accounts.services.guests import create_guest
from games import engine
from games.models import Match, SavedRules
from games.services import rooms
from tests.support.tables import fresh, new_match, win

pytestmark = pytest.mark.django_db


def test_a_guest_is_made_on_sitting_down_and_not_on_looking(client):
    match = new_match()
    for page in ("/", "/rules/", match.get_absolute_url()):
        assert client.get(page).status_code == 200
    assert User.objects.count() == 1
    assert "jackaroo_csrf" in client.cookies

    table = client.post("/play/bots/", {"rules": "joker"}).url
    assert User.objects.count() == 2
    assert f'href="{table}"' in client.get("/").text


def test_the_choices_for_a_game_are_read_as_typed_and_remembered(client):
    client.post("/play/bots/", {"rules": " COMPLEX ", "speed": "slow", "rounds": "٢", "level": "Easy"})
    match = Match.objects.get()
    assert (match.rules.name, match.turn_seconds, match.rules.rounds_to_win) == ("complex", 45, 2)
    assert match.bot_level == "easy"
    assert client.get("/").context["form"]["speed"].value() == "slow"


def test_an_unknown_rule_set_is_named_and_makes_no_guest(client):
    response = client.post("/play/now/", {"rules": "chess"})
    assert (response.status_code, User.objects.count()) == (400, 0)
    assert "Choose Classic, Complex or Joker." in response.text


def test_a_wrong_code_gets_a_helpful_page_and_a_mangled_one_is_forgiven(client):
    match = new_match()
    assert client.get(f"/t/{match.code.upper()}./").url == match.get_absolute_url()
    for code in ("nonsense", "2" * 16, "%00"):
        response = client.get(f"/t/{code}/")
        assert response.status_code == 404
        assert "There is no table at this link" in response.text


def test_the_table_page_holds_no_card_and_no_secret(client):
    match = new_match()
    page = client.get(match.get_absolute_url()).text
    assert [card for hand in match.state.hands for card in hand if f'"{card}"' in page] == []
    assert bytes(match.secret).hex() not in page


@pytest.mark.parametrize(("accepted", "language"), [("", "ar"), ("fr", "ar"), ("en-GB,ar;q=0.5", "en")])
def test_the_language_is_the_players_choice_then_the_browsers_then_arabic(accepted, language):
    client = Client(headers={"Accept-Language": accepted})
    assert f'<html lang="{language}"' in client.get("/").text
    client.post("/language/", {"language": "ar"})
    assert '<html lang="ar" dir="rtl"' in client.get("/").text


def test_the_home_page_lists_public_tables_only(client):
    public, private = new_match(), new_match(kind=Match.Kind.PRIVATE)
    page = client.get("/").text
    assert public.code in page
    assert private.code not in page


class TestRoom:
    @pytest.fixture
    def room(self, client):
        client.force_login(host := create_guest())
        return rooms.open_room(host, engine.CLASSIC, 25)

    def test_switches_count_only_for_the_rule_set_that_they_were_drawn_for(self, client, room):
        address = f"/t/{room.code}/room/options/"
        client.post(address, {"rules": "classic", "switches_for": "classic", "queen_strikes": "on", "speed": "off"})
        assert (fresh(room).rules.queen_strikes, fresh(room).rules.walls) == (True, False)
        assert fresh(room).turn_seconds is None
        assert "There are no walls." in Client().get(f"/t/{room.code}/?lang=en").text

        client.post(address, {"rules": "complex", "switches_for": "classic", "queen_strikes": "on"})
        assert fresh(room).rules == engine.COMPLEX

    def test_a_host_saves_house_rules_and_uses_them_again(self, client, room):
        base = f"/t/{room.code}/room"
        client.post(f"{base}/options/", {"rules": "classic", "switches_for": "classic", "five_pushes": "on"})
        family = fresh(room).rules
        for _ in range(2):
            client.post(f"{base}/rules/save/", {"name": " بيت <b>جدّي "})
        client.post(f"{base}/options/", {"rules": "joker"})
        client.post(f"{base}/rules/use/", {"id": SavedRules.objects.get().pk})
        assert fresh(room).rules == family
        assert "بيت &lt;b&gt;جدّي" in client.get(f"{base}/").text

    def test_an_eleventh_set_is_refused_and_its_name_is_kept(self, client, room):
        for number in range(11):
            response = client.post(f"/t/{room.code}/room/rules/save/", {"name": f"set {number}"})
        assert response.status_code == 400
        assert 'value="set 10"' in response.text
        assert "Delete one first." in response.text

    def test_the_code_box_leads_to_the_table_or_keeps_what_was_typed(self, client, room):
        assert client.post("/join/", {"code": str(room.short_code)}).url == room.get_absolute_url()
        response = client.post("/join/", {"code": "12 34"})
        assert 'value="12 34"' in response.text
        assert "eight digits" in response.text

    def test_only_players_are_shown_the_short_code(self, client, room):
        assert str(room.short_code) in client.get(room.get_absolute_url()).text
        assert str(room.short_code) not in Client().get(room.get_absolute_url()).text

    def test_no_guest_is_made_for_a_seat_that_is_taken(self, room):
        assert Client().post(f"/t/{room.code}/room/sit/", {"seat": 0}).status_code == 409
        assert User.objects.count() == 1


def test_a_room_that_looks_again_after_the_match_has_ended_is_sent_to_the_result(client):
    match = win(new_match(kind=Match.Kind.PRIVATE))
    response = client.get(f"/t/{match.code}/room/?live", headers={"HX-Request": "true"})
    assert (response.status_code, response.headers.get("HX-Redirect")) == (200, match.get_absolute_url())


def test_a_deleted_hosts_seat_is_offered_to_a_latecomer_and_not_shown_as_the_hosts(client):
    players = [create_guest() for _ in range(4)]
    match = new_match(*players, kind=Match.Kind.PRIVATE)
    delete_account(players[0])
    page = client.get(f"/t/{match.code}/room/?live").text
    assert ("You can take over" in page, "Host" in page) == (True, False)


def test_no_page_of_a_table_may_be_framed(client, db):
    table = client.post("/play/friends/")["Location"]
    for page in (client.get(table), client.get(f"{table}room/")):
        assert (page.status_code, page["X-Frame-Options"]) == (200, "DENY")
        assert "frame-ancestors 'none'" in page["Content-Security-Policy"]
