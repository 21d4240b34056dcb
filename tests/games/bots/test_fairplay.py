import json
import math
import random
from dataclasses import replace
from io import StringIO

import numpy as np
import pytest
from django.core.management import CommandError, call_command

from games import engine
from games.bots import LEVELS, fairplay
from games.bots.coach.turns import turns_of
from games.bots.fairplay import ENOUGH, Question, Score, Sign
from games.bots.fairplay.deals import Deal
from games.bots.fairplay.supposing import Supposing
from games.bots.value.network import network_for
from games.engine.snapshot import dump_rules
from jackaroo_site.devtools.benchmarks import suspects
from tests.support import forging

DUEL = engine.DUELS["classic"]
MEDIUM = suspects.plain(LEVELS["medium"])


def total(rules, players, asked, games):
    played = [suspects.play(rules, str(number), players).facts() for number in range(games)]
    found = [fairplay.examine(dump_rules(rules), facts, asked) for facts in played]
    return [sum((game[question] for game in found), Score()) for question in asked]


def examine(*files):
    out, errors = StringIO(), StringIO()
    call_command("examine", *map(str, files), stdout=out, stderr=errors)
    return out.getvalue().splitlines(), errors.getvalue()


def saved(folder, name, record):
    (folder / name).write_bytes(forging.saved(record))
    return folder / name


def test_a_fair_bet_that_is_looked_at_after_every_game_keeps_its_odds():
    chance = random.Random(1)
    careers = [fairplay.odds(chance.gauss(-0.5, 1) for _ in range(100)) for _ in range(2000)]
    assert 0 < sum(odds >= 20 for odds in careers) < 2000 / 20


def test_an_honest_past_hides_nothing_and_no_run_overflows():
    assert fairplay.odds([-3] * 90 + [3] * 5) > ENOUGH[Sign.SHARING]
    assert math.isfinite(fairplay.odds([900] * 900))
    assert [fairplay.rounded(odds) for odds in (1, 59.9, 1999, 1e100)] == [1, 50, 1000, 1_000_000]


def test_whatever_the_move_it_scores_nothing_on_average_over_the_possible_hands(monkeypatch):
    """The test's fairness, exactly: each of the hands takes its turn as the true one."""
    facts = suspects.play(engine.CLASSIC, "fair", [MEDIUM] * 4).facts()
    deal = Deal(engine.CLASSIC, facts, 7)
    decision = next(one for one in deal.decisions if deal._fit(one, (one.turn.seat + 2) % 4, 8).variance > 0.001)
    other = (decision.turn.seat + 2) % 4
    deal.turns = [decision.turn]
    hands, _ = Supposing(decision.view, deal.network).possible_hands(other, decision.turn.before.hands[other], 8)
    excesses = []
    for first in range(len(hands)):
        turned = hands[first:] + hands[:first], np.ones(len(hands))
        monkeypatch.setattr(Supposing, "possible_hands", lambda *_, turned=turned: turned)
        excesses.append(deal._fit(decision, other, 8).excess)
    assert max(excesses) > 0.01
    assert sum(excesses) == pytest.approx(0, abs=1e-3)


def test_a_hand_with_which_a_play_made_no_sense_is_taken_to_be_unlikely():
    facts = suspects.play(engine.CLASSIC, "read", [suspects.plain(LEVELS["hard"]), MEDIUM] * 2).facts()
    true = others = 0
    for turn in [turn for turn in turns_of(facts) if turn.seat == 0]:
        view, card = turn.view(engine.CLASSIC), turn.move["card"]
        public = Supposing(view._replace(hand=()), network_for(engine.CLASSIC))
        chances = public.chances_of(turn, [view.hand, (card, *["AS", "JS", "4S", "7S"][: len(view.hand) - 1])])
        true, others = true + chances[0], others + chances[1]
    assert true > 1.1 * others


def test_partners_who_share_stand_out_and_their_honest_rivals_do_not():
    """Neither uses a network, so the games are the same on every processor."""
    pairs = [Question(Sign.SHARING, 0, 2), Question(Sign.SHARING, 1, 3)]
    cheats, honest = total(engine.CLASSIC, [suspects.planner, MEDIUM] * 2, pairs, 5)
    assert cheats.z > 2 > abs(honest.z)


def test_a_duellist_who_sees_the_other_hand_stands_out():
    asked = [Question(Sign.PEEKING, 0, 1), Question(Sign.PEEKING, 1, 0)]
    cheat, honest = total(DUEL, [suspects.searcher(network_for(DUEL), 1), MEDIUM], asked, 4)
    assert cheat.z > 3 > abs(honest.z)


def test_what_the_clock_or_a_stand_in_played_is_not_examined():
    facts = forging.honest("classic", events=60)["events"]
    for move in (fact for fact in facts if fact["type"] == "move"):
        move["by"] = ["clock", "stand_in", "player", "bot"][move["seat"]]
    assert {one.turn.seat for number in range(3) for one in Deal(engine.CLASSIC, facts, number).decisions} == {2, 3}


def test_only_so_much_of_a_long_match_is_examined(monkeypatch):
    rules = replace(engine.CLASSIC, rounds_to_win=5)
    facts = suspects.play(rules, "long", [suspects.plain(LEVELS["easy"])] * 4).facts()
    monkeypatch.setattr(Deal, "answer", lambda deal, _: Score(choices=len(deal.turns)))
    [score] = fairplay.examine(dump_rules(rules), facts, [Question(Sign.BOT, 0)]).values()
    assert len(facts) > 1500
    assert score.choices == pytest.approx(fairplay.MOST_MOVES[Sign.BOT], rel=0.2)


@pytest.mark.parametrize("name", forging.RULES)
def test_examine_reads_every_kind_of_record_and_counts_a_match_once(tmp_path, name):
    file = saved(tmp_path, "a.json", forging.honest(name, events=50))
    lines, errors = examine(file, file)
    found = json.loads(lines[-1])
    assert (found["assisted"], found["flagged"], len(found["sharing"])) == ([False] * 4, [False] * 2, 2)
    assert errors == f"{file} repeats an earlier match, and is left out.\n"


@pytest.mark.parametrize("copier", [suspects.plain(LEVELS["hard"]), suspects.hinted])
def test_examine_names_the_seat_that_copies(tmp_path, monkeypatch, copier):
    monkeypatch.setitem(fairplay.MOST_MOVES, Sign.PEEKING, 0)
    record = forging.honest("duel") | {"rules": dump_rules(DUEL)}
    games = [suspects.play(DUEL, str(number), [MEDIUM, copier]).facts() for number in range(5)]
    lines, errors = examine(*(saved(tmp_path, f"{n}.json", record | {"events": game}) for n, game in enumerate(games)))
    assert json.loads(lines[-1]) == {"sharing": [0, 0], "assisted": [False, True, False, False], "flagged": [False] * 2}
    assert sum("This would open a case" in line for line in lines) == 1
    assert "may have been altered" in errors


@pytest.mark.parametrize(
    ("path", "value", "why"),
    [
        (["format"], "x", "format is missing"),
        (["rules"], {"moon": True}, "rules or moves are damaged"),
        (["events", 0, "board"], "99", "rules or moves are damaged"),
        (["events", 8, "legs"], 3, "rules or moves are damaged"),
    ],
)
def test_examine_says_what_is_wrong_with_a_file(tmp_path, path, value, why):
    record = forging.honest("joker", events=20)
    forging.put(record, path, value)
    with pytest.raises(CommandError, match=f"cannot examine .*bad.json: .*{why}") as raised:
        examine(saved(tmp_path, "bad.json", record))
    assert raised.value.returncode == 2


def test_the_benchmark_reports_on_a_cheat_and_keeps_its_games(tmp_path):
    out = StringIO()
    options = ["--kinds", "simple_sharing", "--games", "1", "--worth", "2", "--cache", str(tmp_path)]
    call_command("bench", "fairplay", *options, stdout=out)
    figures = json.loads(out.getvalue().splitlines()[-1])
    assert {"simple_sharing_wins", "simple_sharing_sharing_flagged_in_10"} < set(figures)
    assert len(list(tmp_path.iterdir())) == 3
