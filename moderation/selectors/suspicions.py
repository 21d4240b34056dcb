"""What the fair-play checks hold against a player, as a case shows it. It is for staff alone."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import Any

from django.db.models import QuerySet

from accounts.models import User
from games.bots import fairplay
from games.bots.fairplay import ENOUGH, Sign, Telling
from games.engine import Board, Card, Kind, RuleSet, board_after, card_moves
from games.engine.notation import read_board
from games.learning import diagrams
from games.models import Match
from games.replaying import Moment, moments
from moderation.models import Examination, Finding, Reason

REASONS = {
    Sign.SHARING: Reason.SHARING,
    Sign.PEEKING: Reason.PEEKING,
    Sign.BOT: Reason.ASSISTED,
    Sign.HINT: Reason.ASSISTED,
}
MOMENTS_SHOWN = 3


def unfiled(user: User) -> QuerySet[Finding]:
    return user.findings.filter(is_filed=False).order_by("match__ended_at", "pk")


def so_far(user: User) -> dict[str, Any]:
    """For each kind of cheating, the strongest evidence that has not yet been made a flag."""
    gains = defaultdict(list)
    for sign, other, gain in unfiled(user).values_list("sign", "other", "gain"):
        gains[Sign(sign), other].append(gain)
    ranked = sorted(gains, key=lambda key: fairplay.odds(gains[key]) / ENOUGH[key[0]])
    strongest = {REASONS[sign]: unfiled(user).filter(sign=sign, other=other) for sign, other in ranked}
    theirs = Examination.objects.filter(match__players__user=user)
    return {
        "found": [summed_up(strongest[reason]) for reason in Reason if reason in strongest],
        "done": theirs.filter(status=Examination.Status.DONE).count(),
        "waiting": theirs.pending().count(),
    }


def summed_up(series: QuerySet[Finding]) -> dict[str, Any]:
    """One player's findings of one sign and one other player, as plain values that a flag can keep."""
    findings = list(series.select_related("match", "other"))
    sign, other = Sign(findings[0].sign), findings[0].other
    odds = fairplay.odds(finding.gain for finding in findings)
    telling = [(Telling(*moment), finding.match.code) for finding in findings for moment in finding.moments]
    return {
        "reason": REASONS[sign],
        "other": other and other.name,
        "strength": fairplay.strength(odds, sign),
        "odds": fairplay.rounded(odds),
        "choices": sum(finding.choices for finding in findings),
        "fitting": sum(finding.fitting for finding in findings),
        "games": [{"code": finding.match.code, "against": finding.gain > 0} for finding in findings],
        "moments": [[code, *moment] for moment, code in sorted(telling, reverse=True)[:MOMENTS_SHOWN]],
    }


def scenes(found: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Each telling moment: the hands, the move that was played, and the one that it was preferred to."""
    for code, *fields in found["moments"]:
        telling, match = Telling(*fields), Match.objects.filter(code=code).select_related("record").first()
        if match is None:
            continue
        before, after = islice(moments(match.record.facts), telling.version - 2, telling.version)
        move = after.facts[0]
        yield {
            "code": code,
            "game": [game["code"] for game in found["games"]].index(code) + 1,
            "weight": telling.weight,
            "version": before.version,
            "mover": match.seats[move["seat"]],
            "hands": [(player, before.hands[player.seat]) for player in match.seats.values()],
            "moves": [
                _drawn(match.rules, before, move["card"], after.board, move["kind"] == Kind.STRIKE),
                _drawn(match.rules, before, telling.card, read_board(telling.board), telling.strike),
            ],
        }


def _drawn(rules: RuleSet, before: Moment, card: Card, after: Board, strike: bool) -> dict[str, Any]:
    assert before.turn is not None
    moves = card_moves(rules, before.board, before.turn, [card])
    move = next((move for move in moves if board_after(before.board, move) == after), None)
    picture = diagrams.drawn(rules, before.board, move)
    return {"card": card, "diagram": picture, "is_strike": strike, "is_burn": after == before.board and not strike}
