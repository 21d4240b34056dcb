import json
from collections import defaultdict
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser
from tqdm import tqdm

from games import verifying
from games.bots import fairplay
from games.bots.fairplay import ENOUGH, Question, Score, Sign
from games.engine import SEATS
from games.management.commands.verify import UNREADABLE, read_record

_QUESTIONS = {
    Sign.SHARING: "Do seats {seat} and {other} know each other's cards?",
    Sign.PEEKING: "Does seat {seat} know the cards of seat {other}?",
    Sign.BOT: "Does seat {seat} copy the hard bot?",
    Sign.HINT: "Does seat {seat} copy `hint`?",
}


class Command(BaseCommand):
    help = "Look for cheating in records, taking each seat as the same person in all. The last line is one JSON object."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("files", nargs="+", metavar="FILE", help="each match's record.json, oldest first")

    def handle(self, *args: Any, files: list[str], **options: Any) -> None:
        records = self._distinct(files)
        games: dict[Question, list[Score]] = defaultdict(list)
        for file, record in tqdm(records.items(), unit="match", leave=False, disable=None):
            for question, score in _examine(file, record).items():
                games[question].append(score)
        totals = defaultdict(Score, {question: sum(scores, Score()) for question, scores in games.items()})
        flagged = set()
        for question in sorted(games, key=lambda one: (list(Sign).index(one.sign), one)):
            odds, total = fairplay.odds(score.gain for score in games[question]), totals[question]
            if odds >= ENOUGH[question.sign]:
                flagged.add(question)
            seen = f"z = {total.z:+.1f} over" if question.other is not None else f"The same move in {total.fitting} of"
            self.stdout.write(
                f"{_QUESTIONS[question.sign].format(**question._asdict())} {seen} {total.choices} choices. "
                + _verdict(odds, question.sign)
            )
        pairs = [Question(Sign.SHARING, team, team + 2) for team in (0, 1)]
        found = {
            "sharing": [round(totals[pair].z, 2) for pair in pairs],
            "assisted": [any(Question(sign, seat) in flagged for sign in (Sign.BOT, Sign.HINT)) for seat in SEATS],
            "flagged": [pair in flagged for pair in pairs],
        }
        self.stdout.write(json.dumps(found))

    def _distinct(self, files: list[str]) -> dict[str, verifying.Record]:
        """All are read before any is examined. A match that counted twice would be false evidence."""
        records: dict[str, verifying.Record] = {}
        seen = set()
        for file, record in [(file, read_record(file, "examine")) for file in files]:
            if (cards := verifying.checksum(record["events"])) in seen:
                self.stderr.write(f"{file} repeats an earlier match, and is left out.")
                continue
            if verifying.verify(record).fault:
                self.stderr.write(f"{file} fails `verify`, so it may have been altered.")
            seen.add(cards)
            records[file] = record
        return records


def _examine(file: str, record: verifying.Record) -> dict[Question, Score]:
    rules = verifying.DEALING_RULES | record["rules"]
    try:
        return fairplay.examine(rules, record["events"], fairplay.questions(SEATS[: rules["players"]]))
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):  # Reading checks only the cards.
        why = "its rules or moves are damaged, or come from a newer release"
        raise CommandError(f"cannot examine {file}: {why}", returncode=UNREADABLE) from None


def _verdict(odds: float, sign: Sign) -> str:
    strength = fairplay.strength(odds, sign)
    if strength == "none":
        return "Nothing unusual."
    ending = "This would open a case." if strength == "strong" else "That is not enough to act on."
    return f"Honest play looks like this at most once in {fairplay.rounded(odds):,}. {ending}"
