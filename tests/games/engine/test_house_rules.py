"""The switches that families differ on, alone and together."""

import itertools
import random
from collections import Counter
from dataclasses import replace

import msgspec
import pytest

from games import engine, wire
from games.engine import CLASSIC, COMPLEX, JOKER, Folded
from games.engine.notation import read_board
from games.engine.snapshot import dump_rules, load_rules
from games.house_rules import HOUSE_RULES
from tests.support.positions import boards, choices, house_rules, make, random_board, state_of


class TestKing:
    def test_thirteen_without_the_sweep_is_an_ordinary_move(self):
        assert "33/25/-/-" in boards("classic 20/25/-/- 0 K", king_moves=True)
        assert boards("classic 20/25/26/- 0 K", king_moves=True) == ["0,20/25/26/-"]

    def test_a_king_that_does_not_move_does_not_sweep(self):
        assert boards("complex 20/25/-/- 0 K", king_moves=False) == ["0,20/25/-/-"]

    def test_a_sweep_in_joker_spares_no_base(self):
        assert "23/-/-/-" in boards("joker 10/19/-/- 0 K", king_sweeps=True)


class TestSparingOnesTeam:
    def test_the_team_is_neither_landed_on_nor_fielded_on(self):
        assert boards("classic 10/-/13/- 0 3", kill_own_team=False) == []
        assert boards("classic -/-/0/- 0 K", kill_own_team=False) == []

    def test_a_sweep_cannot_go_through_the_team(self):
        assert boards("complex 20/-/25/- 0 K", kill_own_team=False) == ["0,20/-/25/-"]

    def test_a_push_kills_neither_the_pushers_team_nor_the_pushed_marbles(self):
        assert boards("complex -/25/30/- 0 5", kill_own_team=False) == ["-/25/35/-"]
        assert boards("complex -/25/-/30 0 5", kill_own_team=False) == ["-/25/-/35"]

    def test_an_ace_that_waits_for_the_partner_to_leave_the_base_is_not_folded(self):
        state, _ = make(state_of(CLASSIC, "5/-/-/19", "3S", "AH 2H", kill_own_team=False), "3S")
        assert choices(state) == ["AH burn", "2H burn"]

    @pytest.mark.parametrize(("board", "card"), [("20/-/23/24", "3S"), ("20,50,60,70/-/23,52,62,72/24", "KS")])
    def test_a_teammate_in_a_wall_is_blamed_on_the_team_where_the_wall_would_not_stop_the_move(self, board, card):
        view = engine.seat_view(state_of(COMPLEX, board, card, kill_own_team=False), 0)
        assert view.dead_cards() == {card: "own_team"}


def test_without_walls_neighbours_can_be_passed_killed_and_swapped():
    assert boards("classic 20/27/-/28 0 9", walls=False) == ["29/27/-/28"]
    assert boards("classic 20/27/-/28 0 8", walls=False) == ["28/27/-/-"]
    assert len(boards("classic 20/27/-/28 0 J", walls=False)) == 2


def test_joker_can_have_walls_and_killing_ones_own():
    assert boards("joker 20/27/-/28 0 9", walls=True) == []
    assert boards("joker 10/-/15/- 0 5", kill_own_team=True) == ["15/-/-/-"]


@pytest.mark.parametrize(
    ("rules", "card", "switches"),
    [(CLASSIC, "5H", {"five_pushes": True}), (CLASSIC, "QH", {"queen_strikes": True}), (JOKER, "X1", {})],
)
def test_a_hand_that_can_be_played_from_home_is_not_folded(rules, card, switches):
    _, events = make(state_of(rules, "5/-/-/-", "3S", f"{card} 2H", folding=True, **switches), "3S")
    assert not any(isinstance(event, Folded) for event in events)


def test_a_struck_seat_that_folds_does_not_pass_the_strike_on():
    state, events = make(state_of(CLASSIC, "-/-/-/-", "10S", "2H 3H", ten_strikes=True), "10S")
    assert events[1:] == [Folded(1, ("2H", "3H"))]
    assert choices(state) == ["AD field"]


def test_a_queen_moves_or_strikes():
    state = state_of(CLASSIC, "5/25/-/-", "QS", "QH 2H", queen_strikes=True)
    assert choices(state) == ["QS forward", "QS strike"]
    assert choices(make(state, "QS", "strike")[0]) == ["QH burn", "2H burn"]


class TestSevenOverAnyMarbles:
    @pytest.mark.parametrize("name", ["classic", "complex", "joker"])
    def test_the_steps_can_be_shared_in_every_way(self, name):
        found = boards(f"{name} 1,20,40,60/-/-/- 0 7", seven_splits_any=True)
        assert len(found) == 120  # Seven steps among four marbles: 10 choose 3.
        assert "2,22,42,62/-/-/-" in found

    def test_each_sharing_is_listed_once_with_its_other_legal_orders(self):
        view = engine.seat_view(state_of(CLASSIC, "10,11,40/-/-/-", "7S", seven_splits_any=True), 0)
        (move,) = [
            move
            for move in wire.game_fields(view)["moves"]
            if move["board"] == "12,14,42/-/-/-" and {"from": "10", "to": "12"}.items() <= move["legs"][1].items()
        ]
        starts = [[move["legs"][place]["from"] for place in order] for order in [(0, 1, 2), *move["orders"]]]
        assert sorted(starts) == [["11", "10", "40"], ["11", "40", "10"], ["40", "11", "10"]]

    def test_a_view_with_four_sevens_and_a_jack_stays_under_256_kb(self):
        board = "11,21,41,60/13,15,25,45/23,43,47,62/27,49,64,66"
        state = state_of(COMPLEX, board, "7S 7H 7D 7C JS", seven_splits_any=True, walls=False)
        fields = wire.game_fields(engine.seat_view(state, 0))
        assert len(fields["moves"]) == 4 * 120 + 4 * 12
        assert len(msgspec.json.encode(fields)) < 256_000


class TestRandomStrike:
    HAND = "AH 2H 3H 4H 10H"

    def struck(self, seed=0, **changes):
        state = state_of(COMPLEX, "-/25/-/-", "10S", self.HAND, seed=seed, strike_random=True)
        return make(state._replace(**changes), "10S")[0]

    def test_the_only_choice_is_one_burn_and_asking_again_does_not_change_it(self):
        (move,) = engine.legal_moves(self.struck())
        assert move.kind == "burn"
        assert engine.play(self.struck(), 1, 0)[0].fire == ("10S", move.card)

    def test_every_card_is_as_likely(self):
        lost = Counter(engine.legal_moves(self.struck(seed))[0].card for seed in range(2000))
        assert sorted(lost) == sorted(self.HAND.split())
        assert all(330 < count < 470 for count in lost.values())  # 400 each, give or take four standard deviations.

    def test_one_strike_tells_nothing_of_the_next(self):
        lost = {engine.legal_moves(self.struck(fire=("2S",) * gone))[0].card for gone in range(40)}
        assert len(lost) == 5

    @pytest.mark.parametrize("seat", [0, 2, 3, None])
    def test_nobody_else_sees_the_card_before_it_burns(self, seat):
        state = self.struck()
        sent = msgspec.json.encode(wire.game_fields(engine.seat_view(state, seat))).decode()
        assert not [card for card in state.hands[1] if card in sent]


def test_under_any_house_rules_an_ace_moves_something_for_somebody():
    chance = random.Random(5)
    for _ in range(3000):
        rules, board = house_rules(chance), read_board(text := random_board(chance))
        if text.count("S") < 16:
            assert any(engine.card_moves(rules, board, seat, ["AS"]) for seat in range(4)), (text, rules)


def test_every_combination_survives_being_stored():
    for base, switches in itertools.product(engine.RULE_SETS.values(), itertools.combinations(HOUSE_RULES, 2)):
        rules = replace(base, **{field: not getattr(base, field) for field in switches})
        assert load_rules(msgspec.json.decode(msgspec.json.encode(dump_rules(rules)))) == rules


def test_rules_stored_before_a_switch_existed_play_as_they_did():
    newer = {"seven_splits_any", "queen_strikes", "strike_random"}
    assert load_rules({field: value for field, value in dump_rules(COMPLEX).items() if field not in newer}) == COMPLEX
