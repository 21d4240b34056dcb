import sys
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from accounts.text import plain
from games import verifying
from games.verifying import Report, Unreadable

FAILED, UNREADABLE = 1, 2  # Exit statuses.

_UNREADABLE = {
    "too_large": f"it is over {verifying.LARGEST // 10**6} MB, which no record is",
    "not_json": "it is not JSON, or has been cut short",
    "not_a_record": "it is JSON, but not the record of a match",
    "newer": "it was made by a newer release than this one",
    "damaged": "{field} is missing or malformed",
}
_FAULTS = {
    "commitment": "the secret and the terms do not give the record's commitment",
    "terms": "the record's code or rules are not those that were committed to",
    "seed": "seat {seat} was a bot's, but has a seed",
    "order": "{where} is out of order: something before it was added, removed or moved",
    "dealer": "at {where}, the dealer should be seat {seat}",
    "hand": "at {where}, the shuffle gives seat {seat} {expected}, but the record has {found}",
    "card": "at {where}, seat {seat} gives up {found}, which does not fit the hand that it was dealt",
    "strike": "at {where}, the random strike takes {expected} from seat {seat}, but the record has {found}",
    "ending": "the events do not end with the record's result",
    "checksum": "a card that was played has been exchanged for another of the same hand",
}


class Command(BaseCommand):
    help = "Deal a recorded match again from its secret. Exits with 1 if anything differs, or 2 if it cannot be read."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", help="a match's record.json, or - for standard input")
        parser.add_argument("--commitment", type=plain, help="the commitment that you saw before the deal")
        parser.add_argument("--seed", type=plain, help="the seed that you sent")

    def handle(self, *args: Any, file: str, commitment: str | None, seed: str | None, **options: Any) -> None:
        record = read_record(file, "verify")
        report, shuffle = verifying.verify(record), record["shuffle"]
        if report.fault:
            self._fail(_fault_words(report))
        if commitment is not None and commitment != shuffle["commitment"]:
            self._fail(f"the record's commitment is {shuffle['commitment']}, not the one given")
        if seed is not None and not (seed and seed in shuffle["seeds"]):
            self._fail("the seed given is not among those that the cards were shuffled with")
        lines = [
            f"Verified: every card of match {record['code']} follows from its secret and seeds.",
            f"Deals: {report.deals}. Cards played: {report.cards}. Random strikes: {report.strikes}.",
            f"Players' seeds: {sum(map(bool, shuffle['seeds']))}. Commitment: {shuffle['commitment']}",
        ]
        if commitment is None:
            lines.append("To show that the secret was fixed before the deal, give --commitment and --seed.")
        self.stdout.write("\n  ".join(lines))

    def _fail(self, why: str) -> None:
        self.stdout.write(f"FAILED: {why}.")
        sys.exit(FAILED)


def read_record(file: str, verb: str) -> verifying.Record:
    try:
        with sys.stdin.buffer if file == "-" else Path(file).open("rb") as source:
            return verifying.read(source.read(verifying.LARGEST + 1))
    except OSError as error:
        raise CommandError(f"cannot read {file}: {error.strerror}", returncode=UNREADABLE) from None
    except Unreadable as error:
        why = _UNREADABLE[error.code].format(field=error.field)
        raise CommandError(f"cannot {verb} {file}: {why}", returncode=UNREADABLE) from None


def _fault_words(report: Report) -> str:
    assert report.fault
    code, seat, expected, found = report.fault
    where = f"events[{report.events}]"
    return _FAULTS[code].format(where=where, seat=seat, expected=expected or "no card", found=found or "no card")
