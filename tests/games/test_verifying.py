import io
import json
import re
from collections import Counter

import pytest
from django.core.management import CommandError, call_command

from accounts.services.guests import create_guest
from games import commitment, engine, verifying
from games.services import turns
from tests.support import forging
from tests.support.forging import answer, honest, put, saved
from tests.support.records import SAMPLES, sample
from tests.support.site import ROOT
from tests.support.tables import new_match, play_turn


def fault_in(record):
    return answer(saved(record))["fault"]


def first(record, **fields):
    return next(index for index, event in enumerate(record["events"]) if fields.items() <= event.items())


@pytest.mark.parametrize("name", forging.RULES)
def test_whatever_the_engine_deals_is_verified(name):
    record = honest(name)
    kinds = Counter(event["type"] for event in record["events"])
    folded = sum(len(event.get("cards", ())) for event in record["events"])
    report = verifying.verify(verifying.read(saved(record)))
    assert (report.fault, report.deals, report.cards) == (None, kinds["deal"], kinds["move"] + folded)
    assert (report.strikes > 0) == (name == "strikes")


@pytest.mark.parametrize("name", SAMPLES)
def test_a_stored_sample_is_verified_for_ever(name):
    assert fault_in(sample(name)) is None


def test_a_record_with_any_one_card_changed_fails():
    record, codes = honest("strikes"), Counter()
    for path, card in list(forging.changed_cards(record)):
        right = put(record, path, card)
        fault = verifying.verify(record).fault
        assert fault, path
        codes[fault.code] += 1
        put(record, path, right)
    assert set(codes) == {"hand", "card", "strike", "checksum"}


def test_a_wrong_card_is_named_with_its_place():
    record = honest()
    index = first(record, type="deal", shuffled=False)
    right = put(record, ["events", index, "hands", 2, 1], "X1")
    found = answer(saved(record))
    assert (found["events"], found["deals"]) == (index, 1)
    assert found["fault"] == {"code": "hand", "seat": 2, "expected": right, "found": "X1"}


@pytest.mark.parametrize(
    ("path", "value", "code"),
    [
        (["shuffle", "secret"], "ab" * 32, "commitment"),
        (["shuffle", "commitment"], "ab" * 32, "commitment"),
        (["shuffle", "terms"], "{}", "commitment"),
        (["code"], "another", "terms"),
        (["rules", "walls"], False, "terms"),
        (["rules", "walls"], 1, "terms"),
        (["shuffle", "seeds", 1], "ab" * 16, "seed"),
        (["score"], [1, 1], "ending"),
        (["status"], "abandoned", "ending"),
    ],
)
def test_what_was_promised_cannot_be_changed(path, value, code):
    put(record := honest(), path, value)
    assert fault_in(record)["code"] == code


def test_leaving_out_a_seed_gives_other_cards():
    put(record := honest(), ["shuffle", "seeds", 0], "")
    assert fault_in(record)["code"] in {"dealer", "hand"}


@pytest.mark.parametrize("name", ["joker", "rounds"])
def test_every_dealer_is_checked(name):
    record = honest(name)
    for deal in [event for event in record["events"] if event["type"] == "deal"]:
        right = put(deal, ["dealer"], (deal["dealer"] + 1) % 4)
        assert verifying.verify(record).fault == verifying.Fault("dealer", right)
        deal["dealer"] = right


def test_no_event_can_be_taken_out_of_a_finished_match():
    record = honest("joker") | {"checksum": None}
    events = record["events"]
    for index in [*range(60), *range(len(events) - 20, len(events) - 2), len(events) - 1]:
        shorter = record | {"events": events[:index] + events[index + 1 :]}
        assert verifying.verify(shorter).fault.code in {"order", "ending"}, index


def test_a_record_that_was_saved_again_gets_the_same_answer():
    record = honest(events=40)
    for _ in ("as it is", "with a card changed"):
        assert {how: answer(data) for how, data in forging.resaved(record).items()} == dict.fromkeys(
            forging.resaved(record), answer(saved(record))
        )
        put(record, ["events", 0, "hands", 0, 0], "X2")


def test_a_file_that_is_no_record_gets_the_reason():
    files = forging.unreadable()
    assert {name: answer(data)["unreadable"] for name, (data, _) in files.items()} == {
        name: reason for name, (_, reason) in files.items()
    }


def test_a_damaged_field_is_named():
    record = honest(events=9)
    put(record, ["events", index := first(record, type="move"), "card"], "11H")
    assert answer(saved(record)) == {"unreadable": "damaged", "field": f"events[{index}].card"}


def test_no_damage_makes_the_verifier_crash():
    found = [answer(data) for data in forging.fuzzed(2500, seed=1)]
    codes = {one.get("unreadable") or (one["fault"] or {}).get("code") for one in found}
    assert codes >= {"not_json", "not_a_record", "damaged", "commitment", "terms", "order", "hand", "card"}


def test_the_manual_s_test_vector_is_right():
    manual = (ROOT / "docs" / "verifying.md").read_text(encoding="utf-8")
    vector = json.loads(re.search(r"## Test vector.*?```json(.*?)```", manual, re.DOTALL)[1])
    secret = bytes.fromhex(vector["secret"])
    shuffler = engine.Shuffler(secret, tuple(map(bytes.fromhex, vector["seeds"])))
    _, [deal, *_] = engine.new_match(engine.CLASSIC, shuffler)
    assert commitment.digest(secret, vector["terms"]) == vector["commitment"]
    assert bytes(next(stream) for stream in [shuffler.stream("shuffle:0")] * 32).hex() == vector["shuffle:0 block 0"]
    assert " ".join(shuffler.shuffled(engine.CLASSIC.deck, 0)) == vector["shuffle 0"]
    assert (deal.dealer, [" ".join(hand) for hand in deal.hands]) == (vector["first dealer"], vector["first hands"])
    assert shuffler.struck_card(deal.hands[0], 0, 1) == vector["strike:0:1 on the first hand of seat 0"]


@pytest.fixture
def run(tmp_path):
    def run_verify(data, *options):
        """The command's exit status, and what it said."""
        (path := tmp_path / "record.json").write_bytes(data)
        said = io.StringIO()
        try:
            call_command("verify", str(path), *options, stdout=said)
        except SystemExit as stop:
            return stop.code, said.getvalue()
        except CommandError as error:
            return error.returncode, str(error)
        return 0, said.getvalue()

    return run_verify


def test_the_command_verifies_the_record_that_the_site_serves(db, client, run):
    match = new_match(create_guest())
    for _ in range(20):
        match = play_turn(match)
    turns.end(match, winner=None)
    served = client.get(f"/t/{match.code}/record.json")
    status, said = run(served.content)
    assert (status, said.split(":")[0]) == (0, "Verified")
    assert served.json()["checksum"] == verifying.checksum(match.record.facts)


def test_the_command_says_which_card_differs(run):
    right = put(record := honest(events=9), ["events", 0, "hands", 3, 0], "X1")
    assert run(saved(record)) == (
        1,
        f"FAILED: at events[0], the shuffle gives seat 3 {right}, but the record has X1.\n",
    )


def test_the_command_compares_with_what_a_player_kept(run):
    record = honest(events=9)
    kept = ["--commitment", f" {record['shuffle']['commitment'].upper()}\u200f", "--seed", forging.SEEDS[0]]
    assert run(saved(record), *kept)[0] == 0
    for wrong in (["--commitment", "ab" * 32], ["--seed", "ab" * 16], ["--seed", ""]):
        assert run(saved(record), *wrong)[0] == 1


def test_the_command_refuses_what_it_cannot_read(run, tmp_path):
    assert {run(data)[0] for data, _ in forging.unreadable().values()} == {2}
    status, said = run(saved(honest(events=9)).ljust(verifying.LARGEST + 1))
    assert (status, "over 8 MB" in said) == (2, True)
    with pytest.raises(CommandError, match="No such file"):
        call_command("verify", str(tmp_path / "nothing.json"))


def test_the_page_waits_for_the_end_of_the_match(db, client):
    match = new_match()
    assert client.get(f"/t/{match.code}/verify/").status_code == 403
    turns.end(match, winner=None)
    assert client.get(f"/t/{match.code}/verify/").status_code == 200
