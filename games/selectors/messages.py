"""The messages that a table's sockets are sent."""

from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import Any

import msgspec
from django.contrib.staticfiles.storage import staticfiles_storage
from django.utils import timezone

from accounts import nicknames
from accounts.models import User
from accounts.text import in_every_language
from games import commitment, engine, wire
from games.engine.paths import with_paths
from games.engine.turns import opening_board
from games.models import ChatLine, Match, Player
from games.personas import PERSONAS
from games.selectors import tables

LOG_TURNS = 54  # No shuffle lasts longer.
CHAT_LINES = 50


def group_of(match_id: int) -> str:
    return f"table.{match_id}"


def announcement(
    match: Match, events: Sequence[engine.Event] = (), *, only_for: Collection[int | None] | None = None
) -> dict[str, Any]:
    """Every view of a match, or those for some users, ready to send: delivering one costs no query and no encoding."""
    table = _encode(_table_fields(match))[1:]  # Once, and joined to the end of each message.
    players = [player for player in match.humans if player.user_id and (only_for is None or player.user_id in only_for)]
    is_watched = tables.is_open(match) and (only_for is None or len(players) < len(only_for))

    def view(seat: engine.Seat | None) -> str:
        game = wire.game_fields(_seat_view(match, seat, events))
        return f"{_encode({'type': 'view', 'version': match.version, **game})[:-1]},{table}"

    is_on_screen = bool(match.screen_key) and (only_for is None or None in only_for)
    handless = view(None) if is_watched or is_on_screen else None
    return {
        "type": "table.changed",
        "version": match.version,
        "revision": match.revision,
        "players": [
            {
                "user": player.user_id,
                "seat": player.seat,
                "unattended": not (player.socket or match.ended_at),
                "seed_wanted": match.is_starting and not player.seed_settled,
                "view": view(player.seat),
            }
            for player in players
        ],
        "spectator": handless if is_watched else None,
        "screen": {"key": match.screen_key, "view": handless} if is_on_screen else None,
        "table": f'{{"type":"table","version":{match.version},{table}',
    }


def preview(match: Match, seat: engine.Seat) -> dict[str, Any]:
    """The moves that a seat would have, were it its turn. They follow from its own view, so they give nothing away."""
    game: dict[str, Any] = {"moves": [], "dead": {}}
    if match.is_playing:
        game = wire.game_fields(engine.seat_view(match.state._replace(turn=seat, struck=False), seat))
    return {"type": "preview", "version": match.version, "moves": game["moves"], "dead": game["dead"]}


def history(match: Match, seat: engine.Seat | None, *, unheard: Collection[int] = ()) -> dict[str, Any]:
    """What a page that has just connected has missed: the moves since the shuffle, and the latest chat."""
    log: list[dict[str, Any]] = []
    own: list[dict[str, Any]] = []
    for version, facts in reversed(match.turns.order_by("-version").values_list("version", "facts")[:LOG_TURNS]):
        if facts[0]["type"] == "move" and facts[0]["seat"] == seat:
            own.append({"version": version, "by": facts[0].get("by"), "rank": facts[0]["card"][:-1]})
        for fact in facts:
            if fact["type"] in {"move", "fold"}:  # These are face up; a deal is not.
                log.append(with_paths(fact, match.rules.gates))
            elif fact.get("shuffled"):
                log.clear()
    return {
        "type": "history",
        "version": match.version,
        "release": staticfiles_storage.url(""),
        "log": log,
        "own": own,
        "commitment": commitment_fields(match) if match.terms else None,
        "chat": [chat_line(line) for line in reversed(_chat_for(match, seat, unheard))],
    }


def _chat_for(match: Match, seat: engine.Seat | None, unheard: Collection[int]) -> list[ChatLine]:
    """Newest first. A seat taken late, spectators let in later and a result's link open nothing said in private."""
    lines = match.chat.select_related("author").exclude(author__in=unheard).order_by("-pk")
    if seat is None:
        return list(lines.filter(overheard=True)[:CHAT_LINES]) if match.allow_spectators and not match.ended_at else []
    own_id = match.seats[seat].pk
    latest = lines.exclude(seat=None)[:CHAT_LINES]
    return [line for line in latest if line.overheard or line.heard_by is None or own_id in line.heard_by]


def chat_line(line: ChatLine) -> dict[str, Any]:
    return {
        "type": "chat",
        "id": line.pk,
        "seat": line.seat,
        "player": line.author_id,
        "name": (_user_fields(line.author) if line.author else _seat_fields(0))["name"],
        "phrase": line.phrase,
        "text": line.text,
    }


def commitment_fields(match: Match) -> dict[str, str]:
    return {"terms": match.terms, "digest": commitment.digest(bytes(match.secret), match.terms)}


def seat_fields(player: Player) -> dict[str, Any]:
    return {
        "player": player.user_id,
        **(_user_fields(player.user) if player.user else _seat_fields(player.seat, player.is_bot, player.character)),
        "bot": player.is_bot,
        "held": player.held,
        "away": player.gone_at is not None,
        "abandoned": player.abandoned or None,
        "offers_resignation": player.offers_resignation,
        "rating": player.rating,
        "has_walkover": player.has_walkover,
        "took_hint": player.took_hint,
    }


def _seat_view(match: Match, seat: engine.Seat | None, events: Sequence[engine.Event]) -> engine.SeatView:
    if match.snapshot is None:
        return engine.SeatView(match.rules, seat, opening_board(match.rules), (), (0, 0, 0, 0), (), turn=None)
    view = engine.seat_view(match.state, seat, events)
    return view if match.is_playing else view._replace(turn=None, moves=(), winner=match.winner)


def _table_fields(match: Match) -> dict[str, Any]:
    """What everyone may know about the table, as against the game."""
    now = timezone.now()
    left = match.deadline and round(max(0.0, (match.deadline - now).total_seconds()), 2)
    host = match.player_for(match.host_id)
    return {
        "revision": match.revision,
        "status": match.status,
        "seats": [seat_fields(match.seats[seat]) if seat in match.seats else None for seat in engine.SEATS],
        "clock": None if left is None or match.paused_at else {"left": left, "total": match.turn_seconds},
        "kind": match.kind,
        "host": host.seat if host else None,
        "paused": match.paused_at is not None,
        "voice": match.has_voice,
        "guests_may_type": match.guests_may_type,
        "pace": match.pace,
        "tempo": match.tempo,
        "resigned": match.resigned,
        "commitment": commitment_fields(match) if match.is_starting else None,
        "rematch": _ready_for_a_rematch(match) if match.ended_at else [],
        "due_in": match.due_at and round((match.due_at - now).total_seconds()),
    }


def _ready_for_a_rematch(match: Match) -> list[engine.Seat]:
    """By their seats in this match, wherever they sit in the next."""
    there = Player.objects.filter(match__rematch_of=match, match__ended_at=None, held=False).exclude(user=None)
    ready = set(there.values_list("user", flat=True))
    return [player.seat for player in match.humans if player.user_id in ready]


def _user_fields(user: User) -> dict[str, Any]:
    return name_fields(user.nickname, user.chosen_name if user.is_guest else user.username, user.avatar)


@lru_cache(maxsize=4096)
def name_fields(nickname: str, username: str, avatar: str) -> dict[str, Any]:
    """Translating a name and making two addresses, for four seats, would cost each move more than the rules do."""
    user = User(nickname=nickname, username=username, avatar=avatar)
    names = in_every_language(lambda: username or nicknames.spell(nickname))
    return {"name": names, "avatar": user.avatar_url, "profile": user.get_absolute_url() or None}


@lru_cache
def _seat_fields(seat: engine.Seat, is_bot: bool = False, character: str = "") -> dict[str, Any]:
    names = in_every_language(lambda: Player(seat=seat, is_bot=is_bot, character=character).name)
    return {"name": names, "avatar": PERSONAS[character].face if character else None, "profile": None}


def _encode(message: dict[str, Any]) -> str:
    return msgspec.json.encode(message).decode()
