"""What ranked play tells a player, wherever on the site they are."""

from datetime import timedelta

from django.urls import reverse
from django.utils.translation import gettext as _

from accounts.models import Notification, Topic
from accounts.notifications import Action, Kind, naming_sender, register
from accounts.text import wait_in_words
from games.wording import GAME_NAMES
from leaderboard import wording
from leaderboard.models import Rating


def _invitation(note: Notification) -> str:
    sentence = _("%(name)s invites you to a ranked match as partners.")
    return naming_sender(f"{sentence} ({GAME_NAMES[note.data['rule_set']]})", note)


def _answers(note: Notification) -> list[Action]:
    return [
        Action(_("Join"), reverse("ranked_accept", args=[note.subject]), post=True, primary=True),
        Action(_("Not now"), reverse("ranked_decline", args=[note.subject]), post=True),
    ]


def _penalty(note: Notification) -> str:
    if seconds := note.data["seconds"]:
        length = wait_in_words(timedelta(seconds=seconds))
        outcome = _("As it has happened before, you cannot queue for %(time)s.") % {"time": length}
    else:
        outcome = _("If it happens again, you will have to wait before you can queue.")
    return f"{wording.OFFENCES[note.data['offence']]} {outcome}"


def _correction(note: Notification) -> str:
    if note.data["note"] == "refunded":
        sentence = _("You lost to a player who broke the rules. Points returned to your %(rules)s rating: %(points)s.")
    elif note.data["note"] == "restored":
        sentence = _("A rated match counts again, after a second look. Change to your %(rules)s rating: %(points)s.")
    else:
        sentence = _("A moderator has cancelled a rated match. Change to your %(rules)s rating: %(points)s.")
    points = f"\N{LEFT-TO-RIGHT ISOLATE}{note.data['change']:+}\N{POP DIRECTIONAL ISOLATE}"
    return sentence % {"rules": GAME_NAMES[note.data["rule_set"]], "points": points}


def _trophy(note: Notification) -> str:
    if note.data["ladder"] == Rating.Kind.PAIR:
        sentence = _("%(season)s is over, and your pair has won a trophy: place %(place)d in %(rules)s.")
    else:
        sentence = _("%(season)s is over, and you have won a trophy: place %(place)d in %(rules)s.")
    return sentence % {
        "season": wording.season_name(note.data["season"]),
        "place": note.data["place"],
        "rules": GAME_NAMES[note.data["rule_set"]],
    }


def _final_table(note: Notification) -> list[Action]:
    query = {"rules": note.data["rule_set"], "kind": note.data["ladder"], "season": note.data["season"]}
    return [Action(_("Final table"), reverse("leaderboard", query=query))]


INVITED = register(Kind("ranked_invitation", _invitation, _answers))
CALLED = register(
    Kind(
        "ranked_call",
        lambda note: _("Somebody has come for your game. You have two minutes to get there."),
        lambda note: [Action(_("Play"), reverse("ranked"), primary=True)],
        topic=Topic.MATCHES,
    )
)
DROPPED = register(Kind("ranked_dropped", lambda note: wording.DROPS[note.data["why"]]))
PENALTY = register(Kind("ranked_penalty", _penalty))
CORRECTED = register(Kind("rating_corrected", _correction))
TROPHY = register(Kind("season_trophy", _trophy, _final_table))
