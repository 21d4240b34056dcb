import re
import struct
from xml.etree import ElementTree

import pytest
from django.utils import translation

from accounts import names
from accounts.models import User
from accounts.services.deletion import delete_account
from games import engine, lettering
from games.bots import LEVELS
from games.bots.arena import play_match
from games.engine.obstacles import walls
from games.highlights import highlights_of, marbles_safe
from games.models import Match, Picture
from games.replaying import moments
from games.selectors.highlights import as_svg
from games.services import pictures
from tests.support.people import new_user
from tests.support.positions import shuffler
from tests.support.tables import fresh, new_match, win


@pytest.fixture
def match(db):
    return win(new_match(new_user("Salem"), new_user("نورة"), kind=Match.Kind.PRIVATE))


def test_a_finished_tables_preview_is_its_picture_in_the_links_language_and_is_drawn_once(client, match, monkeypatch):
    address = client.get(f"/t/{match.code}/?lang=ar").context["picture"]
    assert (
        f'og:image" content="http://testserver/t/{match.code}/picture.png?lang=ar'
        in client.get(f"/t/{match.code}/?lang=ar").text
    )
    png = client.get(address).content
    assert struct.unpack(">4s8xII", png[:1] + png[1:4] + png[8:24]) == (b"\x89PNG", 1200, 630)
    assert len(png) < 300_000  # Past which a chat app shows no preview.
    assert client.get(address.replace("lang=ar", "lang=en")).content != png
    monkeypatch.setattr(pictures, "processes", None)
    assert client.get(address).content == png


def test_the_picture_follows_a_rename_and_a_deletion(client, match):
    def shown():
        address = client.get(match.get_absolute_url()).context["picture"]
        return address, client.get(address).content

    first = shown()
    User.objects.filter(username="Salem").update(username="Badr")
    second = shown()
    delete_account(User.objects.get(username="Badr"))
    assert not Picture.objects.exists()
    assert [len(set(part)) for part in zip(first, second, shown(), strict=True)] == [3, 3]
    assert "Former player" in as_svg(fresh(match))


@pytest.mark.parametrize("language", ["ar", "en"])
def test_a_name_stays_text(match, language):
    User.objects.filter(username="Salem").update(username="<g/>&amp;")
    with translation.override(language):
        assert "<g/>&amp;" in "".join(ElementTree.fromstring(as_svg(fresh(match))).itertext())


def runs(text, base="ltr"):
    return lettering.runs_of(text, base, lettering._fonts(True))


@pytest.mark.parametrize("word", ["الچلبي", "گژیک", "ٱللہ", "Şağlam", "Nguyễn", "🏆", "❤️", "🇰🇼", "Кубок", "麻将"])
def test_a_word_is_drawn_whole_in_one_font_with_no_empty_box(word):
    (run,) = runs(word)
    assert run.text == word
    assert all(glyph.codepoint for glyph, _ in lettering._shape(run))


def test_every_letter_that_a_name_may_hold_has_a_font():
    def is_allowed(char):
        return names.tidy(char) == char and names._ALPHABET.fullmatch(names.fold(char))

    letters = filter(is_allowed, map(chr, range(0x21, 0x10000)))
    assert [char for char in letters if char.isalpha() and not runs(char)] == []


@pytest.mark.parametrize(
    ("text", "base", "order"),
    [
        ("كأس Gulf Cup 26 الأول", "rtl", "الأول Gulf Cup 26 كأس"),
        ("كأس 2025-26 (أ)", "rtl", ")أ( 2025-26 كأس"),
        ("\u2068أبو علي\u2069’s kill, 9 steps.", "ltr", "علي أبو’s kill, 9 steps."),
        ("قتل \u2068Abu Ali\u2069، 9 خطوات.", "rtl", ".خطوات 9 ،Abu Ali قتل"),
    ],
)
def test_words_are_laid_out_in_reading_order(text, base, order):
    assert "".join(run.text for run in runs(text, base)) == order


@pytest.mark.parametrize("name", ["W" * 20, "W" * 30, "ش" * 30])
def test_a_long_name_keeps_to_its_room(name):
    line = lettering.set_line(name, 34, 320, rtl=False)
    rightmost = max(map(int, re.findall(r"[ML](-?\d+)", line.path)))
    assert 280 < rightmost * line.scale <= 321


def test_a_shared_links_language_reaches_what_its_page_fetches_and_its_preview(client, match):
    link = f"http://testserver/t/{match.code}/?lang=ar"
    page = client.get(link).text
    assert f'<meta property="og:url" content="{link}">' in page
    assert client.get(re.search(r'data-from="(.+?)"', page)[1])["Content-Language"] == "ar"
    for accept, language in [("*/*", "ar"), ("text/html", "en")]:
        assert client.get("/rules/", headers={"Referer": link, "Accept": accept})["Content-Language"] == language


def test_nothing_leads_an_outsider_to_a_private_matchs_picture(client, match):
    assert match.code not in client.get("/players/Salem/").text
    assert client.get(f"/t/{new_match().code}/picture.png").status_code == 403


@pytest.mark.parametrize("seed", range(6))
def test_the_highlights_are_true_of_the_match(seed):
    rules = engine.CLASSIC if seed % 2 else engine.DUELS["complex"]
    outcome = play_match(rules, shuffler(seed), [LEVELS["medium"]] * 2)
    found, whole = highlights_of(rules, outcome.facts(), outcome.winner), list(moments(outcome.facts()))
    assert found.wall.marbles == max(len(wall) for one in whole for wall in walls(rules, one.board))
    scores = [(marbles_safe(one.board, outcome.winner), marbles_safe(one.board, 1 - outcome.winner)) for one in whole]
    deficit = max(theirs - ours for ours, theirs in scores)
    assert (found.comeback[1] - found.comeback[0] == deficit) if deficit >= 2 else found.comeback is None
    move = whole[found.turning_point.version - 1].facts[0]
    assert (move["seat"], move["seat"] % 2) == (found.turning_point.seat, outcome.winner)
    assert found.turning_point.kind != "kill" or any(leg["kills"] for leg in move["legs"])


def test_a_match_that_is_given_up_has_a_turning_point_only_once_a_move_was_worth_more_than_its_card():
    rules = engine.DUELS["classic"]
    facts = play_match(rules, shuffler(1), [LEVELS["medium"]] * 2).facts()
    ends = [place for place, fact in enumerate(facts) if "at" in fact][1:]
    points = [highlights_of(rules, facts[:end], 0).turning_point for end in ends]
    assert points[0] is None
    assert min(point.steps for point in points if point) > 13
