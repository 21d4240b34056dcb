"""What players are told of the rules in force is what the engine plays."""

from dataclasses import replace

import pytest
from django.template.loader import render_to_string

from games import wording
from games.engine import CLASSIC, COMPLEX, JOKER, RULE_SETS
from games.house_rules import HOUSE_RULES, house_differences, idle_switches

BASES = pytest.mark.parametrize("base", RULE_SETS.values(), ids=RULE_SETS)


def told(rules):
    return render_to_string("games/rules/in_force.html", {"rules": rules}) + str(wording.long_powers(rules))


@BASES
def test_a_standard_rule_set_has_no_house_differences(base):
    assert house_differences(replace(base, rounds_to_win=3)) == idle_switches(base) == []


@BASES
@pytest.mark.parametrize("field", HOUSE_RULES)
def test_every_switch_that_changes_play_changes_what_players_are_told(base, field):
    rules = replace(base, **{field: not getattr(base, field)})
    if field in idle_switches(rules):
        assert (house_differences(rules), told(rules)) == ([], told(base))
    else:
        (line,) = house_differences(rules)
        assert line.endswith(".")
        assert told(rules) != told(base)


def test_a_difference_is_told_from_the_side_of_its_own_rule_set():
    assert house_differences(replace(CLASSIC, walls=False)) == ["There are no walls."]
    assert house_differences(replace(JOKER, walls=False)) == []


def test_a_switch_is_idle_while_nothing_that_it_needs_is_on():
    assert idle_switches(replace(CLASSIC, king_sweeps=True, strike_random=True)) == ["king_sweeps", "strike_random"]
    assert idle_switches(replace(CLASSIC, queen_strikes=True, strike_random=True)) == []


def test_a_cards_text_follows_the_switches():
    powers = wording.long_powers(replace(COMPLEX, kill_own_team=False, seven_splits_any=True, strike_random=True))
    assert "every opponent" in powers["K"][1]
    assert "any number" in powers["7"][1]
    assert "random" in powers["10"][1]
    assert wording.short_powers(replace(CLASSIC, queen_strikes=True))["Q"] == ["12", "Strike"]
