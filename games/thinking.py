"""What the helper processes think about: a bot's move, an analysis and a review. Only they load NumPy.

Rules travel as their fields, since a rule set carries its tables of powers.
"""

from collections.abc import Callable, Container, Mapping, Sequence
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from games import engine, processes
from games.bots import LEVELS, Bot
from games.bots.characters import CHARACTERS
from games.engine.facts import Fact
from games.engine.snapshot import dump_rules, load_rules

if TYPE_CHECKING:
    from games.bots.coach import Decision, Review

THINKERS = {"hard", *(key for key, character in CHARACTERS.items() if character.thinks)}
FACTS_A_PART = 16  # A picture or an analysis waits for no more of a review than this.
_BOTS: dict[str, Bot] = {**LEVELS, **CHARACTERS}


def choose(level: str, view: engine.SeatView) -> int:
    """The move of a level, or of a character."""
    if len(view.moves) == 1:
        return 0
    if level in THINKERS:
        return processes.prompt.run(_choose, str(level), dump_rules(view.rules), view[1:])
    return _BOTS[level](view)


def _choose(level: str, rules: Mapping[str, Any], seen: tuple[Any, ...]) -> int:
    return _BOTS[level](engine.SeatView(load_rules(rules), *seen))


def analyse(view: engine.SeatView, remarked: Container[int] = ()) -> list[dict[str, Any]]:
    return processes.background.run(_analyse, dump_rules(view.rules), view[1:], remarked)


def _analyse(rules: Mapping[str, Any], seen: tuple[Any, ...], remarked: Container[int]) -> list[dict[str, Any]]:
    from games.bots.coach import judging

    return judging.analyse(engine.SeatView(load_rules(rules), *seen), remarked)


def review(rules: Mapping[str, Any], facts: Sequence[Fact], progress: Callable[[int], object]) -> dict[str, Any]:
    """The findings that are worth keeping. `progress` is told the percentage done, and may raise to stop the work."""
    parts = len(facts) // FACTS_A_PART + 1
    decisions: list[Decision] = []
    for part in range(parts):
        decisions += processes.background.run(_judge, rules, facts, part, parts)
        progress(99 * (part + 1) // parts)
    return processes.background.run(_sum_up, rules, facts, decisions)


def _judge(rules: Mapping[str, Any], facts: Sequence[Fact], part: int, parts: int) -> list["Decision"]:
    from games.bots.coach import judge_match

    return judge_match(load_rules(rules), facts, part, parts)


def _sum_up(rules: Mapping[str, Any], facts: Sequence[Fact], decisions: list["Decision"]) -> dict[str, Any]:
    from games.bots.coach import own_decisions, review_match

    return _worth_keeping(review_match(load_rules(rules), facts, decisions), own_decisions(decisions, facts))


def _worth_keeping(review: "Review", own: Sequence["Decision"]) -> dict[str, Any]:
    """Every option is kept only for a graded move. Each seat's best move is the furthest ahead that has a reason."""
    praised = sorted(
        (one for one in own if one["edge"] and one["remark"] and one["remark"]["theme"]), key=itemgetter("edge")
    )
    best_moves = {one["seat"]: one for one in praised}.values()
    return {
        "method": review["version"],
        "chances": [point["match"] for point in review["graph"]],
        "losses": {one["version"]: one["lost"] for one in own},
        "errors": [one for one in own if one["grade"]],
        "best_moves": [{"version": one["version"], "seat": one["seat"], "remark": one["remark"]} for one in best_moves],
        "players": review["players"],
        "luck": review["luck"],
    }
