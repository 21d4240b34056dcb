import random
from dataclasses import replace

import pytest

from games import engine
from games.engine.facts import facts_of
from games.engine.notation import write_board
from games.house_rules import HOUSE_RULES
from games.replaying import casualties, moments
from tests.support.records import ENDS, SAMPLES, sample


def house_rules(seed):
    chance = random.Random(seed)
    switches = {field: chance.random() < 0.5 for field in HOUSE_RULES}
    return replace(chance.choice(list(engine.RULE_SETS.values())), quick_start=seed % 2 == 0, **switches)


def play_at_random(rules):
    chance, states, facts = random.Random(7), [], []
    state, events = engine.new_match(rules, engine.Shuffler(chance.randbytes(32)))
    while True:
        first, *rest = facts_of(events)
        facts += [first | {"at": 0}, *rest]
        states.append(state)
        if state.winner is not None:
            return states, facts
        state, events = engine.apply_move(state, chance.choice(engine.legal_moves(state)))


@pytest.mark.parametrize(
    "rules", [*engine.RULE_SETS.values(), replace(engine.COMPLEX, rounds_to_win=3), *map(house_rules, range(12))]
)
def test_every_moment_of_a_replay_is_the_state_that_was_played(rules):
    states, facts = play_at_random(rules)
    for version, (moment, state) in enumerate(zip(moments(facts), states, strict=True), 1):
        turn = state.turn if state.winner is None else None
        played = (version, state.board, state.hands, state.fire, state.score, state.deal.dealer, turn)
        assert (moment.version, *moment[2:]) == played


@pytest.mark.parametrize("name", SAMPLES)
def test_a_sample_replays_to_the_end_that_was_stored(name):
    *_, last = moments(sample(name)["events"])
    stored = ENDS[name]["snapshot"]
    assert write_board(last.board) == stored["board"]
    assert [" ".join(hand) for hand in last.hands] == stored["hands"]
    assert " ".join(last.fire) == stored["fire"]
    assert list(last.score) == stored["score"]


def test_the_samples_hold_every_kind_of_fact_and_move():
    facts = [fact for name in SAMPLES for fact in sample(name)["events"]]
    assert {fact["type"] for fact in facts} == {"deal", "move", "fold", "round"}
    assert {fact["kind"] for fact in facts if "kind" in fact} == set(engine.Kind)
    assert any(len(fact.get("legs", ())) > 2 for fact in facts)


def move(seat, card, start, end, *victims):
    kills = [{"colour": colour, "cell": cell} for colour, cell in victims]
    leg = {"colour": seat, "from": start, "to": end, "kills": kills}
    return {"type": "move", "seat": seat, "card": card, "kind": "forward", "legs": [leg], "at": 1}


def test_a_move_that_no_rule_set_allows_is_replayed_as_recorded():
    deal = {"type": "deal", "dealer": 3, "shuffled": True, "hands": [["2S"], [], [], []], "board": "5/19/-/-", "at": 0}
    *_, last = moments([deal, move(0, "2S", "5", "19", (1, "19"))])
    assert write_board(last.board) == "19/-/-/-"


def test_an_unknown_fact_stops_the_replay():
    with pytest.raises(ValueError, match="unknown fact 'wager'"):
        list(moments([{"type": "wager", "at": 0}]))


def test_only_an_opponent_counts_as_a_kill_but_every_victim_is_a_marble_lost():
    sweep = move(0, "KS", "1", "14", (0, "3"), (1, "5"), (2, "7"), (3, "9"), (1, "14"))
    assert casualties([sweep]) == ([3, 0, 0, 0], [1, 2, 1, 1])
