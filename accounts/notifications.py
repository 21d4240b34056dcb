"""The kinds of notification. Any app may register one, from a module that its `ready` imports."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from html import unescape
from typing import TYPE_CHECKING, Any

from django.utils.html import conditional_escape, format_html, strip_tags
from django.utils.safestring import SafeString, mark_safe

from accounts.models import Notification

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


@dataclass(frozen=True)
class Action:
    """A link or, with `post`, a button. A button's view is sent `next`, the page to go back to."""

    label: "StrOrPromise"
    url: str
    post: bool = False
    primary: bool = False


@dataclass(frozen=True)
class Kind:
    """Both functions run when the notification is read, in the reader's language. Neither should make a query."""

    name: str
    text: Callable[[Notification], "StrOrPromise"]
    actions: Callable[[Notification], Sequence[Action]] = lambda notification: ()
    topic: str = ""  # With a `Topic`, it is also pushed. Use `MATCHES` if a walkover hangs on it.


KINDS: dict[str, Kind] = {}


def register(kind: Kind) -> Kind:
    if KINDS.setdefault(kind.name, kind) is not kind:
        raise ValueError(f"Two kinds of notification are named {kind.name!r}")
    return kind


def as_text(words: Any) -> str:
    """A notification's words, for outside a page."""
    return unescape(strip_tags(conditional_escape(words)))


def naming(sentence: "StrOrPromise", **names: object) -> SafeString:
    """The sentence, with each name as text that cannot turn it around."""
    return mark_safe(
        conditional_escape(sentence) % {key: format_html("<bdi>{}</bdi>", name) for key, name in names.items()}
    )


def naming_sender(sentence: "StrOrPromise", notification: Notification) -> SafeString:
    """The sentence, with the sender's name for its `%(name)s`."""
    return naming(sentence, name=notification.sender or "")
