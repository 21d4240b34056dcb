import re
from argparse import ArgumentTypeError
from datetime import timedelta
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser
from django.db import transaction
from django.utils import translation

from accounts.models import Sanction, User
from accounts.refusals import Refusal
from accounts.selectors.sanctions import in_force
from accounts.text import plain
from moderation.management.finding import user_named
from moderation.services import sanctioning

UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days", "w": "weeks"}


def length(text: str) -> timedelta:
    if not (found := re.fullmatch(r"([1-9][0-9]{0,3}) ?([smhdw])", plain(text))):
        raise ArgumentTypeError("write a length such as 30m, 12h, 3d or 2w")
    return timedelta(**{UNITS[found[2]]: int(found[1])})


class Command(BaseCommand):
    help = "Sanction a player, or lift their sanctions. A running site acts on it within seconds."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username")
        parser.add_argument("action", type=plain, choices=[*Sanction.Kind.values, "lift"])
        parser.add_argument("--reason", required=True, help="the player reads it")
        parser.add_argument("--for", dest="lasts", type=length, metavar="LENGTH", help="30m, 12h, 3d…; else no end")
        parser.add_argument("--only", choices=Sanction.Kind.values, help="lift this kind, and leave the rest")

    def handle(self, *args: Any, username: str, action: str, reason: str, **options: Any) -> None:
        lasts, only = options["lasts"], options["only"]
        if only and action != "lift":
            raise CommandError("--only goes with lift")
        if lasts and action in {"lift", *Sanction.DEMANDS}:
            raise CommandError(f"{action} takes no --for")
        user = user_named(username)
        with translation.override("en"):
            try:
                done = _lift(user, reason, only) if action == "lift" else _impose(user, action, reason, lasts)
            except Refusal as refusal:
                raise CommandError(str(refusal.message)) from refusal
            self.stdout.write(f"{user.name}: {done}")


def _impose(user: User, kind: str, reason: str, lasts: timedelta | None) -> str:
    sanction = sanctioning.impose(None, user, kind, reason, lasts=lasts)
    until = f" until {sanction.ends_at:%Y-%m-%d %H:%M} UTC" if sanction.ends_at else ""
    return f"{str(sanction).lower()} in force{until}"


@transaction.atomic
def _lift(user: User, reason: str, only: str | None) -> str:
    found = list(in_force(user.pk, [only] if only else Sanction.Kind.values))
    for sanction in found:
        sanctioning.lift(None, sanction, reason)
    return f"lifted {', '.join(map(str, found)).lower()}" if found else "nothing to lift"
