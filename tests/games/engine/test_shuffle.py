import hmac
import itertools
import json
from collections import Counter

import pytest

from games import engine, wire
from games.engine import CLASSIC, JOKER, Shuffler
from games.engine.facts import facts_of
from games.engine.shuffle import below
from games.engine.snapshot import dump_state
from tests.support.positions import shuffler

SECRET = bytes(range(32))


def chi_square(counts, cells):
    expected = sum(counts.values()) / cells
    return sum((count - expected) ** 2 / expected for count in counts.values()) + (cells - len(counts)) * expected


def test_version_one_deals_the_same_for_ever():
    """Finished matches are checked against their secret, so a change here needs a new version."""
    chance = Shuffler(SECRET)
    assert chance.first_dealer() == 1
    assert " ".join(chance.shuffled(CLASSIC.deck, 0)[:13]) == "KD 4S 3D 7S 8S 2H 10S QH AS 10C 7H 8D 5H"
    assert " ".join(chance.shuffled(JOKER.deck, 7)[:13]) == "3C 5H X1 7C 9C AC QD 5S 2S 4S 8C KC 2C"
    assert (
        " ".join(Shuffler(SECRET, (b"\x01", b"ab")).shuffled(CLASSIC.deck, 0)[:13])
        == "8D 9H 8S 8C 10D 6D JH 4S 9D 2C 10S 9S KC"
    )
    assert "".join(chance.struck_card("abcde", 2, gone) for gone in range(12)) == "ddbadaecebbc"


def test_the_stream_is_hmac_sha256_of_a_numbered_label():
    blocks = [hmac.digest(SECRET, f"jackaroo:1:01,6162:shuffle:3:{block}".encode(), "sha256") for block in (0, 1)]
    assert bytes(itertools.islice(Shuffler(SECRET, (b"\x01", b"ab")).stream("shuffle:3"), 64)) == b"".join(blocks)


@pytest.mark.parametrize("limit", range(1, 55))
def test_every_number_is_given_by_equally_many_bytes(limit):
    def outcome(byte):
        stream = iter([byte, 0])
        number = below(limit, stream)
        return number if list(stream) else None

    counts = Counter(map(outcome, range(256)))
    assert [counts[number] for number in range(limit)] == [256 // limit] * limit


def test_every_order_of_a_small_deck_is_as_likely():
    orders = Counter("".join(shuffler().shuffled("abcd", number)) for number in range(12_000))
    assert chi_square(orders, 24) < 49.7  # The 99.9th percentile for 23 degrees of freedom.


def test_every_card_is_as_likely_in_every_place():
    chance = shuffler()
    places = Counter(pair for number in range(3000) for pair in enumerate(chance.shuffled(CLASSIC.deck, number)))
    assert 2400 < chi_square(places, 52 * 52) < 2900  # 2,652 give or take 74.


@pytest.mark.parametrize("rules", [CLASSIC, JOKER], ids=["classic", "joker"])
def test_every_seat_gets_aces_and_kings_and_the_first_deal_equally_often(rules):
    starters, dealers = Counter(), Counter()
    for seed in range(3000):
        _, (dealt, *_) = engine.new_match(rules, shuffler(seed))
        dealers[dealt.dealer] += 1
        starters.update((seat, card[0]) for seat, hand in enumerate(dealt.hands) for card in hand if card[0] in "AK")
    assert chi_square(starters, 8) < 24.3  # The 99.9th percentiles for 7 and 3 degrees of freedom.
    assert chi_square(dealers, 4) < 16.3


def test_the_secret_the_number_and_each_seed_all_change_the_shuffle():
    seeds = [(), (b"a",), (b"b",), (b"a", b"b"), (b"b", b"a"), (b"ab",)]
    shufflers = [Shuffler(bytes(32)), *(Shuffler(SECRET, each) for each in seeds)]
    assert len({tuple(chance.shuffled(CLASSIC.deck, number)) for chance in shufflers for number in (0, 1)}) == 14


@pytest.mark.parametrize(("arguments", "cause"), [((b"short",), "32 bytes"), ((SECRET, (), 2), "version 2")])
def test_a_short_secret_or_an_unknown_version_is_refused(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        Shuffler(*arguments)


def test_the_secret_is_in_no_repr_view_snapshot_or_fact():
    secret = b"a secret of exactly 32 bytes ..."
    state, events = engine.new_match(CLASSIC, Shuffler(secret))
    view = engine.seat_view(state, state.turn, events)
    data = json.dumps([dump_state(state), facts_of(events), wire.game_fields(view)])
    text = f"{state} {state!r} {state.shuffler!r} {tuple(state)} {view!r} {events!r} {data}"
    assert secret.decode() not in text
    assert secret.hex() not in text


def test_a_state_in_a_log_shows_no_card():
    state, _ = engine.new_match(JOKER, shuffler())
    assert not [card for hand in state.hands for card in hand if card in f"{state} {state!r}"]
