"""Finding tables, and who may see one."""

from collections.abc import Sequence
from datetime import timedelta

from django.db.models import Exists, OuterRef, Prefetch, QuerySet
from django.utils import timezone

from accounts.models import User
from games import codes, engine, timing
from games.engine.snapshot import dump_rules
from games.models import Match, Player


def find(code: str, *, only: Sequence[str] = ()) -> Match | None:
    """Given `only`, any other field is fetched when it is asked for."""
    return Match.objects.only(*only).filter(code=code).first() if codes.is_code(code) else None


def on_screen(key: str) -> Match | None:
    """The latest of the matches that a big screen has followed."""
    return (
        Match.objects.exclude(screen_key="").filter(screen_key=key).order_by("pk").last()
        if codes.is_code(key)
        else None
    )


def in_progress(user: User) -> QuerySet[Match]:
    return Match.objects.live().filter(players__user=user).order_by("-created_at")


def live_public() -> QuerySet[Match]:
    listed = Match.objects.live().with_policy("listed")
    return listed.filter(status=Match.Status.PLAYING, deserted_at=None, paused_at=None).order_by("-created_at")


def just_begun_with_bots(rules: engine.RuleSet, turn_seconds: float) -> QuerySet[Match]:
    """Oldest first, which is the order in which matches are locked."""
    bots = Player.objects.filter(match=OuterRef("pk"), is_bot=True)
    lately = timezone.now() - timing.BOTS_FILL_AFTER - timing.LATE_JOIN
    public = Match.objects.live().filter(kind=Match.Kind.PUBLIC, created_at__gt=lately, rematch_of=None)
    alike = public.filter(rule_fields=dump_rules(rules), turn_seconds=turn_seconds, deserted_at=None, paused_at=None)
    return alike.filter(Exists(bots)).order_by("pk")


def empty_tables_opened_from(address: str) -> int:
    """Tables with nobody connected. A crowd behind one address sits at its tables; a script does not."""
    lately = timezone.now() - timedelta(hours=1)  # A private game can wait for weeks with nobody at it.
    present = Player.objects.filter(match=OuterRef("pk")).exclude(socket="")
    return Match.objects.live().filter(~Exists(present), opened_from=address, created_at__gt=lately).count()


def with_seats(matches: QuerySet[Match]) -> list[Match]:
    """The matches with their players, in two queries however many there are."""
    players = Player.objects.select_related("user").order_by("seat")
    found = list(matches.prefetch_related(Prefetch("players", players)))
    for match in found:
        match.seats = {player.seat: player for player in match.players.all()}
    return found


def is_open(match: Match) -> bool:
    """Whether anyone who has the link may look on. They need to see a waiting room, to choose a seat in it."""
    return match.allow_spectators or match.is_waiting or match.ended_at is not None


def is_listed_for(match: Match, user_id: int | None) -> bool:
    """Whether a profile or a list of friends may give this viewer the table's link."""
    return (match.allow_spectators and not match.policy.unlisted) or match.player_for(user_id) is not None
