"""Why one move is better than another, as a fact that a player can check on the board.

The search says which move is better, and not why. So every fact that tells the two apart is found, each is weighed in
steps as `worth` counts them, and the weightiest is given. `games.coach_wording` puts it into words.
"""

from functools import lru_cache
from typing import Any, NamedTuple

from games.bots.remarks.finders import FAULTS, SLIGHT, THEME_OF, THEMES, WEIGHTY, Found
from games.bots.remarks.outcome import Outcome, name_of
from games.engine import Kind, Marble, Move, SeatView

__all__ = ["FAULTS", "THEMES", "THEME_OF", "Remark", "explain", "name_of"]

UNEXPLAINED = "judgement"
_outcome = lru_cache(maxsize=4)(Outcome)  # An analysis compares the best move with each of the others.


class Remark(NamedTuple):
    kind: str
    theme: str | None
    # Always the `seat`, the better move's `card`, and of the one move that is spoken of, its `move`. A `marble` or a
    # `rival` is as `name_of` gives it, on the board before the move.
    facts: dict[str, Any]


def explain(view: SeatView, better: Move, worse: Move, *, in_praise: bool = False) -> Remark:
    """`in_praise` is for where only the better move is drawn. Nothing is then said of the other."""
    good, bad = _outcome(view, better), _outcome(view, worse)

    def weight(one: Found) -> float:
        """In praise, what a move does is plainer to see than what it avoids, and a kill is plainest."""
        plainness = 3 if one.kind == "kill" else 1 / 3 if one.kind in FAULTS else 1
        return one.weight * (plainness if in_praise else 1)

    kind, facts = UNEXPLAINED, dict[str, Any]()
    for finders in (WEIGHTY, SLIGHT):
        found = (one for finder in finders for one in finder(good, bad))
        if sayable := [one for one in found if not in_praise or one.facts.get("clean", one.kind not in FAULTS)]:
            _, kind, facts = max(sayable, key=weight)
            break
    spoken = worse if kind in FAULTS and not in_praise else better
    movers = [good.name(Marble(route.colour, route.start)) for route in spoken.routes]
    facts = {name: good.name(fact) if isinstance(fact, Marble) else fact for name, fact in facts.items()}
    facts |= {"seat": view.seat, "card": better.card, "praise": in_praise}
    facts["move"] = {"card": spoken.card, "kind": spoken.kind.value, "marbles": movers}
    theme = THEME_OF.get(kind)
    if theme and better.kind is Kind.SPLIT:
        theme = "split"
    elif theme and good.colour != view.seat:
        theme = "partner"
    return Remark(kind, theme, facts)
