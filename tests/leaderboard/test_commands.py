import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from accounts.models import User
from accounts.services.guests import create_guest
from clubs.models import Club
from games.models import Match
from leaderboard.selectors import careers
from tests.support.ranked import players


def run(*args):
    call_command(*args, stdout=(said := StringIO()))
    return said.getvalue()


@pytest.mark.parametrize("arrive", [lambda: players(1), create_guest], ids=["registered", "guest"])
def test_the_demo_refuses_a_site_with_real_players(transactional_db, arrive):
    arrive()
    with pytest.raises(CommandError, match="real players"):
        run("demo")
    assert not Match.objects.exists()


def test_the_demo_fills_the_ladders_with_marked_players_and_matches_that_replay(transactional_db, client, monkeypatch):
    monkeypatch.setattr("leaderboard.elo.PLACED_GAMES", 2)  # Twenty matches, and not a hundred.
    monkeypatch.setattr("leaderboard.elo.PLACED_OPPONENTS", 2)
    password = run("demo", "--players", "4", "--sign-in").split()[-1]
    assert "already" in run("demo")
    assert client.login(username="Demo-01", password=password)
    for query in ("", "?rules=joker&kind=pairs", "?kind=duels", "?rules=complex&season=0&among=friends"):
        assert "Simulated player" in client.get(f"/leaderboard/{query}").text
    assert [wish["rated"] for wish in client.get("/lobby.json").json()["wanted"]] == [True, False]
    club = client.get(Club.objects.get().get_absolute_url()).text
    assert ("1 result is disputed" in club, "Night cup" in club, "القهوة" in club) == (True, True, True)
    assert len(careers.honours(User.objects.first()).trophies) == 2
    assert "0 of 30" in run("rebuild_ratings", "--check")
    match = Match.objects.first()
    assert client.get(f"/t/{match.code}/record.json").json()["winner"] == match.winner


def test_the_benchmark_ends_with_its_figures():
    sizes = ["--players", "200", "--games", "30", "--sites", "1"]
    figures = json.loads(run("bench", "ladder", *sizes).splitlines()[-1])
    assert 0.5 < figures["rank_correlation"] < 0.95
    assert {"median_wait_s", "median_team_gap", "duel_rank_correlation"} <= set(figures)
    assert figures["small_met_share"] > figures["small_plain_met_share"]
    assert figures["small_cheat_gain"] < 100 < figures["small_plain_cheat_gain"]
