"""What a player sees of each of `games.bots.characters`: its name, its face, and what it says."""

from typing import TYPE_CHECKING, NamedTuple

from django.templatetags.static import static
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


class Persona(NamedTuple):
    key: str
    name: "StrOrPromise"
    twin: "StrOrPromise"  # The name of its partner in a game of four, who plays as it does.
    style: "StrOrPromise"
    greeting: "StrOrPromise"
    on_killing: "StrOrPromise"
    on_being_killed: "StrOrPromise"

    @property
    def face(self) -> str:
        return static(f"games/faces/{self.key}.svg")


_ALL = (
    Persona(
        "chick",
        pgettext_lazy("bot name", "Soos"),
        pgettext_lazy("bot name", "Katkoot"),
        _("Just hatched, and plays whichever card it sees first."),
        _("Which way do the marbles go?"),
        _("Oh! Was that yours?"),
        _("Cheep! Where did my marble go?"),
    ),
    Persona(
        "turtle",
        pgettext_lazy("bot name", "Hamsa"),
        pgettext_lazy("bot name", "Ghailam"),
        _("Plods along, and would rather not hurt anybody."),
        _("Slowly does it."),
        _("Forgive me, I did not see you."),
        _("Never mind. I am in no hurry."),
    ),
    Persona(
        "jerboa",
        pgettext_lazy("bot name", "Jarbou"),
        pgettext_lazy("bot name", "Nattat"),
        _("Races for the safe zone, and never looks behind."),
        _("Catch me if you can!"),
        _("You were in my way!"),
        _("All that running for nothing!"),
    ),
    Persona(
        "scorpion",
        pgettext_lazy("bot name", "Aqrab"),
        pgettext_lazy("bot name", "Shawla"),
        _("Hunts. It will pass up anything for a kill."),
        _("Mind where you step."),
        _("Stung! Home you go."),
        _("I will remember that."),
    ),
    Persona(
        "hedgehog",
        pgettext_lazy("bot name", "Qunfudh"),
        pgettext_lazy("bot name", "Dalaj"),
        _("Hides. It keeps every marble out of your reach."),
        _("Keep your distance, please."),
        _("I told you not to come close."),
        _("How did you find me?"),
    ),
    Persona(
        "crab",
        pgettext_lazy("bot name", "Qubqub"),
        pgettext_lazy("bot name", "Shnyoob"),
        _("Builds walls, and waits for you to run into them."),
        _("This road is closed."),
        _("Snap! One less."),
        _("I should have built it higher."),
    ),
    Persona(
        "fox",
        pgettext_lazy("bot name", "Hosni"),
        pgettext_lazy("bot name", "Dahya"),
        _("Counts the cards, and loves a sly swap."),
        _("What a fine place your marble has."),
        _("Just as I planned."),
        _("Clever. I did not expect it."),
    ),
    Persona(
        "falcon",
        pgettext_lazy("bot name", "Shaheen"),
        pgettext_lazy("bot name", "Wakri"),
        _("Our best. It counts, reads your burns and looks ahead."),
        _("I see the whole board from here."),
        _("I saw that one coming."),
        _("Well struck. We go on."),
    ),
)
PERSONAS = {persona.key: persona for persona in _ALL}
