"""The switches that a host may set on a rule set, in the reader's words."""

from typing import TYPE_CHECKING, NamedTuple

from django.utils.translation import gettext_lazy as _

from games.engine import RULE_SETS, RuleSet

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


class HouseRule(NamedTuple):
    label: "StrOrPromise"
    explanation: "StrOrPromise"  # What holds while the switch is on.
    off: "StrOrPromise | None" = None  # What holds while it is off, for a switch that some rule set has on.
    needs: tuple[str, ...] = ()  # It does nothing unless one of these is on too.


# Each key is a boolean field of `RuleSet`.
HOUSE_RULES = {
    "king_moves": HouseRule(
        _("King moves 13"),
        _("The King can go forward 13, as well as field a marble."),
        _("The King only fields a marble."),
    ),
    "king_sweeps": HouseRule(
        _("King sweeps"),
        _("The King’s 13 kills the marbles on its way."),
        _("The King does not sweep."),
        needs=("king_moves",),
    ),
    "five_pushes": HouseRule(
        _("5 pushes"),
        _("A 5 can push another colour’s marble forward."),
        _("A 5 moves only your own marbles."),
    ),
    "seven_splits_any": HouseRule(
        _("7 over any marbles"),
        _("A 7 can be split among any number of your marbles."),
    ),
    "ten_strikes": HouseRule(
        _("10 strikes"),
        _("A 10 can make the next player burn a card instead of playing."),
        _("A 10 does not strike."),
    ),
    "queen_strikes": HouseRule(
        _("Queen strikes"),
        _("A Queen can make the next player burn a card instead of playing."),
    ),
    "strike_random": HouseRule(
        _("Random strike"),
        _("A strike burns a card picked at random."),
        needs=("ten_strikes", "queen_strikes"),
    ),
    "folding": HouseRule(
        _("Folding"),
        _("With every marble at home and no card to start with, the whole hand is burned at once."),
        _("Nobody folds: a stuck player burns one card a turn."),
    ),
    "walls": HouseRule(
        _("Walls"),
        _("Marbles on neighbouring cells make a wall that blocks the track."),
        _("There are no walls."),
    ),
    "kill_own_team": HouseRule(
        _("Killing your own team"),
        _("Landing on a marble kills it, even your own or your partner’s."),
        _("You cannot kill your own marbles or your partner’s."),
    ),
}


def idle_switches(rules: RuleSet) -> list[str]:
    """Switches that are on but do nothing, because none that they need is."""
    return [
        field
        for field, rule in HOUSE_RULES.items()
        if getattr(rules, field) and rule.needs and not any(getattr(rules, need) for need in rule.needs)
    ]


def house_differences(rules: RuleSet) -> list[str]:
    """One sentence for each way in which play differs from the rule set that these rules are named after."""
    base, idle = RULE_SETS[rules.name], idle_switches(rules)
    return [
        str(rule.explanation if on else rule.off)
        for field, rule in HOUSE_RULES.items()
        if (on := getattr(rules, field)) != getattr(base, field) and field not in idle
    ]
