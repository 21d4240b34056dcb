"""Making a club, joining and leaving it, and who runs it. Every change locks the club's row."""

from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.notifications import Action, Kind, naming, register
from accounts.refusals import NotAllowed, Refusal
from accounts.selectors.blocks import blocks
from accounts.selectors.sanctions import NO_CHAT, check
from accounts.services.naming import set_apart
from accounts.services.notifications import notify, withdraw
from accounts.sockets.publishing import close_user
from clubs import selectors, signals
from clubs.models import Club, Membership, Role
from games import codes
from games.services import barring
from games.services.seating import lock_user

MOST_MEMBERS, MOST_ASKING = 500, 100
MOST_OWNED, MOST_JOINED = 5, 30

ASKED = register(
    Kind(
        "club_request",
        text=lambda note: naming(_("%(name)s asks to join your club."), name=note.sender or ""),
        actions=lambda note: [Action(_("Members"), f"{note.data['url']}members/", primary=True)],
    )
)
ADMITTED = register(
    Kind(
        "club_admitted",
        text=lambda note: _("You have been let into the club."),
        actions=lambda note: [Action(_("Go to the club"), note.data["url"], primary=True)],
    )
)


@transaction.atomic
def found(user: User, **fields: Any) -> Club:
    lock_user(user)
    check(user.pk, NO_CHAT)
    _check_may_own(user)
    _check_may_join(user)
    club = Club.objects.create(named_by=user, notice_by=user, **fields)
    club.memberships.create(user=user, role=Role.OWNER)
    return club


@transaction.atomic
def change(club_id: int, user: User, **fields: Any) -> None:
    club = lock_as(club_id, user, Role.OWNER).club
    if fields["name"] != club.name:
        check(user.pk, NO_CHAT)
        fields["named_by"] = user
    if fields.get("notice") not in {None, "", club.notice}:
        check(user.pk, NO_CHAT)
        fields["notice_by"] = user
    Club.objects.filter(pk=club_id).update(**fields)


@transaction.atomic
def renew_link(club_id: int, user: User) -> None:
    lock_as(club_id, user, Role.HELPER)
    Club.objects.filter(pk=club_id).update(invitation=codes.new_code())


@transaction.atomic
def close(club_id: int, user: User) -> None:
    _close(lock_as(club_id, user, Role.OWNER).club)


@transaction.atomic
def join(club_id: int, user: User) -> Membership:
    """Somebody whom the owner has blocked is told the same as somebody who is barred."""
    lock_user(user)
    if not user.memberships.filter(club=club_id).exists():  # Before the club's lock: a new name locks their tables.
        set_apart(user, selectors.people_in([club_id]))
    club = _lock(club_id)
    known = club.memberships.filter(user=user).first()
    if known and known.role != Role.BARRED:
        return known
    if known or blocks(club.memberships.get(role=Role.OWNER).user_id, user.pk):
        raise NotAllowed(_("You cannot join this club."))
    _check_may_join(user)
    _check_room(club)
    if not club.needs_approval:
        return club.memberships.create(user=user, role=Role.MEMBER)
    if club.memberships.filter(role=Role.ASKING).count() >= MOST_ASKING:
        raise Refusal(_("Many people are waiting to join this club. Try again when they have been answered."))
    for manager in club.memberships.filter(role__gte=Role.HELPER).select_related("user"):
        notify(manager.user, ASKED, sender=user, subject=f"{club.code}:{user.pk}", url=club.get_absolute_url())
    return club.memberships.create(user=user, role=Role.ASKING)


@transaction.atomic
def leave(club_id: int, user: User) -> None:
    member = lock_as(club_id, user, Role.MEMBER)
    if member.owns:
        raise Refusal(_("Hand the club on before you leave it, or close it."))
    member.delete()
    signals.member_left.send(Club, club=member.club, user=user)


@transaction.atomic
def set_role(club_id: int, actor: User, member_id: int, role: Role | None, *, seen: int | None = None) -> None:
    """With no role the row goes: a member is removed, a request declined, or a bar lifted.

    `seen` is the role that the actor's page showed, so that a late "Remove" lifts no bar.
    """
    own = lock_as(club_id, actor, Role.OWNER if role and role >= Role.HELPER else Role.HELPER)
    club, member = own.club, own.club.memberships.filter(pk=member_id).select_related("user").first()
    if role == (member and member.role):  # Somebody else has just done the same.
        return
    if member is None:
        raise Refusal(_("That person is no longer in the club."))
    if seen not in {None, member.role}:
        raise Refusal(_("Somebody has just changed this person’s place in the club, so nothing was done."))
    if member.role >= own.role or (role and member.role == Role.BARRED):
        raise NotAllowed
    withdraw(ASKED, f"{club.code}:{member.user_id}")
    if role in {None, Role.BARRED}:
        signals.member_left.send(Club, club=club, user=member.user)
    if role is None:
        member.delete()
        return
    if role >= Role.HELPER and (member.user.is_guest or member.role < Role.MEMBER):
        raise Refusal(_("Only a member who has signed up can help to run a club."))
    if role == Role.MEMBER and member.role == Role.ASKING:
        _check_room(club)
        notify(member.user, ADMITTED, url=club.get_absolute_url())
    if role == Role.OWNER:
        _check_may_own(member.user)
        club.memberships.filter(pk=own.pk).update(role=Role.HELPER)
    club.memberships.filter(pk=member.pk).update(role=role)
    if role == Role.BARRED:
        signals.member_barred.send(Club, club=club)
        close_user(member.user_id)  # Their pages connect again, wherever they are still welcome.
        barring.unseat(member.user)


def lock_as(club_id: int, user: User, least: Role) -> Membership:
    if not (member := _lock(club_id).memberships.filter(user=user, role__gte=least).first()):
        raise NotAllowed
    return member


def hand_over(guest: User, user: User) -> None:
    """The higher place of the two is kept. But signing in is no way round a bar, unless one runs the club."""
    for theirs in guest.memberships.order_by("club"):
        _lock(theirs.club_id)
        if own := user.memberships.filter(club=theirs.club_id).first():
            least, most = sorted((own.role, theirs.role))
            theirs.role = least if least == Role.BARRED and most < Role.HELPER else most
            own.delete()
        theirs.user = user
        theirs.save(update_fields=["user", "role"])


def pass_on_clubs(user: User) -> None:
    """To the longest-serving helper, or else member. A guest inherits only if nobody has signed up."""
    for member in user.memberships.admitted().order_by("club"):
        club = _lock(member.club_id)
        member.delete()
        left = club.memberships.admitted().select_related("user").order_by("-role", "pk")
        if not (heir := min(left, key=lambda other: (not other.owns, other.user.is_guest), default=None)):
            _close(club)
        elif not heir.owns:
            club.memberships.filter(pk=heir.pk).update(role=Role.OWNER)


def _close(club: Club) -> None:
    signals.club_closing.send(Club, club=club)
    club.delete()


def _lock(club_id: int) -> Club:
    if not (club := Club.objects.select_for_update(no_key=True).filter(pk=club_id).first()):
        raise NotAllowed
    return club


def _check_room(club: Club) -> None:
    if club.memberships.admitted().count() >= MOST_MEMBERS:
        raise Refusal(_("This club is full: it has %(most)d members.") % {"most": MOST_MEMBERS})


def _check_may_own(user: User) -> None:
    if user.memberships.filter(role=Role.OWNER).count() >= MOST_OWNED:
        raise Refusal(_("One player can own %(most)d clubs at most.") % {"most": MOST_OWNED})


def _check_may_join(user: User) -> None:
    if user.memberships.exclude(role=Role.BARRED).count() >= MOST_JOINED:
        raise Refusal(_("One player can be in %(most)d clubs at most. Leave one first.") % {"most": MOST_JOINED})
