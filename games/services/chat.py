from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from accounts.rate_limits import Quota
from accounts.refusals import BadMessage, NotAllowed, TooFast
from accounts.sockets.publishing import publish_on_commit
from accounts.text import one_line
from games.models import ChatLine, Match
from games.phrases import EMOJI, PHRASES, REACTIONS
from games.selectors import messages
from games.signals import about_to_chat

MOST_LINES = 5
WITHIN = timedelta(seconds=10)
REACTING = Quota("reactions", 4, WITHIN)


@transaction.atomic
def say(match_id: int, user_id: int | None, *, phrase: str = "", text: str = "") -> None:
    # Locking the author makes the limit hold across their tabs and tables.
    author = User.objects.lock(user_id) if user_id else None
    if author is None:
        raise NotAllowed(_("Play a game or sign in to join the chat."))
    match = Match.objects.get(pk=match_id)
    text = one_line(text)
    player = match.player_for(author.pk)
    if not (player or match.allow_spectators):
        raise NotAllowed
    _check(author, match, phrase, text)
    about_to_chat.send(ChatLine, author=author, match=match, text=text)
    line = match.chat.create(
        author=author,
        seat=player.seat if player else None,
        phrase=phrase,
        text=text,
        version=match.version,
        heard_by=[other.pk for other in match.humans] if player else [],
        overheard=match.allow_spectators,
    )
    said = {"type": "table.chat", "line": messages.chat_line(line), "overheard": line.overheard}
    publish_on_commit(messages.group_of(match_id), said)


def react(match_id: int, user_id: int | None, reaction: str, to: int | None) -> None:
    """From one seat to another or, with no `to`, to all the others. It is not stored."""
    match = Match.objects.get(pk=match_id)
    if not ((player := match.player_for(user_id)) and player.user):
        raise NotAllowed
    if reaction not in REACTIONS or to == player.seat or to not in {None, *match.seats}:
        raise BadMessage
    if not REACTING.spend(user_id):
        raise TooFast
    about_to_chat.send(ChatLine, author=player.user, match=match, text="")
    sent = {"type": "reaction", "reaction": reaction, "player": user_id, "seat": player.seat, "to": to}
    publish_on_commit(messages.group_of(match_id), {"type": "table.reaction", "reaction": sent})


def _check(author: User, match: Match, phrase: str, text: str) -> None:
    if bool(phrase) == bool(text) or (phrase and phrase not in PHRASES and phrase not in EMOJI):
        raise BadMessage
    if text and match.policy.phrases_only:
        raise NotAllowed(_("This table has ready-made phrases only."))
    if text and author.is_guest and not (match.guests_may_type and match.player_for(author.pk)):
        raise NotAllowed(_("Sign in to write your own messages."))
    if len(text) > ChatLine.LONGEST:
        raise BadMessage(_("A message can be 200 characters at most."))
    if ChatLine.objects.filter(author=author, said_at__gt=timezone.now() - WITHIN).count() >= MOST_LINES:
        raise TooFast
