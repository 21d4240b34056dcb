import pytest

from tests.support.visitor import Visitor


@pytest.mark.parametrize("rules", ["classic", "complex", "joker"])
def test_a_game_against_instant_bots_is_played_to_its_end_without_meeting_a_limit(site, rules):
    visitor = Visitor(site.url)
    code = visitor.start(rules=rules, quick_start="on")
    with visitor.table(code) as socket:
        last = socket.play_out()

    winner = last["winner"]
    assert last["board"].split("/")[winner::2] == ["S1,S2,S3,S4"] * 2
    assert [message for message in socket.heard if message["type"] == "error"] == []
    assert visitor.http.get(f"/t/{code}/record.json").json()["winner"] == winner
