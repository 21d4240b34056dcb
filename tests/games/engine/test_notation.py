import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games import engine
from games.engine.notation import NotationError, read_board, read_position, write_board
from tests.support.positions import random_board

BOARDS = st.randoms(use_true_random=True).map(random_board)
PIECES = [*"0127 ,/-SAKXs\t\x00٧۴²ß\u200f\ud800", "classic ", "joker ", "10", "75", "76", "S4", "-/-/-/-"]


@pytest.mark.parametrize(
    "line",
    [
        "CLASSIC 5,12,s4/-/40/- 0 a",
        "  classic\t5,12,S4/-/40/-   0  A \r\n",
        "classic 5, 12 ,S4 / - / 40 / - 0 A",
        "classic ٥،١٢،S٤/-/٤٠/- ٠ A",
        "classic ۵,۱۲,S۴/-/۴۰/- ۰ A",
        "\ufeffclassic\u00a0\u200f5,12,S4/–/40/— \u200e0 A",
        "classic S4,12,05/-/40/- 0 Ａ",
    ],
)
def test_a_position_is_read_as_people_type_it(line):
    assert read_position(line) == (engine.CLASSIC, read_board("5,12,S4/-/40/-"), 0, ("AS",))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("", "expected 4 words"),
        ("classic -/-/-/- 0", "found 3"),
        ("ludo -/-/-/- 0 A", "unknown rule set 'ludo'"),
        ("classic -/-/- 0 A", "4 groups"),
        ("classic 5//-/- 0 A", "seat 1 has an empty group"),
        ("classic 76/-/-/- 0 A", "unknown cell '76'"),
        ("classic -1/-/-/- 0 A", "unknown cell '-1'"),
        ("classic -/S5/-/- 0 A", "unknown cell 'S5' for seat 1"),
        ("classic 5/5/-/- 0 A", "two marbles are on cell 5"),
        ("classic S1,S1/-/-/- 0 A", "two marbles are on cell S1"),
        ("classic 1,2,3,4,S1/-/-/- 0 A", "seat 0 has 5 marbles"),
        ("classic -/-/-/- 4 A", "unknown seat '4'"),
        ("classic -/-/-/- 0 1", "unknown rank '1'"),
        ("classic -/-/-/- 0 X", "unknown rank 'X'"),
        ("classic -/-/-/- 0 A,K", "expected one rank"),
        pytest.param("classic " + "1," * 600, "longer than 1000", id="long"),
    ],
)
def test_an_impossible_position_is_refused_with_its_cause(line, cause):
    with pytest.raises(NotationError, match=cause):
        read_position(line)


def test_a_hand_takes_a_different_card_for_each_rank():
    assert read_position("joker -/-/-/- 0 7,x,7,X", whole_hand=True).hand == ("7S", "X1", "7H", "X2")


@pytest.mark.parametrize(("hand", "cause"), [("X,X,X", "only 2 cards"), ("2,3,4,5,6", "at most 4"), ("A,", "rank ''")])
def test_an_impossible_hand_is_refused(hand, cause):
    with pytest.raises(NotationError, match=cause):
        read_position(f"joker -/-/-/- 0 {hand}", whole_hand=True)


@given(BOARDS)
def test_a_board_is_written_as_it_was_read(text):
    assert write_board(read_board(text)) == text


@st.composite
def damaged_lines(draw):
    line = f"{draw(st.sampled_from(list(engine.RULE_SETS)))} {draw(BOARDS)} 1 7"
    at = draw(st.integers(0, len(line)))
    return line[:at] + draw(st.sampled_from(PIECES) | st.text(max_size=2)) + line[at + draw(st.integers(0, 2)) :]


@settings(max_examples=400)
@given(st.text() | st.lists(st.sampled_from(PIECES)).map("".join) | damaged_lines(), st.booleans())
def test_any_text_is_either_refused_with_a_cause_or_leads_to_possible_boards(line, whole_hand):
    try:
        rules, board, seat, hand = read_position(line, whole_hand=whole_hand)
    except NotationError:
        return
    for move in engine.hand_moves(rules, board, seat, hand):
        after = engine.board_after(board, move)
        assert read_board(write_board(after)) == after
