"""Each remark is checked against its position by a second reading, which works on the notation's cells."""

import random
import re
from collections import Counter
from dataclasses import replace

import pytest
from django.utils import translation

from games import coach_wording
from games.bots import remarks
from games.bots.coach.turns import turns_of
from games.bots.remarks import explain
from games.engine import CLASSIC, COMPLEX, GAMES, JOKER, Kind, board_after, card_moves, seat_view, trace
from games.engine.board import cells
from games.engine.notation import write_board
from jackaroo_site.devtools.benchmarks.accuracy import reviewed
from tests.support.positions import random_game, state_of
from training import collection


class Seen:
    def __init__(self, view, move):
        self.view, self.move, self.rules, self.seat = view, move, view.rules, view.seat
        self.board = board_after(view.board, move)
        self.colour = view.rules.colour_played(view.board, view.seat)
        self.kept = [card for card in view.hand if card != move.card]
        self.ours = [colour for colour in view.rules.seats if colour % 2 == view.seat % 2]
        self.theirs = [colour for colour in view.rules.seats if colour not in self.ours]
        self.base = view.rules.bases[self.colour]

    def track(self, colours, board=None):
        return {cell for colour in colours for cell in cells((board or self.board)[colour]) if cell < 76}

    def safe(self, board=None):
        return [cell - 75 for cell in cells((board or self.board)[self.colour]) if cell >= 76]

    def out(self, colours, board=None):
        return sum(len(cells((board or self.board)[colour])) for colour in colours)

    def to_gate(self, colour, board=None):
        return Counter((self.rules.gates[colour] - cell) % 76 for cell in self.track([colour], board))

    def gained(self, colour):
        return sum(self.to_gate(colour, self.view.board).elements()) - sum(self.to_gate(colour).elements())

    def holds_back(self, colour):
        """A marble of that colour has a wall with one of ours in it within 12 steps."""
        every, own = self.track(self.rules.seats), self.track([self.colour])
        walled = {cell for cell in own if {(cell + 1) % 76, (cell - 1) % 76} & every}
        return any(0 < (cell - at) % 76 <= 12 + len(every) for cell in walled for at in self.track([colour]))

    def boards(self):
        moves = card_moves(self.rules, self.board, self.seat, self.rules.one_of_each_face.values())
        return [board_after(self.board, move) for move in moves]

    def can_cut(self):
        backs = [move for move in card_moves(self.rules, self.board, self.seat, ["4S"]) if move.kind is Kind.BACK]
        return any(0 < (move.routes[0].start - self.rules.gates[move.routes[0].colour]) % 76 <= 4 for move in backs)

    def runs_in(self, board, hand):
        for move in card_moves(self.rules, board, self.seat, hand):
            after, rest = board_after(board, move), [card for card in hand if card != move.card]
            if len(self.safe(after)) > len(self.safe()) or self.runs_in(after, rest):
                return True
        return False

    def named(self, colour, place):
        """The cell of the marble that a player would take this for, on the board before the move."""
        if place == "new" or place[0] == "S":
            return -1 if place == "new" else 75 + int(place[1])
        running = sorted(self.track([colour], self.view.board), key=lambda at: (self.rules.gates[colour] - at) % 76)
        assert len(running) in {"only": {1}, "middle": {3}, "second": {4}, "third": {4}}.get(place, {2, 3, 4})
        return running[{"rear": -1, "middle": 1, "second": 1, "third": 2}.get(place, 0)]

    def then(self, card):
        assert card in self.kept
        return [(move, board_after(self.board, move)) for move in card_moves(self.rules, self.board, self.seat, [card])]


def is_exposed(bad, facts):
    view, colour, card = bad.view, facts["colour"], facts["with"]
    face, rules = bad.rules.faces[card], bad.rules
    holders = [seat for seat in bad.theirs if rules.colour_played(bad.board, seat) == colour and view.hand_sizes[seat]]
    assert any(face not in view.lacks[seat] for seat in holders)
    assert any(rules.faces[other] == face for other in rules.deck if other not in view.hand + view.fire)
    victims = [one for one in bad.ours if one == facts["marble"][0]]
    assert any(
        bad.out(victims, board_after(bad.board, move)) < bad.out(victims)
        for move in card_moves(rules, bad.board, colour, [card])
    )
    gaps = {(ours - theirs) % 76 for ours in bad.track(victims) for theirs in bad.track([colour])}
    checks = {
        "forward": facts["steps"] in gaps,
        "back": 76 - facts["steps"] in gaps,
        "field": rules.bases[colour] in bad.track(victims),
    }
    return checks.get(facts["how"], min(gaps, default=76) <= 13)


def is_true(kind, facts, good, bad):
    before, colour, steps, other = good.view.board, facts.get("colour"), facts.get("steps"), facts.get("with")
    partner = (good.seat + 2) % 4
    checks = {
        "win": lambda: all(cells(good.board[one]) == (76, 77, 78, 79) for one in good.ours),
        "kill": lambda: (
            colour in good.theirs
            and good.out([colour]) < good.out([colour], before)
            and steps == (good.rules.gates[colour] - good.named(*facts["rival"])) % 76
        ),
        "own_kill": lambda: (
            bad.out([victim := facts["marble"][0]]) < bad.out([victim], before) + (bad.move.kind is Kind.FIELD)
            and good.out(good.ours) >= good.out(good.ours, before)
        ),
        "enter": lambda: len(good.safe()) > len(good.safe(before)),
        "pack": lambda: sum(good.safe()) > sum(good.safe(before)) and 4 in good.safe(),
        "gap": lambda: steps == len(set(range(min(bad.safe()), 5)) - set(bad.safe())) > 0,
        "back_four": lambda: good.gained(good.colour) > 60 and steps in good.to_gate(good.colour),
        "swap": lambda: good.gained(good.colour) == steps > 0 and good.board[colour] != before[colour],
        "swap_back": lambda: colour in good.theirs and good.gained(colour) == -steps < 0,
        "partner_swap": lambda: good.gained(partner) == steps > 0,
        "exposed": lambda: is_exposed(bad, facts),
        "wall_blocks": lambda: good.rules.walls and good.holds_back(colour),
        "opens_wall": lambda: good.rules.walls and good.holds_back(colour) and bad.board != before,
        "wall_protects": lambda: any((at - 1) % 76 in good.track(good.rules.seats) for at in good.track([good.colour])),
        "leaves_base": lambda: (
            good.base in good.track([good.colour], before) - bad.track([good.colour])
            and any((good.base - at) % 76 <= 12 for at in good.track([colour]))
        ),
        "blocks_partner": lambda: (
            bad.base in bad.track([bad.seat]) and any((bad.base - at) % 76 <= 12 for at in bad.track([partner]))
        ),
        "field": lambda: good.out([good.colour]) == good.out([good.colour], before) + 1,
        "strike": lambda: good.move.kind is Kind.STRIKE and colour == (good.seat + 1) % good.rules.players,
        "spends_fielder": lambda: (
            [card for card in bad.view.hand if card in bad.rules.fielders] == [other] and bad.out([bad.colour]) < 4
        ),
        "next_enter": lambda: any(len(good.safe(after)) > len(good.safe()) for _, after in good.then(other)),
        "next_back_four": lambda: any(
            move.kind is Kind.BACK and min(good.to_gate(move.routes[0].colour, after)) < 4
            for move, after in good.then(other)
        ),
        "next_kill": lambda: any(good.out(good.theirs, after) < good.out(good.theirs) for _, after in good.then(other)),
        "forced_kill": lambda: all(
            bad.out(bad.ours, after) < bad.out(bad.ours) + (move.kind is Kind.FIELD) for move, after in bad.then(other)
        ),
        "forced_back": lambda: {move.kind for move, _ in bad.then(other)} == {Kind.BACK},
        "runs_in": lambda: good.runs_in(good.board, good.kept),
        "approach": lambda: (
            steps in good.to_gate(good.colour) and any(len(good.safe(one)) > len(good.safe()) for one in good.boards())
        ),
        "hunts": lambda: (
            any((at + steps) % 76 in good.track([colour]) for at in good.track(good.ours))
            and any(good.out([colour], one) < good.out([colour]) for one in good.boards())
        ),
        "leaves_short_way": lambda: good.can_cut() and not bad.can_cut(),
        "swap_helps": lambda: colour in good.theirs and bad.gained(colour) == steps > 0,
        "stuck": lambda: not bad.then(other),
        "spends": lambda: bad.move.card == other and other[:-1] in {card[:-1] for card in good.kept},
        "goes_back": lambda: bad.gained(bad.colour) <= -steps or bad.out(bad.ours) < bad.out(bad.ours, before),
        "ground": lambda: good.move.kind is Kind.FORWARD and steps in good.to_gate(good.colour),
        "judgement": lambda: True,
    }
    return checks[kind]()


def is_avoided(kind, facts, good):
    """What a fault says in praise, of the better move alone."""
    before, other = good.view.board, facts.get("with")
    nexts = [good.then(card) for card in good.kept]

    def gaps(board):
        return len(set(range(min(good.safe(board), default=5), 5)) - set(good.safe(board)))

    def is_out_of_reach():
        colour, start = facts["marble"][0], good.named(*facts["marble"])
        cell = next((way.end for way in good.move.routes if (way.colour, way.start) == (colour, start)), start)
        seen = good.view.hand + good.view.fire
        for rival in good.theirs:
            if good.rules.colour_played(good.board, rival) == facts["colour"] and good.view.hand_sizes[rival]:
                cards = [one for one in good.rules.deck if one not in seen]
                cards = [one for one in cards if good.rules.faces[one] not in good.view.lacks[rival]]
                legs = [
                    leg for move in card_moves(good.rules, good.board, rival, cards) for leg in trace(good.board, move)
                ]
                if any((colour, cell) in leg.kills for leg in legs):
                    return False
        return cell in cells(good.board[colour])

    return {
        "exposed": is_out_of_reach,
        "own_kill": lambda: good.out(good.ours) >= good.out(good.ours, before),
        "gap": lambda: gaps(good.board) <= gaps(before),
        "opens_wall": lambda: good.holds_back(facts["colour"]),
        "leaves_base": lambda: good.named(*facts["marble"]) == good.base in good.track([good.colour]),
        "blocks_partner": lambda: good.base not in good.track([good.colour]),
        "spends_fielder": lambda: [card for card in good.kept if card in good.rules.fielders] == [other],
        "forced_kill": lambda: (
            not any(
                ways and all(good.out(good.ours, after) < good.out(good.ours) for _, after in ways) for ways in nexts
            )
        ),
        "forced_back": lambda: (
            not any(
                ways
                and all(
                    move.kind is Kind.BACK and (good.rules.gates[good.colour] - move.routes[0].start) % 76 <= 12
                    for move, _ in ways
                )
                for ways in nexts
                if good.rules.colour_played(good.board, good.seat) == good.colour
            )
        ),
        "leaves_short_way": good.can_cut,
        "stuck": lambda: all(nexts),
        "spends": lambda: other[:-1] in {card[:-1] for card in good.kept},
    }[kind]()


def check(view, better, worse, *, in_praise=False):
    """It is true, it names marbles rightly, and in praise it speaks of the better move alone. Gives its kind."""
    kind, theme, facts = explain(view, better, worse, in_praise=in_praise)
    good, bad, case = Seen(view, better), Seen(view, worse), (kind, facts, view.board, better, worse)
    assert is_true(kind, facts, good, bad), case
    assert (theme is None) == (kind == "judgement")
    spoken = worse if kind in remarks.FAULTS and not in_praise else better
    assert facts["move"]["card"] == spoken.card
    assert [good.named(*name) for name in facts["move"]["marbles"]] == [route.start for route in spoken.routes]
    if in_praise and kind in remarks.FAULTS:
        assert is_avoided(kind, facts, good), case
    if kind == "kill":
        killed = {victim for leg in trace(view.board, better) for victim in leg.kills}
        assert (facts["colour"], good.named(*facts["rival"])) in killed, case
    if kind in {"enter", "back_four", "swap", "ground", "goes_back"}:
        assert facts["marble"] in facts["move"]["marbles"], case
    words = coach_wording.sentence(kind, facts)
    if spoken.kind in {Kind.FORWARD, Kind.BACK, Kind.SWAP, Kind.SWEEP, Kind.PUSH}:
        assert re.search(r"(your|’s) (\w+ )?marble", words), words
    assert not (in_praise and words.startswith("This"))
    return kind


def test_every_kind_of_remark_is_true_of_its_position_and_has_words_in_both_languages():
    chance, seen = random.Random(1), Counter()
    for seed, rules in enumerate([CLASSIC, COMPLEX, JOKER, replace(COMPLEX, players=2)] * 3):
        for state, _ in random_game(rules, seed):
            view = seat_view(state, state.turn)
            if len(view.moves) < 2:
                continue
            better, worse = chance.sample(view.moves, 2)
            in_praise = chance.random() < 0.3
            seen[kind := check(view, better, worse, in_praise=in_praise)] += 1
            if seen[kind] < 20:
                with translation.override("ar"):
                    words = coach_wording.sentence(kind, explain(view, better, worse, in_praise=in_praise).facts)
                assert not re.search("[a-z]", words), words
    assert set(seen) - {"judgement", "win"} == set(remarks.THEME_OF) - {"win"}


def test_every_puzzle_s_reason_is_of_its_answer_and_gives_its_theme():
    for one in collection.shipped().values():
        view, answer, other = one.view, one.move(one.answer), one.move(one.runner_up)
        kind = check(view, answer, other, in_praise=True)
        assert explain(view, answer, other, in_praise=True).theme == one.theme, one
        good, bad = Seen(view, answer), Seen(view, other)
        if good.out(good.theirs) < bad.out(bad.theirs):
            assert kind in {"kill", "win"}, one


def errors_of(rules, facts, review):
    """Each graded move's view, with the better move and the one played."""
    turns = {turn.after.version: turn for turn in turns_of(facts)}
    for error in (one for one in review["decisions"] if one["grade"]):
        view = turns[error["version"]].view(rules)
        moves = {(move.card, move.kind, write_board(board_after(view.board, move))): move for move in view.moves}
        options = (error["options"][place] for place in (0, error["played"]))
        yield view, *(moves[option["card"], option["kind"], option["board"]] for option in options)


def test_nine_errors_in_ten_get_a_reason_from_the_board():
    """A sample: `bench accuracy` has the figure."""
    rules = GAMES["classic_duel"]
    kinds = [check(*error) for _, *game in reviewed(rules, 8, seed=1) for error in errors_of(rules, *game)]
    assert len(kinds) > 30
    assert kinds.count("judgement") <= len(kinds) / 10


@pytest.mark.parametrize("kind", [*list(remarks.THEME_OF), "judgement"])
def test_a_remark_that_the_second_method_stored_still_has_words(kind):
    facts = {"card": "6S", "partner": False, "colour": 1, "steps": 3, "with": "4H", "how": "forward"}
    assert "%" not in coach_wording.beside_an_error(kind, facts)


@pytest.mark.parametrize(
    ("board", "hand", "better", "worse", "words"),
    [
        (
            "30,60/36/-/-",
            "QS 9S",
            "9S 60",
            "QS 30",
            "This leaves your rear marble 6 in front of red, who may hold the 6.",
        ),
        (
            "2,40/-/-/-",
            "4S 9S",
            "4S 2",
            "4S 40",
            "Playing the 4 takes your rear marble back to its gate, and saves a whole lap.",
        ),
        (
            "8,40/14/-/-",
            "6S 9S",
            "6S 8",
            "9S 40",
            "Moving your rear marble with the 6 kills red’s marble, 3 steps from its gate.",
        ),
        (
            "73,S2,S3,S4/-/S1,S2,S3,S4/-",
            "2S 4S",
            "2S 73",
            "4S 73",
            "Moving your marble with the 2 wins the round.",
        ),
    ],
)
def test_a_remark_reads_as_a_player_would_say_it(board, hand, better, worse, words):
    view = seat_view(state_of(CLASSIC, board, hand, "2H 3H 8H 9H"), 0)
    moves = {f"{move.card} {move.routes[0].start}": move for move in view.moves}
    remark = explain(view, moves[better], moves[worse])
    assert coach_wording.sentence(remark.kind, remark.facts) == words
