"""One pass of the matchmaker, every two seconds: clear away what has run out, and pair those who remain."""

from collections import defaultdict
from datetime import datetime

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from games.engine import RULE_SETS
from games.models import Sweep
from games.services import outages, presence
from leaderboard import pairing, timing
from leaderboard.models import Contender, Matchmaker, ReadyCheck, Ticket
from leaderboard.selectors.queue import seekers
from leaderboard.services import queueing

# Everybody's taps wait for the lock that a pass holds, and on SQLite so do all moves. The rest go in the next pass.
MOST_TABLES = 100


@transaction.atomic
def run_pass() -> None:
    last = Matchmaker.objects.lock()
    now = timezone.now()
    # In a cluster the passes go on while a process that serves sockets is down, which only the sweep notices.
    if now - last.ran_at > timing.OUTAGE or Sweep.objects.filter(recovered_at__gt=now - timing.OUTAGE).exists():
        _forgive(now)
    for check in ReadyCheck.objects.filter(deadline__lte=now):
        if outages.was_up_at(check.deadline):
            queueing.expire_ready_check(check)
    _clear_away(now)
    tables = pairing.tables_of(_parties(now))
    tables.sort(key=lambda table: -max(party.waited for party in table.parties))
    for table in tables[:MOST_TABLES]:
        queueing.start_ready_check(table)
    if asked := [seeker.id for table in tables[:MOST_TABLES] for seeker in table.seats]:
        transaction.on_commit(lambda: presence.stop_games(asked), robust=True)
    Matchmaker.objects.update(ran_at=timezone.now())


def _forgive(now: datetime) -> None:
    """The site was down. Every check begins again, and every page has time to come back."""
    for check in ReadyCheck.objects.filter(excused=False):
        ReadyCheck.objects.filter(pk=check.pk).update(excused=True, deadline=now + check.length)
    silent = now - timing.SILENCE
    Contender.objects.filter(Q(connected=False) | Q(seen_at__lt=silent), match=None).update(
        connected=True, seen_at=silent
    )


def _clear_away(now: datetime) -> None:
    closed = Q(connected=False, seen_at__lt=now - timing.PAGE_GRACE)
    gone = Contender.objects.filter(closed | Q(seen_at__lt=now - timing.SERVER_GRACE), match=None)
    # An invitation needs no page: on a phone, its sender leaves the browser to tell the friend.
    gone = gone.filter(ticket__ready_check=None, ticket__invited=None).exclude(ticket__call_until__gt=now)
    leavers = dict(gone.values_list("pk", "ticket"))
    for ticket in Ticket.objects.filter(pk__in=leavers.values()):
        queueing.cancel_ticket(ticket, "partner_left", knowing=leavers)
    for ticket in Ticket.objects.filter(invited__isnull=False, since__lt=now - timing.INVITATION_LASTS):
        queueing.cancel_ticket(ticket, "unanswered")


def _parties(now: datetime) -> dict[str, list[pairing.Party]]:
    """By game, the tickets whose holders all have a page open, or have asked to be called."""
    waiting = Contender.objects.filter(ticket__isnull=False, ticket__invited=None, ticket__ready_check=None)
    contenders = list(waiting.select_related("ticket"))
    if len(contenders) < 2:
        return {}
    seeker, holders, parties = seekers(contenders), defaultdict(list), defaultdict(list)
    for contender in contenders:
        holders[contender.ticket].append(contender)
    for ticket, held_by in holders.items():
        assert ticket
        team = tuple(seeker[contender.pk] for contender in held_by)
        is_here = all(contender.is_present for contender in held_by)
        if team[0].id in team[-1].blocked or team[-1].id in team[0].blocked:
            queueing.cancel_ticket(ticket, "partner_left")
        elif is_here or ticket.is_on_call:
            in_a_duel = (team[0]._replace(rating=held_by[0].duel_rating),)
            for game in ticket.games:
                waited = (now - ticket.since).total_seconds()
                side = team if game in RULE_SETS else in_a_duel
                parties[game].append(pairing.Party(ticket.pk, side, waited, ticket.any_rating, not is_here))
    return parties
