"""Usernames: what may be one, and when two are the same."""

import re
import unicodedata

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from accounts.text import UNSEEN, plain

SHORTEST, LONGEST = 2, 30
MOST_TYPED = 150  # Diacritics and tatweel take room without counting as letters.

_TATWEEL = "\N{ARABIC TATWEEL}"
# What decomposing leaves apart: letters that keyboards and habits swap for one another.
_SAME = str.maketrans("ٱٲٳىیېےکڪةۃھہەıłøđ", "اااييييككهههههilod", _TATWEEL)
_HAMZA = re.compile("[ءؤئ]|(?<=\\w)أ")
_ALPHABET = re.compile(r"[a-z0-9ء-غف-يپچژڤگ_.-]+")
_WORD = re.compile(r"[^\W\d_]+")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_LEET = str.maketrans("01345", "oieas")

# Whole words only, so that Abbott and بوتركي are welcome. These pose wherever they stand in a name.
_TITLES = """admin admins administrator mod moderator moderators staff support bot bots
    ادمن اداره مشرفين مشرفون دعم بوت"""
# These are also parts of real names (ضيف الله, نظام الدين, خالد المشرف), and pose only if nothing else is said.
_ROLES = "official system robot guest مشرف مشرفه اشراف اداري مدير رسمي نظام روبوت كمبيوتر ضيف"
_PADDING = "the site game team account easy normal hard ال فريق موقع لعبه حساب عام فني سهل متوسط صعب"
_SITE = "jackaroo jakaroo جاكارو جكارو"
_RESERVED = re.compile(
    r"{pad}*(?:{titles}|{roles}){pad}*|(?:team|فريق)(?:{site})|(?:{site})team".format(
        pad=f"(?:{'|'.join([*_PADDING.split(), *_SITE.split()])})",
        titles="|".join(_TITLES.split()),
        roles="|".join(_ROLES.split()),
        site="|".join(_SITE.split()),
    )
)
_AS_A_TITLE = {"المشرف", "المشرفه", "الاداري"}  # In front of a name. After one, it is a family's.
_GIVEN_NAMES = {"نظام", "رسمي"}
_GUESTS_NAME = re.compile(r"guest-[0-9a-f]+")
_WHOLE_NAMES = {*_SITE.split(), "formerplayer", "لاعبسابق"}


def fold(text: str) -> str:
    """One key for all the spellings that only look different. It also serves for searching by part of a name."""
    letters = unicodedata.normalize("NFKD", plain(text))
    kept = (char for char in letters if not unicodedata.category(char).startswith(("M", "Z")))
    return "".join(kept).translate(_SAME)


def search_pattern(text: str) -> str:
    """A regular expression for the keys that hold `text`, whichever letter carries a hamza: رءوف, رؤوف."""
    return "[ءويا]".join(re.escape(fold(part)) for part in _HAMZA.split(plain(text)))


def tidy(text: str) -> str:
    """A name as it is stored and shown: the player's own spelling, without what cannot be seen."""
    spaced = " ".join(unicodedata.normalize("NFKC", text).split())
    visible = "".join(char for char in spaced if unicodedata.category(char) not in UNSEEN)
    return " ".join(visible.split())


def validate(name: str) -> None:
    key = fold(name)
    if not SHORTEST <= len(key) <= LONGEST or len(name.replace(" ", "")) > LONGEST + 10 or len(name) > MOST_TYPED:
        message = _("A name has %(shortest)d to %(longest)d letters.") % {"shortest": SHORTEST, "longest": LONGEST}
        raise ValidationError(message, code="length")
    if not _ALPHABET.fullmatch(key) or not _WORD.search(key) or _has_stray_marks(name):
        message = _("Use Arabic or Latin letters. Digits, spaces and . _ - may go with them.")
        raise ValidationError(message, code="alphabet")
    if _poses(name):
        raise reserved()


def reserved() -> ValidationError:
    return ValidationError(_("That name could be mistaken for our staff or a bot. Choose another."), code="reserved")


def _has_stray_marks(name: str) -> bool:
    """A pile of marks spills over other people's lines, and a leading one lands on the text before the name."""
    shape = "".join("m" if unicodedata.category(char).startswith("M") else "x" for char in name)
    return shape.startswith("m") or "mmm" in shape


def _poses(name: str) -> bool:
    words = [word for part in _CAMEL_HUMP.sub(" ", name).split() for word in _WORD.findall(fold(part))]
    wholes = {"".join(words), "".join(_WORD.findall(fold(name).translate(_LEET)))}
    if wholes & _WHOLE_NAMES or _GUESTS_NAME.fullmatch(fold(name)) or _AS_A_TITLE & set(words[:1]):
        return True
    # "Sara Jackaroo Official" says more than a role, but what it says is that she speaks for the site.
    speaks_for_site = not set(words).isdisjoint(_SITE.split())
    bare = {*_ROLES.split(), *(f"ال{role}" for role in _ROLES.split())}
    telling = [word for word in words if speaks_for_site or word not in bare]
    return any(_RESERVED.fullmatch(text) for text in (*telling, *(wholes - _GIVEN_NAMES)))
