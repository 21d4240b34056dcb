"""Rule sets and states as plain JSON values, for storing a match in progress. The secret is kept apart."""

from collections.abc import Mapping
from dataclasses import asdict, fields
from functools import lru_cache
from itertools import takewhile
from typing import Any

from games.engine.notation import read_board, write_board
from games.engine.rules import RuleSet
from games.engine.shuffle import Shuffler
from games.engine.state import NOTHING_SHOWN, Deal, State

_ALWAYS_LISTED = frozenset(takewhile(lambda name: name != "players", asdict(RuleSet())))


def dump_rules(rules: RuleSet) -> dict[str, Any]:
    """Readers that were written before a rule existed can still read every match that does without it."""
    values = {field.name: getattr(rules, field.name) for field in fields(rules)} | {"deals": list(rules.deals)}
    return {name: value for name, value in values.items() if name in _ALWAYS_LISTED or value != getattr(RuleSet, name)}


def load_rules(data: Mapping[str, Any]) -> RuleSet:
    """A field that the data lacks takes its default, so a new rule's default must be the old behaviour."""
    return _rules(**{**data, "deals": tuple(data["deals"])})


# Equal rule sets share one value, and so its table of powers.
_rules = lru_cache(maxsize=512)(RuleSet)


def dump_state(state: State) -> dict[str, Any]:
    return {
        "deal": list(state.deal),
        "score": list(state.score),
        "board": write_board(state.board),
        "hands": [" ".join(hand) for hand in state.hands],
        "fire": " ".join(state.fire),
        "turn": state.turn,
        "struck": state.struck,
        "winner": state.winner,
        "lacks": [sorted(faces) for faces in state.lacks],
    }


def load_state(data: Mapping[str, Any], rules: RuleSet, shuffler: Shuffler) -> State:
    return State(
        rules=rules,
        shuffler=shuffler,
        deal=Deal(*data["deal"]),
        score=tuple(data["score"]),
        board=read_board(data["board"]),
        hands=tuple(tuple(hand.split()) for hand in data["hands"]),
        fire=tuple(data["fire"].split()),
        turn=data["turn"],
        struck=data["struck"],
        winner=data["winner"],
        lacks=tuple(map(frozenset, data.get("lacks", NOTHING_SHOWN))),
    )
