"""Turns, burns, folds, strikes, deals and rounds."""

from dataclasses import replace

import pytest

from games import engine
from games.engine import CLASSIC, COMPLEX, JOKER, Dealt, Folded, RoundWon
from games.engine.notation import write_board
from tests.support.positions import choices, make, random_game, shuffler, state_of

SAFE = "S1,S2,S3,S4"


def deals(rules, seed=0):
    return [event for _, events in random_game(rules, seed) for event in events if isinstance(event, Dealt)]


class TestATurn:
    def test_play_goes_clockwise_and_the_card_goes_on_the_fire_pile(self):
        state, _ = make(state_of(CLASSIC, "5/-/-/-", "3S 9S"), "3S")
        assert (state.turn, state.hands[0], state.fire) == (1, ("9S",), ("3S",))

    def test_a_harmful_move_must_be_made_if_it_is_the_only_one(self):
        assert choices(state_of(CLASSIC, "71/-/73/-", "2S QS")) == ["2S forward"]

    def test_a_player_with_no_move_burns_a_card_of_their_choice(self):
        state = state_of(CLASSIC, "74/-/-/-", "9S QS")
        assert choices(state) == ["9S burn", "QS burn"]
        assert make(state, "QS")[0].board == state.board

    def test_a_seat_with_no_cards_is_skipped(self):
        assert make(state_of(CLASSIC, "5/-/-/-", "3S", "", ""), "3S")[0].turn == 3

    def test_only_the_seat_on_turn_may_play(self):
        with pytest.raises(engine.NotYourTurn):
            engine.play(state_of(CLASSIC, "-/-/-/-"), 1, 0)

    @pytest.mark.parametrize("move_id", [-1, 1, 10**30])
    def test_only_a_listed_move_may_be_played(self, move_id):
        with pytest.raises(engine.IllegalMove):
            engine.play(state_of(CLASSIC, "-/-/-/-"), 0, move_id)


class TestFolding:
    def test_a_hand_that_cannot_start_is_burned_at_once(self):
        state, events = make(state_of(CLASSIC, "5/-/-/-", "3S 9S", "2H QH"), "3S")
        assert events[1:] == [Folded(1, ("2H", "QH"))]
        assert (state.turn, state.hands[1], state.fire) == (2, (), ("3S", "2H", "QH"))

    def test_losing_the_last_marble_out_folds_the_hand_in_the_middle_of_a_deal(self):
        _, events = make(state_of(CLASSIC, "5/8/-/-", "3S", "2H"), "3S")
        assert Folded(1, ("2H",)) in events

    @pytest.mark.parametrize("board", ["5/S4/-/-", "5/17/-/-"])
    def test_any_other_stuck_player_burns_one_card_a_turn(self, board):
        state, _ = make(state_of(CLASSIC, board, "3S", "9H QH"), "3S")
        assert choices(state) == ["9H burn", "QH burn"]

    def test_a_finished_player_folds_when_the_partners_marbles_are_all_at_home(self):
        _, events = make(state_of(CLASSIC, f"5/{SAFE}/-/-", "3S", "2H"), "3S")
        assert Folded(1, ("2H",)) in events

    @pytest.mark.parametrize("rules", [COMPLEX, JOKER], ids=["complex", "joker"])
    def test_only_classic_folds(self, rules):
        state, _ = make(state_of(rules, "5/-/-/-", "3S", "2H QH"), "3S")
        assert choices(state) == ["2H burn", "QH burn"]


class TestStrikes:
    def test_a_strike_needs_no_marble_out_and_rules_out_burning(self):
        assert choices(state_of(COMPLEX, "-/-/-/-", "10S 2S")) == ["10S strike"]

    def test_a_struck_player_chooses_a_burn_and_can_neither_move_nor_strike_back(self):
        state, _ = make(state_of(COMPLEX, "-/25/-/-", "10S", "10H AH"), "10S")
        assert choices(state) == ["10H burn", "AH burn"]
        assert engine.seat_view(state, 1).dead_cards() == {"10H": "struck", "AH": "struck"}

    def test_a_burned_ten_strikes_nobody(self):
        state, _ = make(state_of(COMPLEX, "-/-/-/-", "10S", "10H"), "10S")
        assert choices(make(state, "10H")[0]) == ["AD field"]

    def test_the_next_seat_must_hold_a_card(self):
        assert choices(state_of(COMPLEX, "-/-/-/-", "10S", "")) == ["10S burn"]

    def test_striking_the_last_card_of_a_deal_leads_to_the_next_deal(self):
        state, _ = make(state_of(COMPLEX, "-/-/-/-", "10S", "2H", "", ""), "10S")
        state, events = make(state, "2H")
        assert isinstance(events[-1], Dealt)
        assert not state.struck
        assert list(map(len, state.hands)) == [4, 4, 4, 4]


class TestDealing:
    def test_cards_go_one_at_a_time_from_the_dealers_left_who_plays_first(self):
        state, (dealt,) = engine.new_match(COMPLEX, shuffler(3))
        deck, first = shuffler(3).shuffled(COMPLEX.deck, 0), (dealt.dealer + 1) % 4
        assert state.turn == first
        assert [state.hands[(first + place) % 4][place // 4] for place in range(16)] == deck[:16]

    def test_the_dealers_left_plays_first_in_every_deal(self):
        for state, events in random_game(COMPLEX, 1):
            if isinstance(events[-1], Dealt):
                assert state.turn == (events[-1].dealer + 1) % 4

    @pytest.mark.parametrize("rules", [CLASSIC, COMPLEX], ids=["classic", "complex"])
    def test_one_shuffle_gives_four_four_and_five_and_then_the_dealer_moves(self, rules):
        found = deals(rules)[:7]
        assert [deal.size for deal in found] == [4, 4, 5, 4, 4, 5, 4]
        assert [(deal.dealer - found[0].dealer) % 4 for deal in found] == [0, 0, 0, 1, 1, 1, 2]
        assert sorted(card for deal in found[:3] for hand in deal.hands for card in hand) == sorted(rules.deck)

    def test_joker_deals_fours_moves_the_dealer_each_time_and_leaves_six_cards_unseen(self):
        found = deals(JOKER)[:7]
        assert [(deal.size, deal.shuffled) for deal in found] == [(4, number % 3 == 0) for number in range(7)]
        assert [(deal.dealer - found[0].dealer) % 4 for deal in found] == [0, 1, 2, 3, 0, 1, 2]
        assert len(set(JOKER.deck) - {card for deal in found[:3] for hand in deal.hands for card in hand}) == 6

    def test_after_a_reshuffle_cards_that_were_played_show_in_the_hand_again(self):
        game = list(random_game(COMPLEX, 0))
        played = {card for state, _ in game if state.deal.shuffle == 0 for card in state.fire}
        state, events = next((state, events) for state, events in game if state.deal.shuffle == 1)
        view = engine.seat_view(state, 0, events)
        assert view.hand == events[-1].hands[0]
        assert played & set(view.hand)
        assert view.fire == ()


class TestRounds:
    def test_one_finished_colour_does_not_win_and_plays_the_partners_from_its_next_turn(self):
        state, _ = make(state_of(CLASSIC, "73,S2,S3,S4/-/40/-", "2S 3S", "", "", ""), "2S")
        assert state.winner is None
        assert write_board(make(state, "3S")[0].board) == f"{SAFE}/-/43/-"

    def test_eight_safe_marbles_win_and_nothing_more_is_played(self):
        state, events = make(state_of(CLASSIC, f"-/{SAFE}/-/54,S2,S3,S4", "2S", "2H", turn=1), "2H")
        assert (state.winner, state.score, events[-1]) == (1, (0, 1), RoundWon(1, (0, 1)))
        assert engine.legal_moves(state) == []
        with pytest.raises(engine.NotYourTurn):
            engine.play(state, state.turn, 0)

    def test_the_next_round_starts_from_home_with_a_fresh_shuffle_and_the_next_dealer(self):
        before = state_of(COMPLEX, f"73,S2,S3,S4/30/{SAFE}/S1", "2S 3S", rounds_to_win=2)
        state, events = make(before, "2S")
        assert (state.winner, state.score, write_board(state.board), state.fire) == (None, (1, 0), "-/-/-/-", ())
        assert (events[-1].shuffled, events[-1].dealer) == (True, (before.deal.dealer + 1) % 4)

    def test_a_match_goes_on_until_a_team_has_the_points(self):
        *_, (state, _) = random_game(replace(JOKER, rounds_to_win=3), 0)
        assert state.score[state.winner] == 3 > state.score[1 - state.winner]

    def test_a_quick_start_puts_a_marble_on_each_base_in_every_round(self):
        found = deals(replace(CLASSIC, quick_start=True, rounds_to_win=2))
        assert [write_board(deal.board) for deal in found].count("0/19/38/57") >= 2
        assert write_board(found[0].board) == "0/19/38/57"
