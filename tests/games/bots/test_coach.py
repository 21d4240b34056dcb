import copy
import json
from dataclasses import replace
from functools import cache

import pytest

from games.bots import LEVELS
from games.bots.arena import Outcome, play_match
from games.bots.coach import review_match, view_before
from games.bots.coach.chances import match_chance
from games.bots.coach.judging import grade_of
from games.bots.coach.turns import turns_of
from games.engine import CLASSIC, COMPLEX, Dealt, apply_move, board_after, legal_moves, seat_view
from games.engine.notation import write_board
from tests.support.positions import random_game, shuffler, state_of


@cache
def hard_against_easy():
    outcome = play_match(CLASSIC, shuffler(4), [LEVELS["hard"], LEVELS["easy"]])
    return outcome, review_match(CLASSIC, outcome.facts())


def one_move(board, hands, after, rules=CLASSIC):
    """The record of a deal into a position, and of seat 0's move to the board `after`."""
    state = state_of(rules, board, *hands)
    move = next(move for move in legal_moves(state) if write_board(board_after(state.board, move)) == after)
    return Outcome(0, [[Dealt(3, True, state.hands, 2, state.board)], apply_move(state, move)[1]]).facts()


def test_the_graph_runs_from_even_to_the_result_with_a_point_for_every_version():
    outcome, review = hard_against_easy()
    turns = len(outcome.versions) - 1
    assert [point["version"] for point in review["graph"]] == list(range(1, turns + 2))
    assert (review["graph"][0]["match"], review["graph"][-1]["match"]) == (50, 100 - 100 * outcome.winner)
    assert json.loads(json.dumps(review)) == review


def test_the_stronger_team_is_the_more_accurate_and_gains_by_its_choices():
    outcome, review = hard_against_easy()
    accuracy = [player["accuracy"] for player in review["players"]]
    assert min(accuracy[0::2]) > max(accuracy[1::2]) + 3
    assert review["luck"]["choices"] > 20
    assert review["luck"]["cards"] + review["luck"]["choices"] == pytest.approx(50 - 100 * outcome.winner, abs=0.11)


def test_every_move_that_could_be_tried_again_has_a_value():
    outcome, review = hard_against_easy()
    for decision in review["decisions"][::20]:
        view = view_before(CLASSIC, outcome.facts(), decision["version"])
        offered = {(move.card[:-1], write_board(board_after(view.board, move))) for move in view.moves}
        assert {(option["card"][:-1], option["board"]) for option in decision["options"]} == offered
        assert decision["options"][0]["lost"] == 0
        assert decision["options"][decision["played"]]["lost"] == decision["lost"]


def test_backing_away_from_a_win_in_a_close_race_is_a_blunder_and_the_win_is_shown():
    board = "73,S2,S3,S4/16,S2,S3,S4/S1,S2,S3,S4/S1,S2,S3,S4"
    [decision] = review_match(CLASSIC, one_move(board, ["2S 4S"], board.replace("73", "69")))["decisions"]
    assert decision["grade"] == "blunder"
    assert (decision["better"]["card"], decision["better"]["legs"][0]["path"]) == ("2S", ["74", "S1"])


def test_a_choice_is_judged_the_same_whatever_the_others_really_held():
    judged = [
        review_match(CLASSIC, one_move("20,70,S3,S4/65/-/-", ["6S 9S", rival], "26,70,S3,S4/65/-/-"))["decisions"]
        for rival in ("5H 7H", "2H 9H")
    ]
    assert judged[0] == judged[1]
    assert judged[0][0]["lost"] > 0


@pytest.mark.parametrize("change", [{"to": "40"}, {"kind": "leap", "to": "40"}])
def test_a_move_that_the_engine_would_not_offer_today_is_followed_but_not_judged(change):
    facts = one_move("5/45/-/-", ["QS 3S"], "17/45/-/-")
    changed = copy.deepcopy(facts)
    changed[1]["kind"], changed[1]["legs"][0]["to"] = change.get("kind", "forward"), change["to"]
    review = review_match(CLASSIC, changed)
    assert review["decisions"] == []
    assert review["players"][0]["accuracy"] is None
    assert review["graph"][1] != review_match(CLASSIC, facts)["graph"][1]


def test_what_the_clock_played_for_a_person_does_not_count_towards_their_accuracy():
    facts = hard_against_easy()[0].facts()[:60]
    moves = [fact for fact in facts if fact["type"] == "move" and fact["seat"] == 1]
    for place, fact in enumerate(moves):
        fact["by"] = "clock" if place % 2 else "player"
    review = review_match(CLASSIC, facts)
    choosers = [decision["by"] for decision in review["decisions"] if decision["seat"] == 1]
    assert 0 < review["players"][1]["choices"] == choosers.count("player") < len(choosers)


@pytest.mark.parametrize(
    "rules",
    [
        CLASSIC,
        replace(COMPLEX, rounds_to_win=2, strike_random=True, folding=True),
        replace(COMPLEX, players=2, red_queen_strikes=True),
    ],
)
def test_the_views_rebuilt_from_a_record_are_those_that_the_seats_had(rules):
    states, versions = zip(*random_game(rules, 5), strict=True)
    rebuilt = [turn.view(rules) for turn in turns_of(Outcome(0, versions).facts())]
    assert rebuilt == [seat_view(state, state.turn) for state in states[:-1]]


def test_a_round_won_in_a_longer_match_is_worth_its_share_of_the_match():
    rules = replace(CLASSIC, rounds_to_win=2)
    board = "73,S2,S3,S4/-/S1,S2,S3,S4/-"
    review = review_match(rules, one_move(board, ["2S 4S"], "S1,S2,S3,S4/-/S1,S2,S3,S4/-", rules))
    assert review["graph"][-1] == {"version": 2, "match": 75, "round": 100}
    assert review["decisions"][0]["lost"] == 0
    assert match_chance(replace(CLASSIC, rounds_to_win=3), (0, 2), 0.4) == pytest.approx(0.1)


def test_a_match_that_ended_before_its_first_move_has_an_empty_review():
    review = review_match(CLASSIC, hard_against_easy()[0].facts()[:1])
    assert (review["decisions"], review["luck"]["cards"], len(review["graph"])) == ([], 0, 1)


def test_grades_start_at_five_ten_and_fifteen_points():
    grades = [grade_of(lost) for lost in (4.9, 5, 9.9, 10, 14.9, 15)]
    assert grades == [None, "inaccuracy", "inaccuracy", "mistake", "mistake", "blunder"]


def test_a_game_thrown_away_in_small_change_still_has_three_moves_to_learn_from():
    _, review = hard_against_easy()
    chosen = [[one for one in review["decisions"] if one["seat"] == seat and one["grade"]] for seat in CLASSIC.seats]
    for player, errors in zip(review["players"], chosen, strict=True):
        assert len(errors) >= 3 if player["accuracy"] < 60 else all(grade_of(one["weighed"]) for one in errors)
        assert all(one["better"] and one["remark"] for one in errors)
    assert any(not grade_of(one["weighed"]) for errors in chosen for one in errors)
