"""What the coach's reviews say of a player's recent games, in one kind of game at a time."""

from collections import Counter
from statistics import fmean
from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.utils import timezone

from games.bots.characters import ACCURACIES
from games.coach_wording import THEME_NAMES
from games.engine import CLASSIC, GAMES
from games.models import Result
from games.personas import PERSONAS, Persona
from games.wording import GAME_NAMES
from training.models import Mistake

LOOKED_AT, SHOWN = 120, 30  # Of a player's latest results, and of those in one game.
LATELY = 5  # Games in the running mean.
FEWEST_CHOICES = 5
WIDTH, HEIGHT, FACE = 300, 200, 21  # Of the graph, and of a landmark.


class Dot(NamedTuple):
    x: int
    y: int
    accuracy: int
    won: bool


class Landmark(NamedTuple):
    persona: Persona
    accuracy: int
    x: int
    y: int


def of(user_id: int | None, game: str = "") -> dict[str, Any] | None:
    """For `training/progress.html`. With no `game`, the one last played. None until a game has been reviewed."""
    latest = Result.objects.filter(user=user_id or 0).order_by("-pk")
    games: dict[str, list[dict[str, Any]]] = {}
    for rule_set, seat, outcome, summary in latest.values_list("rule_set", "seat", "outcome", "match__review__summary")[
        :LOOKED_AT
    ]:
        if summary and outcome != Result.Outcome.ABANDONED and summary[seat]["choices"] >= FEWEST_CHOICES:
            games.setdefault(rule_set, []).append(summary[seat] | {"won": outcome == Result.Outcome.WON})
    if not games:
        return None
    game = game if game in games else next(iter(games))
    played = games[game][:SHOWN][::-1]
    accuracies = [one["accuracy"] for one in played]
    means = [fmean(accuracies[max(0, place + 1 - LATELY) : place + 1]) for place in range(len(played))]
    across = [round(WIDTH * (place + 0.5) / len(played)) for place in range(len(played))]
    landmarks = ACCURACIES[GAMES[game].players]
    return {
        "game": game,
        "name": GAME_NAMES[game],
        "games": {key: name for key, name in GAME_NAMES.items() if key in games},
        "is_classic": GAMES[game].name == CLASSIC.name,  # The one rule set in which the landmarks were measured.
        "count": len(played),
        "accuracy": round(means[-1]),
        "like": PERSONAS[min(landmarks, key=lambda key: abs(landmarks[key] - means[-1]))],
        "dots": [
            Dot(x, _down(one["accuracy"]), round(one["accuracy"]), one["won"])
            for x, one in zip(across, played, strict=True)
        ],
        "line": [(x, _down(mean)) for x, mean in zip(across, means, strict=True)],
        "landmarks": _landmarks(landmarks),
        "costs": _costs(played),
        **_luck(played),
    }


def due_mistakes(user_id: int | None) -> QuerySet[Mistake]:
    """The freshest first."""
    waiting = Mistake.objects.filter(result__user=user_id or 0, learnt=False, due_at__lte=timezone.now())
    return waiting.order_by("-due_at", "pk")


def _down(accuracy: float) -> int:
    return round(HEIGHT * (1 - accuracy / 100))


def _landmarks(accuracies: dict[str, int]) -> list[Landmark]:
    """In two columns, since neighbours can be close."""
    return [
        Landmark(PERSONAS[key], accuracy, WIDTH + 6 + FACE * (place % 2), _down(accuracy))
        for place, (key, accuracy) in enumerate(accuracies.items())
    ]


def _luck(played: list[dict[str, Any]]) -> dict[str, Any]:
    cards, skill = (sum(abs(one[part]) for one in played) for part in ("cards", "skill"))
    return {
        "wins": sum(one["won"] for one in played),
        # Had the cards favoured nobody, a game's chance would have been 50 and what the choices added.
        "even_wins": round(sum(min(max(0.5 + one["skill"] / 100, 0), 1) for one in played), 1),
        "cards": round(100 * cards / ((cards + skill) or 1)),
    }


def _costs(played: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """The three kinds of error that cost most, each with its share of all."""
    costs: Counter[str] = Counter()
    for one in played:
        costs.update(one["costs"])
    return [
        {"theme": theme, "name": THEME_NAMES[theme], "share": round(100 * points / costs.total())}
        for theme, points in costs.most_common(3)
    ]
