"""A review as its pages need it: how far it has got, what it found, and one of its errors to play again."""

from typing import Any

from games import coach_wording, engine, wire
from games.bots import COACH_VERSION
from games.bots.remarks import FAULTS
from games.engine.facts import describe
from games.engine.notation import write_board
from games.models import Match, Review
from games.replaying import moments
from games.selectors.records import seats_of

_SHOWN = ("version", "seat", "grade", "lost", "better")


def state_of(match: Match) -> dict[str, Any]:
    review = Review.objects.filter(match=match).first()
    if review is None:
        return {"status": "unasked"}
    if review.status == Review.Status.PENDING:
        ahead = 0 if review.held_until else Review.objects.pending().filter(asked_at__lt=review.asked_at).count()
        return {"status": review.status, "percent": review.percent, "ahead": ahead}
    if review.status == Review.Status.FAILED:
        return {"status": review.status}
    findings = review.findings
    errors = [{name: error[name] for name in _SHOWN} for error in findings["errors"]]
    best_moves = findings.get("best_moves", [])  # The first method had neither these nor remarks.
    return findings | {
        "status": review.status,
        "errors": errors,
        "best_moves": [{"version": one["version"], "seat": one["seat"]} for one in best_moves],
        "reasons": {one["version"]: _reason(one) for one in [*findings["errors"], *best_moves] if "remark" in one},
        "faults": [one["version"] for one in findings["errors"] if one.get("remark", {}).get("kind") in FAULTS],
        "marbles": _marbles(match, findings),
        "outdated": findings.get("method", 1) < COACH_VERSION,
    }


def accuracies(match: Match) -> list[float | None] | None:
    """By seat, once the match has been reviewed."""
    summary = Review.objects.filter(match=match).values_list("summary", flat=True).first()
    return summary and [seat["accuracy"] for seat in summary]


def _marbles(match: Match, findings: dict[str, Any]) -> dict[int, list[str]]:
    """For each move that the review lists: which marbles it moved, and which the better move would have."""
    listed = [*findings["errors"], *findings.get("best_moves", [])]
    every = list(moments(match.record.facts)) if listed else []
    return {
        one["version"]: [
            coach_wording.marbles_moved(match.rules, every[one["version"] - 2].board, one["seat"], move)
            for move in filter(None, [every[one["version"] - 1].facts[0], one.get("better")])
        ]
        for one in listed
    }


def _reason(decision: dict[str, Any]) -> str:
    remark = decision.get("remark")
    if not remark:
        return ""
    words = coach_wording.beside_an_error if "grade" in decision else coach_wording.sentence
    return words(remark["kind"], remark["facts"])


def exercise(match: Match, version: int) -> dict[str, Any] | None:
    """The table as its player saw it before the error that led to `version`, with a verdict on every move."""
    review = Review.objects.filter(match=match, status=Review.Status.DONE).first()
    errors = review.findings["errors"] if review else []
    error = next((one for one in errors if one["version"] == version), None)
    if error is None:
        return None
    from games.bots.coach import view_before  # It loads NumPy, which most web processes never need.

    view = view_before(match.rules, match.record.facts, version)
    assert view
    verdicts = {
        _choice(match.rules, option["card"], option["kind"], option["board"]): {
            "lost": option["lost"],
            "grade": option["grade"],
            "best": place == 0,
            "played": place == error["played"],
        }
        for place, option in enumerate(error["options"])
    }
    boards = (write_board(engine.board_after(view.board, move)) for move in view.moves)
    table = {"version": version - 1, "revision": 0, "status": "playing", "clock": None, "rematch": []}
    same_player = [one["version"] for one in errors if one["seat"] == error["seat"]]
    return {
        "view": wire.game_fields(view) | table | {"seats": seats_of(match), "practice": True},
        "verdicts": [
            verdicts.get(_choice(match.rules, move.card, move.kind, board))
            for move, board in zip(view.moves, boards, strict=True)
        ],
        "marbles": [
            coach_wording.marbles_moved(match.rules, view.board, error["seat"], describe(view.board, move))
            for move in view.moves
        ],
        "grade": error["grade"],
        "reason": _reason(error),
        "reason_is_fault": error.get("remark", {}).get("kind") in FAULTS,
        "number": same_player.index(version) + 1,
        "total": len(same_player),
        "next": next((later for later in same_player if later > version), None),
    }


def _choice(rules: engine.RuleSet, card: engine.Card, kind: str, board: str) -> tuple[engine.Rank, bool, str]:
    """Moves that spend the same rank to the same effect are one choice."""
    return rules.faces[card], kind == engine.Kind.STRIKE, board
