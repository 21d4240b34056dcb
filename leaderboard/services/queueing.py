"""A place in the ranked queue: joining alone or with a friend, keeping it, leaving, and the ready check.

Every change is made under the matchmaker's lock, except `keep_place` and `depart`, which touch one row.
"""

from collections.abc import Collection, Iterable
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts.models import User
from accounts.rate_limits import Quota
from accounts.refusals import Refusal, TooFast
from accounts.selectors.friends import are_friends, takes_invitations
from accounts.selectors.sanctions import lockout
from accounts.services.notifications import notify, withdraw
from accounts.sockets.publishing import publish_on_commit
from games.engine import DUELS, RuleSet
from games.models import Match
from games.services import presence
from leaderboard import notices, pairing, timing
from leaderboard.models import Conduct, Contender, Matchmaker, ReadyCheck, Ticket
from leaderboard.selectors import admission
from leaderboard.selectors.careers import own_ratings
from leaderboard.selectors.queue import contender_of, group_of, search_counts_from, seekers, state
from leaderboard.services import conduct, stakes
from leaderboard.signals import match_made

NOTICE_LASTS = timedelta(minutes=10)
JOINS = Quota("ranked-joins", 30, timedelta(minutes=5))
INVITATIONS_TO_ONE = Quota("ranked-invitations", 12, timedelta(hours=1))


class InvitationGone(Refusal):
    code, status = "invitation_gone", 410
    message = gettext_lazy("That invitation is no longer open.")


@transaction.atomic
def join(user: User, rule_set: str, *, address: str = "", players: Collection[int] = (4,)) -> Ticket:
    """A second tap or tab keeps the place that the first took. Any other search of theirs gives way."""
    Matchmaker.objects.lock()
    held = _make_way(user)
    ticket = Ticket(rule_set=rule_set, for_four=4 in players, for_duel=2 in players)
    if held and held.games == ticket.games and not held.invited_id:
        return held
    _spend(user)
    _give_up(held, user)
    ticket.since = min(search_counts_from(user.pk, game) for game in ticket.games)
    ticket.save()
    return _enter(user, ticket, address)


@transaction.atomic
def take_up(user: User, rules: RuleSet, *, address: str = "") -> None:
    """Search for a game that the lobby showed, whatever the ratings of those who wait for it."""
    Matchmaker.objects.lock()
    ticket = _make_way(user)
    if not (ticket and rules.game in ticket.games and not ticket.invited_id):
        ticket = join(user, rules.name, address=address, players=[rules.players])
    Ticket.objects.filter(pk=ticket.pk).update(any_rating=True)


@transaction.atomic
def call_me(user: User, *, wanted: bool) -> None:
    """Let the search go on with no page open, or stop that."""
    Matchmaker.objects.lock()
    until = timezone.now() + timing.CALL_LASTS if wanted else None
    if not Ticket.objects.filter(contenders__user=user, invited=None).update(call_until=until):
        raise Refusal(_("Your search has ended. Start another."))


@transaction.atomic
def invite(user: User, friend: User, rule_set: str, *, address: str = "") -> Ticket:
    """Two who invite each other are one pair, in the game of whoever was first."""
    Matchmaker.objects.lock()
    held = _make_way(user)
    theirs = Ticket.objects.filter(contenders__user=friend).first()
    if theirs and theirs.invited_id == user.pk:
        return _join_inviter(user, theirs.pk, address)
    if held and held.rule_set == rule_set and (held == theirs or held.invited_id == friend.pk):
        return held
    if not are_friends(user.pk, friend.pk):
        raise Refusal(_("You can queue as a pair only with a friend."))
    if lockout(friend.pk) or not takes_invitations(friend, is_friend=True):
        raise Refusal(_("That player is not taking invitations."))
    _spend(user)
    if not INVITATIONS_TO_ONE.spend(user.pk, friend.pk):
        raise TooFast(_("You have invited this friend many times. Let them invite you."))
    _give_up(held, user)
    ticket = _enter(user, Ticket.objects.create(rule_set=rule_set, invited=friend), address)
    send_invitation(ticket, user, friend)
    return ticket


def accept_invitation(user: User, ticket_id: int, *, address: str = "") -> Ticket:
    """If the friend is refused, whoever invited them is told, and waits no longer."""
    try:
        return _join_inviter(user, ticket_id, address)
    except Refusal:
        decline_invitation(user, ticket_id)
        raise


@transaction.atomic
def _join_inviter(user: User, ticket_id: int, address: str) -> Ticket:
    Matchmaker.objects.lock()
    held = _make_way(user)
    if held and held.pk == ticket_id:
        return held
    ticket = Ticket.objects.filter(pk=ticket_id, invited=user).first()
    if ticket is None or not are_friends(user.pk, (inviter := ticket.contenders.get()).pk):
        raise InvitationGone
    _give_up(held, user)
    since = max(search_counts_from(pk, ticket.rule_set) for pk in (user.pk, inviter.pk))
    ticket.invited, ticket.since = None, min(since, timezone.now() - ticket.kept)
    ticket.save()
    ticket.contenders.filter(connected=False).update(seen_at=timezone.now())  # Their time to come back starts now.
    withdraw(notices.INVITED, str(ticket.pk))
    announce([inviter.pk])
    return _enter(user, ticket, address)


@transaction.atomic
def decline_invitation(user: User, ticket_id: int) -> None:
    Matchmaker.objects.lock()
    if ticket := Ticket.objects.filter(pk=ticket_id, invited=user).first():
        cancel_ticket(ticket, "declined")


@transaction.atomic
def leave(user_id: int) -> None:
    """The player's own choice. Once they have been asked whether they are ready, it is dodging."""
    Matchmaker.objects.lock()
    contender = contender_of(user_id)
    if contender and contender.ticket:
        if contender.asked and _may_be_marked(contender.ticket, contender.ticket.ready_check):
            conduct.mark(contender.user, Conduct.Offence.DODGED)
        cancel_ticket(contender.ticket, "partner_left", knowing=[user_id])


@transaction.atomic
def drop(user: User) -> None:
    """Take a player out of the queue, a ready check and any invitation, with no mark. Strangers keep their place."""
    Matchmaker.objects.lock()
    contender = contender_of(user.pk)
    _give_up(contender.ticket if contender else None, user)
    decline_invitations([user.pk])


def make_way_for(match: Match) -> None:
    """It is about to be dealt. Nobody searches from a rated game, or is called away from a game with people."""
    searching = Contender.objects.filter(user__in=[player.user_id for player in match.humans], match=None)
    for contender in searching.select_related("user", "ticket"):
        if match.rated or (contender.ticket and contender.ticket.is_on_call):
            drop(contender.user)
    if match.rated:
        presence.put_aside([player.user_id for player in match.humans if player.user_id])


def _may_be_marked(ticket: Ticket | None, check: ReadyCheck | None) -> bool:
    """Never one who asked to be called, nor those who are kept waiting for them."""
    return bool(ticket and check and not (check.is_call or ticket.is_on_call))


def _make_way(user: User) -> Ticket | None:
    """Refuse whoever cannot start a search, and give the ticket that they already hold."""
    admission.check(user)
    contender = contender_of(user.pk)
    in_play = user.seats.filter(match__rated=True, match__ended_at=None, abandoned="").exclude(
        match__status=Match.Status.WAITING
    )
    if (contender and contender.match_id) or in_play.exists():
        raise Refusal(_("Your ranked match is still being played. You can queue again when it ends."))
    if contender and contender.ticket and contender.ticket.ready_check_id:
        raise Refusal(_("A match has been found for you. Answer that first."))
    return contender.ticket if contender else None


def _spend(user: User) -> None:
    if not JOINS.spend(user.pk):
        raise TooFast


def _give_up(ticket: Ticket | None, user: User) -> None:
    if ticket:
        cancel_ticket(ticket, "partner_left", knowing=[user.pk])


def _enter(user: User, ticket: Ticket, address: str) -> Ticket:
    of_four, of_duels = own_ratings(user, [ticket.rule_set, DUELS[ticket.rule_set].game]).values()
    Contender.objects.create(
        user=user, ticket=ticket, rating=of_four.value, duel_rating=of_duels.value, address=address
    )
    announce([user.pk])
    return ticket


def announce(user_ids: Iterable[int]) -> None:
    """Only a nudge: each socket reads its player's state afresh, as it also does at every heartbeat."""
    for user_id in user_ids:
        publish_on_commit(group_of(user_id), {"type": "queue.changed"})


def cancel_ticket(ticket: Ticket, why: str = "", *, knowing: Collection[int] = ()) -> None:
    """Remove a ticket, and tell its holders `why` (a key of `wording.DROPS`), but for those `knowing` already."""
    if ticket.ready_check_id:
        call_off(ticket.ready_check_id)
    holders = list(ticket.contenders.select_related("user"))
    if ticket.invited_id:
        withdraw(notices.INVITED, str(ticket.pk))
    ticket.delete()
    for holder in holders:
        if why and holder.pk not in knowing:
            notify(holder.user, notices.DROPPED, lasts=NOTICE_LASTS, why=why)
    announce(holder.pk for holder in holders)


def send_invitation(ticket: Ticket, inviter: User, friend: User) -> None:
    lasts = timing.INVITATION_LASTS
    notify(friend, notices.INVITED, sender=inviter, subject=str(ticket.pk), lasts=lasts, rule_set=ticket.rule_set)


def invite_again(ticket: Ticket, *, ready: User, missing: User) -> None:
    """Set a pair's place aside until the one who missed a ready check says that they are back."""
    now = timezone.now()
    ticket.contenders.filter(user=missing).delete()
    Ticket.objects.filter(pk=ticket.pk).update(invited=missing, kept=now - ticket.since, since=now)
    send_invitation(ticket, ready, missing)
    announce([ready.pk, missing.pk])


def decline_invitations(user_ids: Collection[int]) -> None:
    """These players cannot come, so nobody should wait for them."""
    for ticket in Ticket.objects.filter(invited__in=user_ids):
        cancel_ticket(ticket, "declined")


def call_off(check_id: int) -> None:
    """Its tickets search again, with the wait that they had."""
    contenders = Contender.objects.filter(ticket__ready_check=check_id)
    announce(user_ids := list(contenders.values_list("pk", flat=True)))
    transaction.on_commit(lambda: presence.resume_games(user_ids), robust=True)
    contenders.update(seat=None, asked=False, accepted=False)
    _close(check_id)


def _close(check_id: int) -> None:
    if ReadyCheck.objects.filter(pk=check_id, is_call=True).exists():
        withdraw(notices.CALLED, str(check_id))
    ReadyCheck.objects.filter(pk=check_id).delete()


def keep_place(user_id: int) -> dict[str, Any]:
    """Vouch for the player, and give what their page should show."""
    contender = contender_of(user_id)
    if contender and contender.ticket:
        asked = contender.ticket.ready_check_id is not None
        Contender.objects.filter(pk=user_id).update(connected=True, seen_at=timezone.now(), asked=asked)
    return state(contender)


def depart(user_id: int) -> None:
    """A page has closed. If the player has another, its next heartbeat puts this right."""
    Contender.objects.filter(pk=user_id, match=None).update(connected=False, seen_at=timezone.now())


def start_ready_check(table: pairing.Table) -> None:
    away = [seeker.id for party in table.parties if party.is_away for seeker in party.seekers]
    check = ReadyCheck(players=len(table.seats), is_call=bool(away))
    check.deadline = timezone.now() + check.length
    check.save()
    for user in User.objects.filter(pk__in=away) if away else ():
        notify(user, notices.CALLED, subject=str(check.pk), lasts=check.length)
    Ticket.objects.filter(pk__in=[party.id for party in table.parties]).update(ready_check=check)
    for seat, seeker in enumerate(table.seats):
        Contender.objects.filter(pk=seeker.id).update(seat=seat, asked=False, accepted=False)
    announce(seeker.id for seeker in table.seats)


@transaction.atomic
def accept_ready_check(user_id: int, check_id: int) -> None:
    """An answer counts until the check has been closed. One to a check that is over changes nothing."""
    Matchmaker.objects.lock()
    if not Contender.objects.filter(pk=user_id, ticket__ready_check=check_id).update(accepted=True, asked=True):
        return
    # A call is long, and one who has accepted and put the phone away would not come to the table. They are asked again.
    gone = Q(connected=False) | Q(seen_at__lt=timezone.now() - timing.SILENCE)
    called = Contender.objects.filter(ticket__ready_check=check_id, ticket__ready_check__is_call=True)
    called.filter(gone).exclude(pk=user_id).update(accepted=False)
    contenders = _contenders(check_id)
    if not all(contender.accepted for contender in contenders):
        announce(contender.pk for contender in contenders)
    elif len(contenders) == ReadyCheck.objects.get(pk=check_id).players and _are_still_willing(contenders):
        _start(contenders)
        _close(check_id)
    else:
        call_off(check_id)


def expire_ready_check(check: ReadyCheck) -> None:
    """Missing it earns a mark only if the question was sent, and the site could still hear somebody at that table."""
    contenders = _contenders(check.pk)
    call_off(check.pk)
    if check.excused or not (check.is_call or any(contender.is_present for contender in contenders)):
        return
    late = [contender for contender in contenders if not contender.accepted]
    marked = [contender for contender in late if contender.asked and _may_be_marked(contender.ticket, check)]
    for contender in marked:
        conduct.mark(contender.user, Conduct.Offence.DODGED)
    for ticket in Ticket.objects.filter(pk__in={contender.ticket_id for contender in late}):
        ready = [contender.user for contender in contenders if contender.ticket_id == ticket.pk and contender.accepted]
        missing = next(contender.user for contender in late if contender.ticket_id == ticket.pk)
        if not ready:
            cancel_ticket(ticket, "unready", knowing=[contender.pk for contender in marked])
        elif admission.is_admitted(missing):
            invite_again(ticket, ready=ready[0], missing=missing)
        else:
            cancel_ticket(ticket, "partner_unready", knowing=[missing.pk])


def _contenders(check_id: int) -> list[Contender]:
    return list(
        Contender.objects.filter(ticket__ready_check=check_id).select_related("user", "ticket").order_by("seat")
    )


def _are_still_willing(contenders: list[Contender]) -> bool:
    """One of them may have blocked another since they were paired."""
    seats = tuple(seekers(contenders).values())
    return pairing.respects_blocks((seats[0::2], seats[1::2]))


def _start(contenders: list[Contender]) -> None:
    held = [contender.ticket for contender in contenders if contender.ticket]
    pairs = [team for team, (one, partner) in enumerate(zip(held, held[2:], strict=False)) if one == partner]
    now = timezone.now()
    match = stakes.start_match(
        [contender.user for contender in contenders],
        DUELS[held[0].rule_set].game if len(contenders) == 2 else held[0].rule_set,
        pairs=pairs,
        waits=[(now - ticket.since).total_seconds() for ticket in held],
    )
    user_ids = [contender.pk for contender in contenders]
    Contender.objects.filter(pk__in=user_ids).update(ticket=None, match=match, address="")
    Ticket.objects.filter(pk__in=[ticket.pk for ticket in held]).delete()
    decline_invitations(user_ids)
    addresses = {contender.pk: contender.address for contender in contenders}
    match_made.send(Ticket, match=match, addresses=addresses)
    announce(user_ids)
