"""The coach's remarks and their themes, in the reader's words. `games.bots.remarks` finds the facts."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import ngettext, pgettext, pgettext_lazy

from games.bots.remarks import FAULTS, name_of
from games.engine import Board, Card, Kind, Marble, RuleSet, Seat, rank_of
from games.engine.facts import Fact
from games.engine.notation import read_cell

THEME_NAMES = {
    "kill": pgettext_lazy("theme", "A kill"),
    "wall": pgettext_lazy("theme", "A wall"),
    "back_four": pgettext_lazy("theme", "The back four"),
    "split": pgettext_lazy("theme", "A split seven"),
    "safe_zone": pgettext_lazy("theme", "Packing the safe zone"),
    "partner": pgettext_lazy("theme", "Helping the partner"),
    "escape": pgettext_lazy("theme", "Keeping out of reach"),
    "swap": pgettext_lazy("theme", "The Jack’s swap"),
    "planning": pgettext_lazy("theme", "Planning the hand"),
}
# As they stand inside a sentence.
_COLOURS = (
    pgettext_lazy("in a sentence", "blue"),
    pgettext_lazy("in a sentence", "red"),
    pgettext_lazy("in a sentence", "green"),
    pgettext_lazy("in a sentence", "yellow"),
)
_PLACES = {
    "front": pgettext_lazy("which marble", "front"),
    "second": pgettext_lazy("which marble", "second"),
    "middle": pgettext_lazy("which marble", "middle"),
    "third": pgettext_lazy("which marble", "third"),
    "rear": pgettext_lazy("which marble", "rear"),
    "new": pgettext_lazy("which marble", "new"),
}


def sentence(kind: str, facts: Mapping[str, Any]) -> str:
    """Spoken to the player whose move it is. An older review's remark does not say which marble, so nor does this."""
    steps, seat, colour = facts.get("steps", 0), facts.get("seat", 0), facts.get("colour", 0)
    is_fault = kind in FAULTS and not facts.get("praise")
    words = _fault(kind, facts) if is_fault else _avoided(kind) if kind in FAULTS else _merit(kind, steps)
    marble, move = facts.get("marble"), facts.get("move")
    rival = _("%(colour)s’s marble") % {"colour": _COLOURS[colour]} if "colour" in facts else _("an opponent’s marble")
    rival = _("your partner’s marble") if kind == "partner_swap" else rival
    own = _("your partner’s marble") if facts.get("partner") else _("your marble")
    if move and not ("%(marble)s" in words and (is_fault or [marble] == move["marbles"][:1])):
        subject = _playing(seat, **move)
    else:  # The sentence goes on to name the marble.
        subject = _("This") if is_fault else _("Playing the %(card)s") % {"card": _card(facts["card"])}
    return words % {
        "move": subject,
        "other": _card(facts.get("with", facts["card"])),
        "colour": _COLOURS[colour],
        "marble": _marble(seat, *marble) if marble else own,
        "rival": _marble(seat, *facts["rival"]) if "rival" in facts else rival,
        "count": steps,
        "steps": ngettext("%(count)d step", "%(count)d steps", steps) % {"count": steps},
    }


def beside_an_error(kind: str, facts: Mapping[str, Any]) -> str:
    """Where a merit of the better move might be taken for the move that was played."""
    words = sentence(kind, facts)
    return words if kind in FAULTS else _("Better: %(merit)s") % {"merit": words}


def marbles_moved(rules: RuleSet, board: Board, seat: Seat, move: Fact) -> str:
    """To follow a move's name, such as "Forward 10", which does not say with what."""
    marbles = [Marble(leg["colour"], read_cell(leg["from"])) for leg in move["legs"] if move["kind"] != Kind.FIELD]
    return " + ".join(_marble(seat, *name_of(rules, board, marble)) for marble in marbles)


def _marble(seat: Seat, colour: Seat, place: str) -> str:
    if colour == seat:
        plain, placed = _("your marble"), _("your %(place)s marble")
    elif colour == (seat + 2) % 4:
        plain, placed = _("your partner’s marble"), _("your partner’s %(place)s marble")
    else:
        plain, placed = _("%(colour)s’s marble"), _("%(colour)s’s %(place)s marble")
    values = {"colour": _COLOURS[colour], "place": _PLACES.get(place)}
    if place.startswith("S"):
        return _("%(marble)s in safe cell %(depth)s") % {"marble": plain % values, "depth": place[1]}
    return (placed if place in _PLACES else plain) % values


def _playing(seat: Seat, card: Card, kind: str, marbles: Sequence[tuple[Seat, str]]) -> str:
    names = [_marble(seat, *marble) for marble in marbles] or [""]
    words = {
        "field": _("Fielding with the %(card)s"),
        "swap": _("Swapping %(marble)s"),
        "split": _("Splitting the %(card)s"),
        "push": _("Pushing %(marble)s"),
        "strike": _("Striking with the %(card)s"),
        "burn": _("Burning the %(card)s"),
    }.get(kind) or _("Moving %(marble)s with the %(card)s")
    return words % {"card": _card(card), "marble": names[0]}


def _merit(kind: str, steps: int) -> str:
    if kind == "kill" and steps > 30:
        return _("%(move)s kills %(rival)s.")
    if not steps and kind == "kill":
        return _("%(move)s kills %(rival)s on its very gate.")
    if not steps and kind == "back_four":
        return _("%(move)s takes %(marble)s back to its gate, and saves a whole lap.")
    if not steps and kind in {"approach", "ground"}:
        return _("%(move)s leaves %(marble)s on its gate, ready to turn in.")
    return {
        "win": _("%(move)s wins the round."),
        "kill": _("%(move)s kills %(rival)s, %(steps)s from its gate."),
        "enter": _("%(move)s takes %(marble)s into the safe zone, where nothing can touch it."),
        "pack": _("%(move)s packs the safe zone from the far end, which leaves room for the rest."),
        "back_four": _("%(move)s takes %(marble)s back to %(steps)s from its gate, and saves a whole lap."),
        "swap": _("%(move)s brings %(marble)s %(steps)s nearer its gate, in place of %(rival)s."),
        "swap_back": _("%(move)s sends %(rival)s %(steps)s further from its gate."),
        "partner_swap": _("%(move)s brings %(rival)s %(steps)s nearer its gate."),
        "wall_blocks": _("%(move)s builds a wall that %(colour)s cannot pass."),
        "wall_protects": _("%(move)s puts %(marble)s at the front of a wall, where it cannot be killed."),
        "field": _("%(move)s puts one more marble in the race."),
        "strike": _("%(move)s costs %(colour)s a card and a turn."),
        "next_enter": _("%(move)s lets the %(other)s take %(marble)s into the safe zone next."),
        "next_back_four": _("%(move)s lets the %(other)s take %(marble)s back over its gate next, and save a lap."),
        "next_kill": _("%(move)s threatens to kill %(rival)s with the %(other)s."),
        "runs_in": _("%(move)s leaves you the cards to take %(marble)s into the safe zone."),
        "approach": _("%(move)s leaves %(marble)s %(steps)s from its gate, where one card can take it in."),
        "hunts": _("%(move)s leaves %(marble)s %(steps)s behind %(rival)s, where one card can kill it."),
        "ground": _("%(move)s gains more ground: it takes %(marble)s to %(steps)s from its gate."),
    }.get(kind) or _("%(move)s wins more often from here, though no one thing on the board decides it.")


def _fault(kind: str, facts: Mapping[str, Any]) -> str:
    if kind == "exposed":
        return {
            "forward": _("%(move)s leaves %(marble)s %(count)d in front of %(colour)s, who may hold the %(other)s."),
            "back": _("%(move)s leaves %(marble)s %(count)d behind %(colour)s, who may hold the %(other)s."),
            "field": _("%(move)s leaves %(marble)s on %(colour)s’s base, where a marble coming out kills it."),
        }.get(facts["how"]) or _("%(move)s leaves %(marble)s within reach of %(colour)s, who may hold the %(other)s.")
    return {
        "own_kill": _("%(move)s kills %(marble)s."),
        "gap": ngettext(
            "%(move)s leaves %(count)d cell empty deep in the safe zone, and only a small card can close the gap.",
            "%(move)s leaves %(count)d cells empty deep in the safe zone, and only small cards can close the gap.",
            facts.get("steps", 0),
        ),
        "opens_wall": _("%(move)s breaks the wall that was holding %(colour)s back."),
        "leaves_base": _("%(move)s gives up the base, where %(marble)s was safe and %(colour)s could not pass it."),
        "blocks_partner": _("%(move)s leaves %(marble)s on its base, where your partner cannot pass it."),
        "spends_fielder": _("%(move)s spends your only card that can bring a marble out."),
        "forced_kill": _("%(move)s leaves you the %(other)s, which can then only kill on your own side: %(marble)s."),
        "forced_back": _("%(move)s leaves you the %(other)s, which must then take %(marble)s back from near its gate."),
        "leaves_short_way": _("%(move)s gives up the place from which a 4 would save %(marble)s a whole lap."),
        "swap_helps": _("%(move)s brings %(rival)s %(steps)s nearer its gate."),
        "stuck": _("%(move)s leaves your %(other)s with no move."),
        "spends": _("%(move)s spends a card that can do more than a plain one later."),
        "goes_back": _("%(move)s takes %(marble)s %(steps)s further from its gate."),
    }[kind]


def _avoided(kind: str) -> str:
    """A fault of some other move, as a merit of this one."""
    return {
        "exposed": _("%(move)s keeps %(marble)s out of %(colour)s’s reach."),
        "own_kill": _("%(move)s kills no marble of your own side."),
        "gap": _("%(move)s opens no gap in the safe zone, which only small cards could close."),
        "opens_wall": _("%(move)s keeps up the wall that is holding %(colour)s back."),
        "leaves_base": _("%(move)s keeps %(marble)s on its base, where it is safe and %(colour)s cannot pass it."),
        "blocks_partner": _("%(move)s leaves your base clear, so that your partner can pass."),
        "spends_fielder": _("%(move)s keeps the %(other)s, your only card that can bring a marble out."),
        "forced_kill": _("%(move)s leaves you no card that must kill a marble of your own side."),
        "forced_back": _("%(move)s leaves you no card that must take a marble back from near its gate."),
        "leaves_short_way": _("%(move)s keeps %(marble)s where a 4 would save it a whole lap."),
        "stuck": _("%(move)s leaves a move for every card that you keep."),
        "spends": _("%(move)s keeps the %(other)s, which can do more than a plain card later."),
    }[kind]


def _card(card: Card) -> str:
    """Arabic puts the article on a number too, so it belongs to the name."""
    names = {
        "A": pgettext("the card", "Ace"),
        "K": pgettext("the card", "King"),
        "Q": pgettext("the card", "Queen"),
        "J": pgettext("the card", "Jack"),
        "X": pgettext("the card", "Joker"),
    }
    return names.get(rank := rank_of(card)) or pgettext("the card", "%(number)s") % {"number": rank}
