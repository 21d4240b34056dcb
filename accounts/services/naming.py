"""Names that are chosen outside signing up: a guest's own, and a club's or a tournament's."""

from collections.abc import Iterable
from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from accounts import names, nicknames, signals
from accounts.models import Sanction, User
from accounts.rate_limits import Quota
from accounts.refusals import BadMessage, NotAllowed, TooFast
from accounts.selectors.sanctions import NO_CHAT, check
from accounts.services import sanctions
from accounts.text import in_every_language, one_line

CHANGES = Quota("guest-names", 5, timedelta(hours=1))
LONGEST_TITLE = 40


def screened(typed: str) -> str:
    """A player's name as it is to be stored, or a `ValidationError`."""
    name = names.tidy(typed)
    names.validate(name)
    sanctions.check_name(name)
    signals.name_proposed.send(User, name=name)
    return name


def guests_name(typed: str) -> str:
    """Guests may share a name with each other, but none may pass for a registered player."""
    try:
        name = screened(typed)
    except ValidationError as error:
        raise BadMessage(" ".join(error.messages)) from error
    if User.objects.named(name).exists():
        raise BadMessage(_("A registered player has that name. Add a letter or your family’s name."))
    return name


@transaction.atomic
def choose(guest: User, typed: str) -> None:
    if not (guest.is_guest and User.objects.lock(guest.pk)):
        raise NotAllowed
    if (name := guests_name(typed)) == guest.chosen_name:
        return
    check(guest.pk, [*NO_CHAT, Sanction.Kind.RENAME])
    signals.name_wanted.send(User, user=guest, name=name)
    if not CHANGES.spend(guest.pk):
        raise TooFast(_("You have changed your name many times. Try again in an hour."))
    guest.chosen_name = name
    guest.save(update_fields=["chosen_name"])
    signals.name_chosen.send(User, user=guest)


def check_apart(name: str, others: Iterable[User]) -> None:
    if names.fold(name) in _spellings(others):
        raise BadMessage(_("Somebody here has that name. Add a letter or your family’s name."))


def set_apart(user: User, others: Iterable[User]) -> None:
    """For somebody who joins `others`. A name that a guest chose may be refused; one that we drew is drawn again."""
    if user.chosen_name:
        check_apart(user.chosen_name, others)
    elif user.is_guest and _spellings([user]) & (taken := _spellings(others)):
        free = (each for each in nicknames.shuffled() if not _spellings([User(nickname=each)]) & taken)
        user.nickname = next(free, user.nickname)
        user.save(update_fields=["nickname"])
        signals.name_chosen.send(User, user=user)


def _spellings(users: Iterable[User]) -> set[str]:
    return {names.fold(name) for user in users for name in in_every_language(user.__str__).values()}


def title(typed: str) -> str:
    """A club's or a tournament's name as it is to be stored, or a `ValidationError`."""
    if not 0 < len(name := one_line(typed)) <= LONGEST_TITLE:
        raise ValidationError(_("Give it a name, of %(longest)d characters at most.") % {"longest": LONGEST_TITLE})
    signals.name_proposed.send(User, name=name)
    return name
