import random
from dataclasses import replace
from urllib.parse import parse_qsl, urlsplit

import pytest

from accounts.models import User
from accounts.services.guests import create_guest
from games import engine
from games.bots.coach.turns import turns_of
from games.engine.notation import read_rules, write_rules
from games.models import Match, Picture
from games.services import capacity
from tests.support.positions import random_game
from tests.support.reviewing import reviewable
from tests.support.tables import arrange, new_match
from training.analysis import answering, in_play, positions

pytestmark = pytest.mark.django_db
LINE = "classic 20,73/-/-/- 0 2,5"
AS_SCRIPT = {"Accept": "application/json"}


def moves(client, line=LINE, **more):
    return client.get("/analysis.json", {"position": line, **more})


def answer(client, line, **more):
    return client.get("/analysis/answer.json", {"position": line, **more}).json()


def test_anybody_gets_each_different_choice_best_first(client):
    found = moves(client).json()["moves"]
    assert found[0] == {"rank": "5", "board": "20,S4/-/-/-", "chance": found[0]["chance"]}
    assert sorted(one["board"] for one in found) == ["20,S1/-/-/-", "20,S4/-/-/-", "22,73/-/-/-", "25,73/-/-/-"]
    assert [one["chance"] for one in found] == sorted((one["chance"] for one in found), reverse=True)
    assert 0 < found[-1]["chance"] < found[0]["chance"] < 1
    assert moves(client, "CLASSIC ٢٠،٧٣/-/-/- 0 2, 5").json()["moves"] == found
    assert len(moves(client, "classic 20/-/-/- 0 5,5").json()["moves"]) == 1
    assert not User.objects.exists()


def test_the_chance_is_that_of_the_seat_s_own_team(client):
    ahead, behind = (moves(client, f"classic 5/15,S2,S3,S4/-/S1,S2,S3,S4 {seat} 3").json()["moves"] for seat in (1, 0))
    assert (ahead[0]["chance"], behind[0]["chance"] < 0.1) == (1, True)


@pytest.mark.parametrize(
    "fields",
    [
        {},
        {"position": "classic 5/5/-/- 0 A"},
        {"position": "classic 5/-/-/- 0"},
        {"position": "x" * 5000},
        {"position": "classic S1,S2,S3,S4/-/S1,S2,S3,S4/- 1 A"},
        {"position": LINE, "played": "5,5,5,5"},
        {"position": LINE, "held": "2,9,9,9"},
        {"position": LINE, "dealer": "4"},
        {"position": LINE, "lacks": "A"},
        {"position": "joker 5/-/-/- 0 X1,X2", "played": ",".join(engine.CLASSIC.deck)},
    ],
)
def test_a_bad_position_is_refused_with_its_reason_and_its_page_still_opens(client, fields):
    for address in ("/analysis.json", "/analysis/answer.json"):
        response = client.get(address, fields)
        assert (response.status_code, bool(response.json()["error"])) == (400, True)
    assert client.get("/analysis/", fields).status_code == 200


def test_an_impossible_position_keeps_all_that_can_stand(client):
    page = client.get("/analysis/", {"position": "classic+duel 5,6/5,40/9/- 1 A,X,K", "played": "A,A,A,A"}).context
    setup = page["setup"]
    assert (setup["board"], setup["seat"], setup["hand"], len(setup["played"])) == ("5,6/40/-/-", 1, ("AS", "KS"), 3)
    assert len(page["problems"]) == 3


def test_the_answer_has_reasons_dead_cards_close_calls_and_cautions(client):
    found = answer(client, "classic 8,40/14/-/- 0 6,9,J,K")
    best, *others = found["choices"]
    assert (best["grade"], found["caution"]) == ("best", "")
    assert all(one["reason"] for one in found["choices"])
    assert {one["marbles"] for one in others if one["kind"] == "forward"} == {"your front marble", "your rear marble"}
    assert answer(client, "classic 20/22,23/-/- 0 5,A")["dead"] == {"5S": "wall"}
    assert all(one["close"] for one in answer(client, "classic -/-/-/- 0 8,9")["choices"])
    assert "little practice" in answer(client, "classic+no_walls 20/-/-/- 0 5")["caution"]
    assert "never" in answer(client, "classic+five_pushes 20/-/-/- 0 5")["caution"]


@pytest.mark.parametrize("name", ["classic", "complex+duel+red_queen_strikes+no_walls", "joker"])
def test_an_address_holds_all_that_a_seat_saw_and_leads_to_the_next_turn(name):
    rules = read_rules(name)
    assert write_rules(rules) == "+".join(sorted(name.split("+"), key=write_rules(rules).index))
    states = [state for state, _ in random_game(rules, 3)][:150]
    for state in states[:-1]:
        view = engine.seat_view(state, state.turn)
        assert positions.read(positions.write(view)) == view
        move = view.moves[-1]
        after, events = engine.apply_move(state, move)
        if not any(isinstance(event, engine.Folded) for event in events):
            assert positions.following(view, move) == engine.seat_view(after, after.turn)._replace(hand=(), moves=())


def test_a_moment_of_a_match_opens_as_its_mover_saw_it_once_the_match_is_over(client):
    match = Match.objects.get(code=reviewable(turns=30))
    turn = list(turns_of(match.record.facts))[20]
    address = client.get(f"/t/{match.code}/analysis/?at={turn.before.version}").url
    seen = turn.view(match.rules)
    assert positions.read(dict(parse_qsl(urlsplit(address).query))) == seen
    assert client.get(f"/t/{match.code}/analysis/?at=9999", follow=True).status_code == 200
    assert client.get(f"/t/{new_match().code}/analysis/").status_code == 403


@pytest.mark.parametrize(("kind", "status"), [("ranked", 403), ("tournament", 403), ("public", 200)])
def test_a_player_at_a_strict_table_is_refused_and_so_is_its_board_in_any_colours(client, kind, status):
    users = [create_guest() for _ in range(4)]
    arrange(new_match(*users, kind=kind).code, "20,73/30/-/S4")
    assert moves(client, "classic 20,73/30/-/S4 0 2,5").status_code == status
    assert moves(client, "complex 11/-/S4/1,54 0 2,5").status_code == status
    assert moves(client).status_code == 200
    client.force_login(users[2])
    for address in ("/analysis.json", "/analysis/answer.json", "/analysis/play/"):
        assert client.get(address, {"position": LINE, "seed": 1}).status_code == status


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("classic 21,73/30/-/50,S4 0", 403),  # One marble nudged.
        ("classic 21,74/31/-/51,S4 0", 403),  # All of them.
        ("classic 20,73/30/-/S4 0", 403),  # One taken off.
        ("classic 20,73/30/5/50,S4 0", 403),  # One added.
        ("classic 20,73/50/-/30,S4 0", 403),  # The rivals' colours exchanged.
        ("joker+no_king_moves 69,S4/17,39/49/- 1", 403),  # Turned, nudged and under other rules.
        ("classic+duel 20,73/30,50/-/- 0", 403),
        ("classic 20/-/-/- 0", 200),
        ("classic 20,60/40/-/10,S4 0", 200),
        ("classic -/-/-/- 0", 200),
    ],
)
def test_a_board_in_play_cannot_be_disguised_and_the_hand_makes_no_difference(client, line, status):
    arrange(new_match(*(create_guest() for _ in range(4)), kind="ranked").code, "20,73/30/-/50,S4", "2S 5S")
    for address in ("/analysis.json", "/analysis/answer.json", "/analysis/play/"):
        for hand in ("2S,5S", "9D"):
            assert client.get(address, {"position": f"{line} {hand}", "seed": 1}).status_code == status
    assert "chance" not in str(client.get("/analysis/", {"position": f"{line} 2,5"}).context["setup"])


def test_an_opening_is_refused_only_while_that_very_board_is_in_play(client):
    arrange(new_match(*(create_guest() for _ in range(4)), kind="ranked").code, "5/19/-/-")
    boards = {"5/19/-/-": 403, "5/-/-/-": 200, "0/19/-/-": 200, "9/19/-/-": 200, "5/19/38/-": 200}
    assert {board: moves(client, f"classic {board} 0 A").status_code for board in boards} == boards


def test_few_boards_of_one_game_are_taken_for_those_of_another():
    ours, theirs = ([state.board for state, _ in random_game(engine.CLASSIC, seed)][20::7][:60] for seed in (1, 2))
    mistaken = sum(in_play.is_among(asked, [(engine.CLASSIC, board)]) for asked in ours for board in theirs)
    assert mistaken < len(ours) * len(theirs) / 100


def test_a_long_answer_gives_its_reasons_a_few_at_a_time(client):
    line = "classic 5,25,45/10,30/15/22 0 7,J"
    first, later = (answer(client, line, **more)["choices"] for more in ({}, {"from": 20}))
    assert [one["board"] for one in first] == [one["board"] for one in later]
    assert [place for place, one in enumerate(first) if "reason" in one] == [*range(12)]
    assert [place for place, one in enumerate(later) if one.get("reason")] == [*range(20, 32)]


def test_the_board_shows_what_the_site_had_to_say_on_the_way_to_it(client):
    client.get("/train/mistakes/")
    assert "None of your mistakes is waiting" in client.get("/analysis/").text


def test_it_is_rationed_and_gives_way_to_tables(client, monkeypatch):
    monkeypatch.setattr(answering, "BY_ONE", replace(answering.BY_ONE, most=2))
    assert moves(client).status_code == 200
    monkeypatch.setattr(capacity, "is_behind", lambda: True)
    assert [moves(client).status_code for _ in range(2)] == [503, 429]


def test_a_link_s_preview_is_its_board_and_gives_no_answer(client):
    page = client.get("/analysis/", {"position": LINE})
    assert "position=classic" in page.context["address"]
    assert "chance" not in page.context["setup"]
    assert client.get(page.context["picture"]).content.startswith(b"\x89PNG")
    assert len(Picture.objects.get().subject) == 3


def test_a_position_is_played_out_with_no_card_dealt_twice_and_nothing_stored(client):
    start = {"position": "classic+duel 60,S2,S3,S4/20,S2,S3,S4/-/- 1 2,5", "played": "K,K,Q"}
    fields = dict(parse_qsl(urlsplit(client.get("/analysis/play/", start).url).query)) | {"seed": "1"}
    game, chance = client.get("/analysis/play/", fields).context["game"], random.Random(1)
    while (view := game["views"][-1])["winner"] is None:
        assert (view["seat"], view["turn"]) == (1, 1)
        assert len({*view["hand"], *view["fire"]}) == len(view["hand"]) + len(view["fire"])
        made = "-".join(map(str, [*game["moves"], chance.randrange(len(view["moves"]))]))
        game = client.get("/analysis/play/", fields | {"moves": made}, headers=AS_SCRIPT).json()
        assert game["views"][0]["version"] == view["version"] + 1
        assert not any(event["hands"][0] for one in game["views"] for event in one["events"] if "hands" in event)
    assert not Match.objects.exists()
    for made in ("99", "x", "0-" * 3000):
        assert client.get("/analysis/play/", fields | {"moves": made}, headers=AS_SCRIPT).status_code == 409
