from dataclasses import replace
from functools import partial
from itertools import islice
from random import Random

import numpy as np
import pytest

from games.bots import LEVELS, greedy, search, threats
from games.bots.arena import paired_wins, play_match, win_rate
from games.bots.choices import Choice
from games.bots.mirror import self_play
from games.bots.rollouts import Lookahead
from games.bots.value.network import WEIGHTS, Network, network_for
from games.engine import CLASSIC, COMPLEX, DUELS, JOKER, RULE_SETS, board_after, rank_of, seat_view
from games.engine.notation import read_board, write_board
from tests.support.positions import house_rules, make, random_game, shuffler, state_of

every_level = pytest.mark.parametrize("level", LEVELS)
WILDEST = replace(COMPLEX, seven_splits_any=True, queen_strikes=True, strike_random=True, folding=True, walls=False)


def played(bot, rules, board, hand):
    view = seat_view(state_of(rules, board, hand), 0)
    move = view.moves[bot(view)]
    return f"{rank_of(move.card)} {write_board(board_after(view.board, move))}"


@pytest.mark.parametrize(
    "rules", [*RULE_SETS.values(), WILDEST, *(house_rules(Random(1), duel) for duel in DUELS.values())]
)
def test_the_three_levels_play_a_match_to_its_end(rules):
    def easy_or_medium(view):
        return LEVELS["easy" if view.seat == 1 else "medium"](view)

    outcome = play_match(rules, shuffler(1), [LEVELS["hard"], easy_or_medium])
    assert outcome.facts()[-1] == {
        "type": "round",
        "team": outcome.winner,
        "score": [1 - outcome.winner, outcome.winner],
    }


@pytest.mark.parametrize("seed", range(8))
def test_every_level_has_a_legal_move_under_any_house_rules(seed):
    for state, _ in list(random_game(house_rules(Random(seed)), seed))[:-1:23]:
        view = seat_view(state, state.turn)
        assert all(bot(view) in range(len(view.moves)) for bot in LEVELS.values())


@every_level
def test_changing_the_hidden_cards_does_not_change_the_choice(level):
    chance = Random(3)
    for state, _ in list(random_game(COMPLEX, 3))[:-1:17]:
        hidden = [card for card in state.rules.deck if card not in (*state.fire, *state.hands[state.turn])]
        chance.shuffle(hidden)
        hands = [hand if seat == state.turn else [hidden.pop() for _ in hand] for seat, hand in enumerate(state.hands)]
        other = state._replace(hands=tuple(map(tuple, hands)), shuffler=shuffler(99))
        assert LEVELS[level](seat_view(state, state.turn)) == LEVELS[level](seat_view(other, state.turn))


@every_level
@pytest.mark.parametrize(
    ("rules", "board", "hand", "expected"),
    [
        (CLASSIC, "30/-/39/-", "9S 2S", "2 32/-/39/-"),
        (CLASSIC, "-/-/0/-", "AS", "A 0/-/-/-"),  # There is no pass.
        (CLASSIC, "30/-/0/-", "KS 2S", "2 32/-/0/-"),
        (COMPLEX, "2/8,12/39/-", "KS", "K 15/-/39/-"),
        (COMPLEX, "0,30/32,34/39/-", "KS", "K 13,30/32,34/39/-"),
    ],
)
def test_a_bot_does_not_kill_its_partner_when_it_has_a_harmless_move(level, rules, board, hand, expected):
    assert played(LEVELS[level], rules, board, hand) == expected


@every_level
def test_a_bot_takes_the_win(level):
    board = "73,S2,S3,S4/30/S1,S2,S3,S4/-"
    assert played(LEVELS[level], CLASSIC, board, "JS 4S 2S AS") == "2 S1,S2,S3,S4/30/S1,S2,S3,S4/-"


@pytest.mark.parametrize(
    ("board", "hand", "expected"),
    [
        pytest.param("5,50/45/-/-", "QS", "Q 5,62/45/-/-", id="runs from a rival"),
        pytest.param("0/-/-/-", "4S 6S 9S", "4 72/-/-/-", id="takes the short way with a card to follow"),
    ],
)
def test_the_medium_bot_keeps_to_its_rules_of_thumb(board, hand, expected):
    """To the network, each of these is within a point of its alternative."""
    assert played(LEVELS["medium"], CLASSIC, board, hand) == expected


@pytest.mark.parametrize("level", ["medium", "hard"])
@pytest.mark.parametrize(
    ("board", "hand", "expected"),
    [
        pytest.param("20,73/-/-/-", "2S 5S", "5 20,S4/-/-/-", id="packs the safe zone from its far end"),
        pytest.param(
            "20,70,S3,S4/61,S3,S4/S2,S3,S4/65,S3,S4",
            "6S",
            "6 20,S2,S3,S4/61,S3,S4/S2,S3,S4/65,S3,S4",
            id="gets away from rivals",
        ),
        pytest.param(
            "0,S2,S3,S4/30,S3,S4/S1,S2,S3,S4/S2,S3,S4",
            "4S 3S 9S",
            "4 72,S2,S3,S4/30,S3,S4/S1,S2,S3,S4/S2,S3,S4",
            id="takes the short way with a card to follow",
        ),
    ],
)
def test_the_better_bots_know_what_matters(level, board, hand, expected):
    assert played(LEVELS[level], CLASSIC, board, hand) == expected


def test_the_baseline_counts_the_cell_between_gate_and_base_as_no_progress():
    assert played(greedy.choose, CLASSIC, "3/-/-/-", "4S 2S") == "2 5/-/-/-"
    assert played(greedy.choose, CLASSIC, "2/-/-/-", "4S QS") == "4 74/-/-/-"


def test_medium_is_clearly_stronger_than_easy():
    pairs = [paired_wins(CLASSIC, shuffler(seed), LEVELS["medium"], LEVELS["easy"]) for seed in range(7)]
    assert win_rate(pairs).low > 0.5


def test_hard_is_stronger_than_medium_even_without_its_rollouts():
    """Another processor may round differently and so play other games. The bar leaves room for that."""
    network = partial(search.choose, samples=0)
    pairs = [paired_wins(CLASSIC, shuffler(seed), network, LEVELS["medium"]) for seed in range(12)]
    assert win_rate(pairs).rate > 0.5


def test_self_play_in_a_batch_is_the_network_playing_each_match_alone():
    alone = play_match(JOKER, shuffler(2), [partial(search.choose, samples=0)] * 2)
    assert next(self_play(JOKER, [shuffler(2)])).versions[:60] == alone.versions[:60]


def test_an_interval_widens_when_the_games_of_a_pair_go_together():
    assert win_rate([2] * 25 + [1] * 50 + [0] * 25) == pytest.approx((0.5, 0.4314, 0.5686), abs=1e-4)
    assert win_rate([2] * 50 + [0] * 50) == pytest.approx((0.5, 0.4038, 0.5962), abs=1e-4)
    assert win_rate([2] * 10) == pytest.approx((1, 0.8389, 1), abs=1e-4)


def test_a_decision_values_a_bounded_number_of_positions(monkeypatch):
    valued, chances = [], Network.chances
    monkeypatch.setattr(Network, "chances", lambda *given: valued.extend(given[2]) or chances(*given))
    hands = [f"7{suit} J{suit} 5{suit} A{suit} K{suit}" for suit in "SHDC"]
    view = seat_view(state_of(WILDEST, "2,12,22,32/5,25,45,65/8,28,48,68/15,35,55,72", *hands), 0)
    LEVELS["hard"](view)
    assert len(view.moves) > 150
    assert len(view.moves) < len(valued) < 6000


def test_the_hard_bot_guesses_no_card_that_a_burn_has_ruled_out():
    state, _ = make(state_of(COMPLEX, "5,30/-/-/-", "2S 3S", "2H 3H 6H", turn=1), "2H")
    view = seat_view(state._replace(turn=0), 0)
    assert state.lacks[1] == {"A", "K", "5", "10"}
    guesses = list(Lookahead(view, network_for(COMPLEX))._guesses(50))
    assert {rank_of(card) for hands in guesses for card in hands[1]}.isdisjoint(state.lacks[1])
    assert {rank_of(card) for hands in guesses for card in hands[3]} >= state.lacks[1]


def test_the_network_is_happier_nine_cells_ahead_of_a_rival_once_the_nines_have_gone():
    def chance(fire):
        view = seat_view(state_of(CLASSIC, "30/21/-/-", "2S 3S")._replace(fire=tuple(fire.split())), 0)
        nine_ahead = Choice("2", read_board("30/21/-/-"))
        return Lookahead(view, network_for(CLASSIC)).at_once([nine_ahead])[0]

    assert chance("9S 9H 9D 9C") > chance("8S 8H 8D 8C")


def test_weights_of_the_shape_that_training_starts_from_load_and_ignore_the_newer_inputs(tmp_path):
    network, red = Network.load(WEIGHTS / "classic.npz"), slice(846, 858)
    network._replace(picks=np.delete(network.picks, red, 0), amounts=network.amounts[:55]).save(tmp_path / "old.npz")
    network.picks[red] = network.amounts[55:] = 0
    assert all(map(np.array_equal, Network.load(tmp_path / "old.npz"), network))


def test_house_rules_get_the_nearest_network():
    assert network_for(replace(CLASSIC, king_moves=True, king_sweeps=True, ten_strikes=True)) is network_for(COMPLEX)
    assert network_for(replace(CLASSIC, walls=False)) is network_for(CLASSIC)
    assert network_for(replace(JOKER, walls=True, five_pushes=True)) is network_for(JOKER)


def test_the_weights_are_under_three_megabytes():
    assert 0 < sum(path.stat().st_size for path in WEIGHTS.iterdir()) < 3_000_000


@pytest.mark.parametrize("rules", [*RULE_SETS.values(), WILDEST, replace(DUELS["complex"], red_jack_moves=True)])
def test_leaving_out_the_cards_that_are_out_of_range_changes_no_threat(rules, monkeypatch):
    boards = [state.board for state, *_ in islice(random_game(rules, 1), 0, 400, 4)]

    def losses():
        return [threats.expected_loss(rules, board, seat, [3] * 4) for board in boards for seat in (0, 1)]

    quick = losses()
    monkeypatch.setattr(threats, "_cards_in_range", lambda *_: list(dict(threats._powers(rules))))
    assert quick == losses()
    assert sum(map(bool, quick)) > 10
