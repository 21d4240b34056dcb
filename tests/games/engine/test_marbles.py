"""How marbles move, rule by rule."""

from pathlib import Path

import pytest

from tests.support.positions import boards

LINES = Path(__file__).with_name("rule-cases.txt").read_text().splitlines()
EXAMPLES = [line.split(" => ") for line in LINES if line and not line.startswith("#")]


@pytest.mark.parametrize(("position", "results"), EXAMPLES, ids=[position for position, _ in EXAMPLES])
def test_worked_example(position, results):
    assert boards(position) == ([] if results == "none" else sorted(results.split(" | ")))


class TestEveryRuleSet:
    @pytest.mark.parametrize("name", ["classic", "complex", "joker"])
    @pytest.mark.parametrize(
        ("rank", "steps"), [("2", 2), ("3", 3), ("6", 6), ("8", 8), ("9", 9), ("10", 10), ("Q", 12)]
    )
    def test_a_plain_card_goes_forward_by_its_number(self, name, rank, steps):
        assert boards(f"{name} 30/-/-/- 0 {rank}") == [f"{30 + steps}/-/-/-"]

    def test_each_seat_fields_onto_its_own_base(self):
        fielded = [boards(f"classic -/-/-/- {seat} A") for seat in range(4)]
        assert fielded == [["0/-/-/-"], ["-/19/-/-"], ["-/-/38/-"], ["-/-/-/57"]]

    def test_the_track_is_a_ring(self):
        assert boards("classic -/73/-/- 1 6") == ["-/3/-/-"]

    def test_a_marble_never_goes_round_again(self):
        assert boards("classic 74/-/-/- 0 6") == []

    def test_a_safe_marble_may_go_deeper_but_not_past_or_onto_another(self):
        assert boards("classic S1/-/-/- 0 3") == ["S4/-/-/-"]
        assert boards("joker S1,S3/-/-/- 0 2") == boards("joker S1,S3/-/-/- 0 3") == []

    def test_safe_zones_are_private(self):
        assert boards("classic 74/S2/S2/S2 0 2") == ["S2/S2/S2/S2"]

    def test_a_safe_marble_cannot_be_swapped_or_pushed(self):
        assert boards("joker S1/30/-/- 0 J") == boards("joker 30/S1/-/- 0 J") == []
        assert boards("complex -/-/S1/- 0 5") == []

    def test_a_finished_player_treats_the_partners_colour_as_their_own(self):
        assert boards("classic S1,S2,S3,S4/10/40,42/- 0 3") == ["S1,S2,S3,S4/10/40,45/-"]
        assert boards("joker S1,S2,S3,S4/10/40/- 0 J") == ["S1,S2,S3,S4/40/10/-"]


class TestClassic:
    def test_an_ace_fields_or_moves_one_or_eleven(self):
        assert boards("classic 30/-/-/- 0 A") == ["0,30/-/-/-", "31/-/-/-", "41/-/-/-"]

    def test_a_king_only_fields(self):
        assert boards("classic 30/-/-/- 0 K") == ["0,30/-/-/-"]

    def test_landing_kills_an_opponent_the_partner_or_ones_own(self):
        assert boards("classic 10/13/-/- 0 3") == boards("classic 10/-/13/- 0 3") == ["13/-/-/-"]
        assert "13/-/-/-" in boards("classic 10,13/-/-/- 0 3")

    def test_a_marble_on_its_own_base_cannot_be_killed_or_passed_from_either_side(self):
        assert boards("classic 16/19/-/- 0 3") == boards("classic 16/19/-/- 0 6") == []
        assert boards("classic 23/19/-/- 0 4") == boards("classic 21/19/-/- 0 4") == []

    def test_another_seats_base_gives_no_protection(self):
        assert boards("classic 16/-/-/19 0 3") == ["19/-/-/-"]

    def test_front_marble_of_a_wall_cannot_be_killed(self):
        assert boards("classic 20/27/-/28 0 8") == boards("classic 32/27/-/28 0 4") == []

    def test_rear_marble_of_a_wall_can_be_killed(self):
        assert boards("classic 24/27/28/29 0 3") == ["27/-/28/29"]

    def test_a_wall_cannot_be_passed_backwards(self):
        assert boards("classic 30/27/-/28 0 4") == []

    def test_a_wall_stands_across_the_end_of_the_numbering(self):
        assert boards("classic -/72/75/0 1 6") == []
        assert boards("classic -/10/75/0 1 J") == ["-/75/10/0"]

    def test_an_owner_cannot_swap_its_front_marble(self):
        assert boards("classic 28/27,40/-/- 0 J") == []

    def test_a_rear_marble_may_turn_in_at_its_gate(self):
        assert boards("classic 74/75/-/- 0 2") == ["S2/75/-/-"]

    def test_safe_cells_form_no_walls(self):
        assert boards("classic S1/75/-/70 3 6") == ["S1/75/-/0"]

    def test_no_marble_backs_past_its_own_colour(self):
        assert boards("classic 10,12/-/-/- 0 4") == ["6,12/-/-/-"]

    def test_a_swap_passes_nothing(self):
        assert "12,30/10/-/-" in boards("classic 10,12/30/-/- 0 J")

    def test_fielding_kills_even_a_front_marble(self):
        assert boards("classic -/75/-/0 0 K") == ["0/75/-/-"]

    def test_a_marble_between_its_gate_and_base_has_the_whole_lap_ahead(self):
        assert boards("classic 3/-/-/- 0 4") == ["75/-/-/-"]
        assert boards("classic 75/-/-/- 0 2") == ["1/-/-/-"]


class TestSevens:
    def test_a_seven_can_make_room_in_the_safe_zone_and_then_fill_it(self):
        assert "S1,S4/-/-/-" in boards("classic 71,S1/-/-/- 0 7")

    def test_a_seven_is_not_split_with_the_partners_marble(self):
        assert boards("classic 10/-/40/- 0 7") == ["17/-/40/-"]

    def test_a_seven_that_finishes_a_colour_cannot_go_on_with_the_partners(self):
        assert boards("classic 74,S2,S3,S4/-/40/- 0 7") == []

    def test_a_seven_is_split_over_exactly_two_marbles(self):
        found = boards("classic 10,30,50/-/-/- 0 7")
        assert len(found) == 3 + 3 * 6
        assert "11,32,54/-/-/-" not in found

    def test_the_first_part_can_open_a_wall_for_the_second(self):
        assert "12,16/-/-/-" in boards("classic 10,11/-/-/- 0 7")

    def test_all_seven_steps_must_be_used(self):
        assert boards("classic 10,S3/-/-/- 0 7") == ["16,S4/-/-/-", "17,S3/-/-/-"]
        assert boards("classic 74,S4/-/-/- 0 7") == []

    def test_the_first_part_cannot_kill_the_second_marble(self):
        assert boards("classic 10,13/14/15/- 0 7") == []

    def test_the_second_part_may_kill_the_first(self):
        assert "15/-/-/-" in boards("classic 10,13/-/-/- 0 7")


class TestComplex:
    def test_a_sweep_kills_every_colour_and_goes_through_walls(self):
        assert "33/-/-/-" in boards("complex 20,22/25/26/33 0 K")

    def test_a_sweep_stops_for_a_marble_on_its_own_base(self):
        assert boards("complex 6/19/-/- 0 K") == ["0,6/19/-/-"]

    def test_a_sweep_turns_in_at_the_gate_but_not_past_a_safe_marble(self):
        assert boards("complex 63/70,75/-/- 0 K") == ["0,63/70,75/-/-", "S2/75/-/-"]
        assert boards("complex 63,S1/-/-/- 0 K") == ["0,63,S1/-/-/-"]

    def test_a_front_marble_can_be_pushed_and_a_rear_one_cannot(self):
        assert boards("complex -/27/-/28 0 5") == ["-/27/-/33"]

    def test_a_pushed_marble_cannot_pass_its_own_colour(self):
        assert boards("complex -/25,27/-/- 0 5") == ["-/25,32/-/-"]

    def test_a_pushed_marble_kills_even_the_pushers(self):
        assert "-/30/-/-" in boards("complex 30/25/-/- 0 5")

    def test_a_pushed_partner_needs_the_exact_count(self):
        assert boards("complex -/-/36/- 0 5") == []


class TestJoker:
    def test_ones_own_team_cannot_be_landed_on(self):
        assert boards("joker 10,13/-/16/- 0 3") == []

    def test_any_marble_may_be_passed(self):
        assert "17,22/19/20/21" in boards("joker 16,17/19/20/21 0 6")

    def test_the_base_gives_no_protection_from_a_swap(self):
        assert boards("joker 0/19/-/- 0 J") == ["19/0/-/-"]

    def test_going_back_crosses_other_seats_bases(self):
        assert boards("joker 20/-/-/- 0 4") == ["16/-/-/-", "24/-/-/-"]
