"""A whole match reviewed, as plain JSON values. Chances are in points, from 0 to 100."""

from collections.abc import Iterable, Sequence
from typing import TypedDict

from games.bots import COACH_VERSION
from games.bots.coach.chances import match_chance, round_chances
from games.bots.coach.judging import GRADES, Decision, judge
from games.bots.coach.turns import Turn, turns_of
from games.engine import RuleSet, team_of
from games.engine.facts import Fact

VERSION = COACH_VERSION
BY_THE_PLAYER = "player"
# A game can be thrown away in small change. Below this accuracy, the worst of that is shown too, to make up three.
POOR_ACCURACY, FEWEST_LESSONS, SMALLEST_LESSON = 60, 3, 1.0


class Point(TypedDict):
    """Team 0's chances at one version of the match. Team 1 has the rest."""

    version: int
    match: float
    round: float


class Player(TypedDict):
    choices: int
    accuracy: float | None  # None for a seat that never had a choice.
    lost: float
    grades: dict[str, int]


class Luck(TypedDict):
    """How team 0's chance of the match got from 50 to where it ended: `cards + choices` is the whole way."""

    cards: float
    choices: float
    share: float  # The percentage of the two, whichever way each pulled, that is the cards'.


class Review(TypedDict):
    version: int
    graph: list[Point]
    decisions: list[Decision]
    players: list[Player]
    luck: Luck


def judge_match(rules: RuleSet, facts: Iterable[Fact], part: int = 0, parts: int = 1) -> list[Decision]:
    """Nearly all of a review's work, which can be done in parts."""
    turns = list(turns_of(facts))
    share = turns[len(turns) * part // parts : len(turns) * (part + 1) // parts]
    return [decision for turn in share if (decision := judge(rules, turn))]


def review_match(rules: RuleSet, facts: Sequence[Fact], judged: list[Decision] | None = None) -> Review:
    turns, decisions = list(turns_of(facts)), judge_match(rules, facts) if judged is None else judged
    by_version = {turn.after.version: turn for turn in turns}
    skill = 0.0
    for decision in decisions:
        turn = by_version[decision["version"]]
        stake = match_chance(rules, turn.before.score, 1) - match_chance(rules, turn.before.score, 0)
        skill += stake * decision["lost"] * (1 if team_of(turn.seat) else -1)
    graph, own = _graph(rules, turns), own_decisions(decisions, (turn.move for turn in turns))
    for seat in rules.seats:
        for decision in _further_lessons([one for one in own if one["seat"] == seat]):
            turn = by_version[decision["version"]]
            decision.update(judge(rules, turn, least=decision["weighed"] - 0.01) or decision)  # It is rounded.
    luck = graph[-1]["match"] - graph[0]["match"] - skill
    share = 100 * abs(luck) / (abs(luck) + abs(skill)) if skill else 100
    return Review(
        version=VERSION,
        graph=graph,
        decisions=decisions,
        players=[_player([one for one in own if one["seat"] == seat]) for seat in rules.seats],
        luck=Luck(cards=round(luck, 1), choices=round(skill, 1), share=round(share, 1)),
    )


def own_decisions(decisions: Iterable[Decision], facts: Iterable[Fact]) -> list[Decision]:
    """What a bot played for a person is left out, even if that was every move."""
    people = {fact["seat"] for fact in facts if fact.get("by") in {BY_THE_PLAYER, "clock", "stand_in"}}
    return [one for one in decisions if one["by"] == BY_THE_PLAYER or one["seat"] not in people]


def _further_lessons(own: list[Decision]) -> list[Decision]:
    if (_player(own)["accuracy"] or 0) >= POOR_ACCURACY:
        return []
    worst = sorted(own, key=lambda one: -one["weighed"])[:FEWEST_LESSONS]
    return [one for one in worst if not one["grade"] and one["weighed"] >= SMALLEST_LESSON]


def _graph(rules: RuleSet, turns: list[Turn]) -> list[Point]:
    return [Point(version=1, match=50.0, round=50.0)] + [
        Point(
            version=turn.after.version,
            match=round(100 * match_chance(rules, turn.before.score, chance), 1),
            round=round(100 * chance, 1),
        )
        for turn, chance in zip(turns, round_chances(rules, turns), strict=True)
    ]


def _player(own: list[Decision]) -> Player:
    """Accuracy is the share of all that was at stake which the player kept. Choosing at random keeps none."""
    lost, at_stake = sum(one["weighed"] for one in own), sum(one["stake"] for one in own)
    return Player(
        choices=len(own),
        accuracy=round(100 * max(0, 1 - lost / (at_stake or 1)), 1) if own else None,
        lost=round(sum(one["lost"] for one in own), 1),
        grades={grade: sum(one["grade"] == grade for one in own) for grade in GRADES},
    )
