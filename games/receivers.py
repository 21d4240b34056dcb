"""What becomes of seats, results and chat when an account is merged, exported or deleted."""

from typing import Any

from django.db.models import F
from django.dispatch import receiver

from accounts import names, signals
from accounts.models import User
from accounts.text import in_every_language
from games import wording
from games.models import ChatLine
from games.personas import PERSONAS
from games.services import barring, owners, pictures, saved_rules
from games.services.results import merge_results


@receiver(signals.guest_merging)
def keep_seats(guest: User, user: User, **kwargs: Any) -> None:
    owners.hand_over(guest, user)
    barring.unseat(user)  # Either of the two may be barred from a club at whose table the other sits.


@receiver(signals.guest_merging)
def keep_saved_rules(guest: User, user: User, **kwargs: Any) -> None:
    saved_rules.hand_over(guest, user)


@receiver(signals.account_deleting)
def give_up_seats(user: User, **kwargs: Any) -> None:
    owners.give_up_seats(user)


@receiver([signals.account_deleting, signals.guest_merging])
def forget_pictures(user: User, **kwargs: Any) -> None:
    """A picture holds names. It is drawn again when it is next asked for."""
    pictures.forget(user.seats.values("match__code"))


@receiver(signals.name_chosen)
def show_name(user: User, **kwargs: Any) -> None:
    owners.show_name(user)


@receiver(signals.name_proposed)
def refuse_bots_names(name: str, **kwargs: Any) -> None:
    """People have the bots' names too. A bot always has its badge, so only "Suhailbot" poses."""
    every = [*wording.BOT_NAMES, *(name for one in PERSONAS.values() for name in (one.name, one.twin))]
    bots = [names.fold(spelled) for bot in every for spelled in in_every_language(bot.__str__).values()]
    if names.fold(name) in {text for bot in bots for word in ("bot", "بوت") for text in (bot + word, word + bot)}:
        raise names.reserved()


@receiver(signals.data_requested)
def matches_and_chat(user: User, **kwargs: Any) -> dict[str, Any]:
    """No cards: a running match's are hidden, and a finished one's are in its record."""
    seats = user.seats.select_related("match").defer("match__snapshot", "match__secret").order_by("match")
    lines = ChatLine.objects.filter(author=user).order_by("said_at")
    return {
        "matches": [
            {
                "table": player.match.get_absolute_url(),
                "kind": player.match.kind,
                "rules": player.match.rule_fields,
                "status": player.match.status,
                "seat": player.seat,
                "winning_team": player.match.winner,
                "started_at": player.match.started_at,
                "ended_at": player.match.ended_at,
            }
            for player in seats
        ],
        "chat": list(lines.values("said_at", "phrase", "text", table=F("match__code"))),
    }


@receiver(signals.data_requested)
def export_saved_rules(user: User, **kwargs: Any) -> dict[str, Any]:
    return {"saved_rules": [{"name": saved.name, "rules": saved.rule_fields} for saved in user.saved_rules.all()]}


@receiver(signals.guest_merging)
def move_results(guest: User, user: User, **kwargs: Any) -> None:
    merge_results(guest, user)


@receiver(signals.data_requested)
def export_statistics(user: User, **kwargs: Any) -> dict[str, Any]:
    tallies = user.tallies.order_by("rule_set").values(
        "rule_set", "wins", "losses", "kills", "deaths", "streak", "best_streak"
    )
    pairings = user.pairings.select_related("other").order_by("pk")
    return {
        "statistics": {tally.pop("rule_set") or "all": tally for tally in map(dict, tallies)},
        "played_with": [
            {"name": row.other.name, "partner": row.together, "duel": row.duel, "wins": row.wins, "losses": row.losses}
            for row in pairings
        ],
    }
