import re

import pytest
from django.utils.html import strip_tags

from accounts.models import User
from accounts.services.guests import create_guest
from games import engine
from games.services import turns
from tests.support import tables

pytestmark = pytest.mark.django_db


def finish(*users, winner=0, **options):
    turns.end(tables.new_match(*users, **options), winner=winner)


def words_in(response, opening):
    """The text of the part of the page whose tag holds `opening`, or None."""
    part = re.search(rf"<(section|dl|header) [^>]*{opening}.*?</\1>", response.text, re.DOTALL)
    return part and " ".join(strip_tags(part[0].replace("<", " <")).split())


def test_a_profile_shows_the_player_and_their_results(client):
    noura = User.objects.create_user("Noura", country="KW", avatar="dhow")
    for winner, rules in [(0, engine.CLASSIC), (0, engine.JOKER), (1, engine.CLASSIC), (0, engine.CLASSIC)]:
        finish(noura, winner=winner, rules=rules)
    page = client.get("/players/Noura/")
    assert noura.avatar_url in page.text
    assert "Kuwait" in words_in(page, "profile-head")
    assert words_in(page, "totals") == "Wins 3 Losses 1 Winning streak 1 Kills 0 Marbles lost 0 Longest streak 2"
    assert words_in(page, "rule-sets").endswith("Classic Won 2 of 3 67% Joker Won 1 of 1 100%")


def test_best_partners_are_those_with_the_most_wins_together(client):
    noura, salem, hessa, badr = (User.objects.create_user(name) for name in ("Noura", "Salem", "Hessa", "Badr"))
    for partner, winner in [(salem, 0), (hessa, 0), (hessa, 0), (hessa, 1), (badr, 1)]:
        finish(noura, None, partner, winner=winner)
    finish(noura, badr)
    assert words_in(client.get("/players/Noura/"), 'id="partners"') == "Best partners Hessa Won 2 of 3 Salem Won 1 of 1"


def test_the_record_with_and_against_a_player_is_the_viewers_own(client):
    noura, guest = User.objects.create_user("Noura"), create_guest()
    finish(guest, None, noura)
    for winner in (0, 1, 1):
        finish(guest, noura, winner=winner)
    assert words_in(client.get("/players/Noura/"), "between") is None
    client.force_login(guest)
    between = words_in(client.get("/players/Noura/"), "between")
    assert between.endswith("As partners Won 1 of 1 100% As opponents Won 1 of 3 33%")


@pytest.mark.parametrize(("name", "typed"), [("أحمد 7", "احـمد٧"), ("Noura", "\u200fNOURA "), ("منى", "مُني")])
def test_any_spelling_of_a_name_leads_to_its_profile(client, name, typed):
    user = User.objects.create_user(name)
    assert client.get(f"/players/{typed}/?result=won").url == f"{user.get_absolute_url()}?result=won"
    assert "No matches to show yet." in client.get(user.get_absolute_url()).text


def test_guests_and_unknown_names_have_no_profile(client):
    for name in (create_guest().username, "nobody", "%00", "%E2%80%8F", "x" * 3000):
        assert client.get(f"/players/{name}/").status_code == 404
