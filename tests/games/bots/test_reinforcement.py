"""Self-play has a compiled copy of the rules. These tests share one file so that it is compiled once."""

import json
from dataclasses import replace
from io import StringIO

import numpy as np
import pytest
from django.core.management import CommandError, call_command

from games.bots import LEVELS
from games.bots.choices import distinct
from games.bots.reinforcement import turns
from games.bots.reinforcement.contest import contest
from games.bots.reinforcement.course import house_rules, scaled
from games.bots.reinforcement.deep_search import DeepSearch
from games.bots.reinforcement.learner import Learner, untrained, widened
from games.bots.reinforcement.selfplay import Hall, Round, lessons
from games.bots.search import appraise
from games.bots.value import positions
from games.bots.value.counting import count_bytes
from games.bots.value.network import WEIGHTS, Network
from games.bots.value.positions import FACE_NUMBERS, deal_number, hand_bytes, marble_bytes, next_leader, turn_bytes
from games.engine import RULE_SETS, Dealt, Kind, apply_move, board_after, legal_moves, new_match, seat_view
from games.engine.cards import without
from games.engine.turns import after_burn
from tests.support.positions import random_game, shuffler, state_of
from training import collection, mining
from training.collection import Puzzle, write_choice

BASES = list(RULE_SETS.values())
TRAINED = [*BASES * 2, *(house_rules(BASES[seed % 3], np.random.default_rng(seed)) for seed in range(15))]
TRAINED += [replace(rules, players=2) for rules in TRAINED[3:]]


def dealt(state):
    return len(state.fire) + sum(map(len, state.hands))


def leader(state):
    return next_leader(state.rules, state.deal.dealer, dealt(state))


def seen(state, move, viewer):
    hands = [without(hand, move.card) if seat == state.turn else hand for seat, hand in enumerate(state.hands)]
    rules, lacks, strike = state.rules, state.lacks, move.kind is Kind.STRIKE
    if move.kind is Kind.BURN and not state.struck:
        lacks = after_burn(rules, state.board, state.turn, lacks, can_strike=bool(hands[rules.left_of(state.turn)]))
    counts = count_bytes(rules, viewer, (*state.fire, move.card, *hands[viewer]), dealt(state), lacks)
    turn = turn_bytes([*map(len, hands)], viewer, state.turn, leader(state), strike, counts, rules.players)
    return marble_bytes(board_after(state.board, move), viewer, rules) + hand_bytes(hands[viewer], rules) + turn


def tidy(row):
    """Neither the order of a colour's marbles nor that of the cards matters."""
    parts = [row[start : start + 4] for start in range(0, 16, 4)] + [row[positions.HAND : positions.SIZES]]
    return b"".join(bytes(sorted(part)) for part in parts) + bytes(row[positions.SIZES :])


def copy_deal(table, deal, state):
    rules = state.rules
    table["turn"], table["leader"], table["struck"], table["lacks"] = rules.left_of(deal.dealer), leader(state), 0, 0
    for seat in rules.seats:
        table["sizes"][seat] = deal.size
        table["hands"][seat, : deal.size] = [FACE_NUMBERS[rules.faces[card]] for card in deal.hands[seat]]
    if deal.shuffled:
        table["unplayed"] = table["whole"]
    table["last_deal"] = state.deal.number + 1 == len(rules.hand_sizes)
    assert deal_number(rules, dealt(state)) == state.deal.number


@pytest.mark.parametrize("seed", range(len(TRAINED)))
def test_the_compiled_rules_play_a_whole_round_as_the_engine_does(seed):
    rules, chance = TRAINED[seed], np.random.default_rng(seed)
    hall = Hall([rules], chance, size=1)
    table, stages, choices = hall.tables[0], np.zeros(1, np.int64), (hall.ends, hall.boards, hall.cards, hall.seen)
    state, events = new_match(rules, shuffler(seed))
    while state.winner is None:
        turns.find_turns(hall.tables, hall.traits, hall.powers, stages)
        for deal in (event for event in events if isinstance(event, Dealt)):
            assert stages[0] == turns.NEEDS_DEAL
            copy_deal(table, deal, state)
            turns.find_turns(hall.tables, hall.traits, hall.powers, stages)
        assert (stages[0], table["turn"]) == (turns.PLAYING, state.turn)

        moves = {tidy(seen(state, move, state.turn)): move for move in legal_moves(state)}
        table["luck"] = list(table["hands"][state.turn]).index(FACE_NUMBERS[rules.faces[legal_moves(state)[0].card]])
        turns.offer(hall.tables, hall.traits, hall.powers, *choices)
        offered = [tidy(row) for row in hall.seen[: hall.ends[0]]]
        assert set(offered) == set(moves)

        values = chance.random(len(offered), np.float32)
        table["turns"] = 0
        turns.play(hall.tables, *choices, values, hall.history, hall.guesses)
        move = moves[offered[values.argmax()]]
        assert [tidy(row) for row in hall.history[0, 0, : rules.players]] == [
            tidy(seen(state, move, viewer)) for viewer in rules.seats
        ]
        state, events = apply_move(state, move)
    assert table["winner"] == state.winner


def test_a_seat_learns_from_its_own_later_guesses_and_the_result():
    rows = np.zeros((4, 4, positions.WIDTH), np.uint8)
    rows[:, 0, positions.MOVER] = [0, 1, 0, 1]
    played = Round(0, rows, np.array([0.5, 0.4, 0.2, 1.0], np.float32), winner=1, table=0)
    _, targets = lessons(played, decay=0.6, onlooking=0, chance=np.random.default_rng(0))
    assert targets == pytest.approx([0.6 * 0 + 0.4 * 0.2, 1, 0, 1])


def test_training_twice_from_one_seed_gives_the_same_weights(tmp_path):
    def weights(folder, seed, *stages, **more):
        out = tmp_path / folder
        options = {"games": 200, "seed": seed, "stages": stages, "checkpoint_every": 4}
        call_command("train", out=out, stdout=StringIO(), **options | more)
        return Network.load(out / "joker_duel.npz").picks.tobytes()

    first = weights("first", 7, "shared", "joker_duel")
    assert first == weights("again", 7, "shared", "joker_duel")
    assert first == weights("again", 7, "joker_duel")
    assert len({first, weights("again", 8, "joker_duel"), weights("warm", 7, "joker_duel", start=WEIGHTS)}) == 3
    assert (tmp_path / "first" / "checkpoints" / "shared-0000006.npz").exists()


def test_a_stage_goes_on_from_a_checkpoint(tmp_path):
    options = {"games": 300, "stages": ["joker_duel"], "start": WEIGHTS, "out": tmp_path, "stdout": StringIO()}
    whole = scaled("joker_duel", 300).games
    call_command("train", after=whole - 3, checkpoint_every=1, **options)
    assert [path.name for path in (tmp_path / "checkpoints").iterdir()] == [f"joker_duel-{whole:07}.npz"]
    with pytest.raises(CommandError, match="less than each stage's games"):
        call_command("train", after=whole, **options)


def test_a_wider_network_starts_with_the_same_values():
    state, _ = new_match(BASES[0], shuffler(1))
    network, position = Network.load(WEIGHTS / "joker.npz"), [seen(state, legal_moves(state)[0], 0)]
    wider = widened(network, 200, np.random.default_rng(1))
    assert wider.picks.shape[1] == 200
    assert wider.chances(BASES[0], position) == pytest.approx(network.chances(BASES[0], position), abs=1e-5)


def test_waking_puts_idle_units_back_to_work_and_changes_no_value():
    chance, learner = np.random.default_rng(1), Learner(Network.load(WEIGHTS / "joker.npz"))
    learner.network.picks[:, :20] = -9
    hall = Hall([RULE_SETS["joker"]], chance, size=1)
    rows = next(hall.rounds(learner.values)).positions[:, 0]
    before = learner.values(rows, hall.traits.T)
    learner.wake(rows, hall.traits.T, chance)
    assert learner.network.picks[:, :20].min() > -1
    assert learner.values(rows, hall.traits.T) == pytest.approx(before, abs=1e-5)


def test_a_network_is_level_with_itself_on_paired_deals_and_beats_an_untrained_one(tmp_path):
    network = Network.load(path := WEIGHTS / "complex_duel.npz")
    assert contest(replace(RULE_SETS["complex"], players=2), network, network, 40, seed=1).rate == 0.5
    untrained(np.random.default_rng(1)).save(novice := tmp_path / "novice.npz")
    call_command("bench", "networks", "complex_duel", path, novice, "--games=20", stdout=(out := StringIO()))
    assert json.loads(out.getvalue().splitlines()[-1])[f"{novice}_low"] > 0.6


def test_confirming_withdraws_a_wrong_answer_and_keeps_every_key(tmp_path, monkeypatch):
    right, other = [one for one in collection.shipped().values() if one.position.startswith("joker ")][:2]
    wrong = replace(other, answer=other.runner_up, runner_up=other.answer)
    monkeypatch.setattr(mining, "ever_shipped", lambda: {one.key: one for one in (right, wrong)})
    call_command("puzzles", "--confirm", "--game=joker", out=tmp_path / "all", stdout=StringIO())
    kept = [Puzzle.read(row) for row in (tmp_path / "all").read_text().splitlines()]
    assert [(one.key, one.is_withdrawn) for one in kept] == [(right.key, False), (other.key, True)]


def test_training_says_when_it_cannot_write(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(CommandError, match="cannot write to"):
        call_command("train", games=1, out=tmp_path / "file")


def test_a_later_stage_says_when_the_shared_one_is_missing(tmp_path):
    with pytest.raises(CommandError, match="train the shared stage first"):
        call_command("train", stages=["joker"], out=tmp_path)


def test_the_deep_search_sees_a_win_and_agrees_with_the_network_on_average():
    deep = DeepSearch(BASES[0], np.random.default_rng(1), guesses=64, most_choices=3)
    view = seat_view(state_of(BASES[0], "73,S2,S3,S4/16,S2,S3,S4/S1,S2,S3,S4/S1,S2,S3,S4", "2S 4S"), 0)
    winning, backing = deep.chances(view, list(distinct(view, range(2)))).mean(1)
    assert winning == 1 > backing + 0.2
    gaps = []
    for state, _ in list(random_game(BASES[0], 3))[20:300:20]:
        view = seat_view(state, state.turn)
        choices = list(distinct(view, range(len(view.moves))))[:3]
        first = appraise(view, choices, samples=0)
        gaps += list(deep.chances(view, choices).mean(1) - [first[choice] for choice in choices])
    assert np.abs(gaps).mean() < 0.04


def test_mining_writes_puzzles_whose_answer_the_hard_bot_finds_too(tmp_path):
    call_command("puzzles", "--mine=2", "--game=classic_duel", out=tmp_path / "mined", stdout=StringIO())
    puzzles = [Puzzle.read(line) for line in (tmp_path / "mined").read_text().splitlines()]
    assert [write_choice(one.view, one.view.moves[LEVELS["hard"](one.view)]) for one in puzzles] == [
        puzzles[0].answer,
        puzzles[1].answer,
    ]
