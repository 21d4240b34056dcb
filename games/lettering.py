"""A line of a picture as outlines: a font for each word, in reading order, at a size that fits.

resvg can set text itself, but it drops letters from a line that needs two fonts, and cannot say how wide a line is.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, partialmethod
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import fontpkg_tajawal
import manimgx_fonts
import manimgx_fonts_cjk
import uharfbuzz as hb

EM = 1000  # The size at which outlines are made.
SMALLEST = 0.6  # Of the size asked for. A line that is still too long is cut.
TAJAWAL = fontpkg_tajawal.ROOT / "files"

_ISOLATED = re.compile("\u2068([^\u2069]*)\u2069?")
_KINDS = {"L": "ltr", "R": "rtl", "AL": "rtl", "EN": "number", "AN": "number"}


class Run(NamedTuple):
    text: str
    font: hb.Font
    direction: str


class Line(NamedTuple):
    path: str  # From the left end of the baseline, with y upwards.
    scale: float
    width: float  # Once scaled.


def set_line(text: str, size: float, room: float, *, rtl: bool, bold: bool = True) -> Line:
    while True:
        runs = runs_of(text, "rtl" if rtl else "ltr", _fonts(bold))
        glyphs = [(run.font, info.codepoint, place) for run in runs for info, place in _shape(run)]
        width = sum(place.x_advance for *_, place in glyphs)
        if width * size / EM * SMALLEST <= room:
            break
        text = text.removesuffix("…")[:-1] + "…"
    pen, x = _Pen(), 0
    for font, glyph, place in glyphs:
        pen.origin = x + place.x_offset, place.y_offset
        font.draw_glyph_with_pen(glyph, pen)
        x += place.x_advance
    scale = min(size / EM, room / max(width, 1))
    return Line("".join(pen.steps), scale, width * scale)


def runs_of(text: str, base: str, fonts: list[hb.Font]) -> list[Run]:
    """From left to right. An isolated name reads in its own direction, and is one piece of the line around it."""
    pieces: list[tuple[str, str]] = []
    for place, part in enumerate(_ISOLATED.split(text)):
        pieces += [("name", part)] if place % 2 else _words(part)
    directions = _directions(pieces, base)
    stretches = []
    for direction, alike in groupby(zip(directions, pieces, strict=True), lambda pair: pair[0]):
        words = []
        for _, (kind, word) in alike:
            if kind == "name":
                own = next((kind for kind, _ in _words(word) if kind in {"ltr", "rtl"}), "ltr")
                words.append(runs_of(word, own, fonts))
            else:
                words.append(_in_fonts(word, "ltr" if kind == "number" else direction, fonts))
        stretches.append(_joined(words, direction))
    return _joined(stretches, base)


def _joined(parts: list[list[Run]], direction: str) -> list[Run]:
    return [run for part in (reversed(parts) if direction == "rtl" else parts) for run in part]


def _words(text: str) -> Iterator[tuple[str, str]]:
    """Letters of one direction, a number, a stretch of emoji, or one space or sign; each with its kind."""
    kind, word = "", ""
    for place, char in enumerate(text):
        category = unicodedata.category(char)
        is_picture = category in {"So", "Sk"}
        own = "picture" if is_picture else _KINDS.get(unicodedata.bidirectional(char), "")
        is_in_number = kind == "number" and char in ".,:/-" and text[place + 1 : place + 2].isdigit()
        if word and not (category[0] == "M" or category == "Cf" or is_in_number or (own and own == kind)):
            yield kind, word
            word = ""
        kind, word = kind if word else own, word + char
    if word:
        yield kind, word


def _directions(pieces: list[tuple[str, str]], base: str) -> list[str]:
    """A number goes with the letters before it. A sign between two that agree goes with them, or else with the line."""
    known, latest = [], base
    for kind, _ in pieces:
        latest = kind if kind in {"ltr", "rtl"} else latest
        known.append(latest if kind in {"ltr", "rtl", "number"} else "")
    brackets: list[str] = []
    for place, (_, word) in enumerate(pieces):
        if not known[place]:
            before, after = known[place - 1] if place else base, next(filter(None, known[place:]), base)
            known[place] = before if before == after else base
            if (category := unicodedata.category(word[:1] or " ")) == "Ps":
                brackets.append(known[place])
            elif category == "Pe" and brackets:
                known[place] = brackets.pop()
    return known


def _in_fonts(word: str, direction: str, fonts: list[hb.Font]) -> list[Run]:
    """One font for the whole word if any has it all, so that its letters join. What no font has is left out."""
    seen = [ord(char) for char in word if unicodedata.category(char) != "Cf" and not "\ufe00" <= char <= "\ufe0f"]
    if font := next((font for font in fonts if all(map(font.get_nominal_glyph, seen))), None):
        return [Run(word, font, direction)]
    return _joined([_in_fonts(char, direction, fonts) for char in word], direction) if len(word) > 1 else []


def _shape(run: Run) -> Iterator[tuple[Any, Any]]:
    shaped = hb.Buffer()
    shaped.add_str(run.text)
    shaped.direction = run.direction
    shaped.guess_segment_properties()
    hb.shape(run.font, shaped)
    return zip(shaped.glyph_infos, shaped.glyph_positions or [], strict=True)


@cache
def _fonts(bold: bool) -> list[hb.Font]:
    """In the order in which they are tried: Tajawal, and then Noto for other letters and emoji."""
    noto = Path(manimgx_fonts.__file__).parent
    fonts = []
    for path in (
        TAJAWAL / ("Tajawal-ExtraBold.ttf" if bold else "Tajawal-Medium.ttf"),
        *noto.glob("NotoSans[[]*.ttf"),
        *noto.glob("NotoEmoji*.ttf"),
        *sorted(noto.glob("NotoSans[A-Z]*.ttf")),
        *Path(manimgx_fonts_cjk.__file__).parent.glob("*.ttc"),
    ):
        fonts.append(font := hb.Font(hb.Face(hb.Blob.from_file_path(path))))
        font.scale = EM, EM
        font.set_variations({"wght": 700 if bold else 500})
    return fonts


class _Pen:
    """Writes an SVG path. HarfBuzz chooses the methods' names."""

    def __init__(self) -> None:
        self.origin = 0, 0
        self.steps: list[str] = []

    def _add(self, command: str, *points: tuple[float, float]) -> None:
        left, up = self.origin
        self.steps.append(command + " ".join(f"{x + left:.0f} {y + up:.0f}" for x, y in points))

    moveTo, lineTo, qCurveTo = partialmethod(_add, "M"), partialmethod(_add, "L"), partialmethod(_add, "Q")  # noqa: N815
    curveTo, closePath = partialmethod(_add, "C"), partialmethod(_add, "Z")  # noqa: N815
