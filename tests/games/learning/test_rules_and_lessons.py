import re

import pytest

from accounts.models import User
from games.layout import layout
from games.learning import tutorial
from games.learning.diagrams import diagram

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(("language", "heading"), [("en", "How to play Jackaroo"), ("ar", "كيف تلعب جاكارو")])
def test_the_rules_need_no_script_and_can_be_indexed_in_each_language(client, language, heading):
    page = client.get(f"/rules/?lang={language}").text

    assert f"<h1>{heading}</h1>" in page
    for chapter in ("basics", "classic", "complex", "joker", "tips", "questions"):
        assert f'id="{chapter}"' in page
    assert page.count('class="card-table"') == 3
    assert page.count("<figcaption>") >= 10
    assert re.search(rf'rel="canonical" href="[^"]*/rules/\?lang={language}"', page)
    assert "noindex" not in page


def test_the_rules_are_drawn_the_same_in_every_language(client):
    """Arabic's own way of writing numbers must not reach a coordinate."""
    arabic, english = (client.get(f"/rules/?lang={language}").text for language in ("ar", "en"))
    pictures = re.compile(r'<svg class="board-art".*?</svg>', re.DOTALL)
    assert pictures.findall(arabic) == pictures.findall(english) != []


def test_a_diagram_shows_the_path_the_victims_and_all_sixteen_marbles():
    drawn, track = diagram("complex 1/6/-/7,12 0 K", "14/-/-/-"), layout(2).track
    [trail] = drawn.trails

    assert trail.steps == list(track[2:15])
    assert trail.kills == [track[6], track[7], track[12]]
    assert drawn.walls == [[track[6], track[7]]]
    assert len(drawn.marbles) == 16


def test_a_diagram_of_an_illegal_move_is_an_error():
    with pytest.raises(ValueError, match="not enough values"):
        diagram("classic 4/8/-/9 0 8", "12/8/-/9")


def test_each_lesson_is_passed_by_the_kind_of_move_that_it_teaches():
    passing = [
        {move["kind"] for move in lesson["view"]["moves"] if lesson["outcomes"][move["id"]]["right"]}
        for lesson in tutorial.lessons()
    ]
    kinds = ["field", "forward", "forward", "forward", "swap", "back", "split", "forward"]
    assert passing == [{kind} for kind in kinds]


def test_the_wall_lesson_has_a_card_that_the_wall_stops():
    assert tutorial.lessons()[3]["view"]["dead"]["9D"] == "wall"


def test_the_tutorial_makes_no_user(client):
    assert client.get("/learn/").status_code == 200
    assert not User.objects.exists()
