import json
import logging

import pytest
from django.db import IntegrityError, transaction

from games.models import Match
from jackaroo_site.operations import logs
from tests.support.tables import new_match


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("Internal Server Error: /t/p3um6jrjjmvvbzeb/record.json", "Internal Server Error: /t/*"),
        ("Internal Server Error: /accounts/password/reset/key/1-set/", "Internal Server Error: /accounts/*"),
        ("<WebSocketProtocol path=b'/ws/t/p3um6jrjjmvvbzeb/'>", "<WebSocketProtocol path=[bytes]>"),
        ("cannot save <Match: jrjjmvvbzebjrjjm>", "cannot save <Match: [key]>"),
        ("token cz1a2b-0123456789abcdef0123456789abcdef", "token cz1a2b-[key]"),
        ("Cannot connect to redis://:hunter2@cache:6379/0", "Cannot connect to redis://*@cache:6379/0"),
        ("<WebRequest client=['203.0.113.9', 5123]>", "<WebRequest client=['[address]', 5123]>"),
        ("from 2001:db8::7 to 127.0.0.1:6379 at 12:30:05", "from [address] to 127.0.0.1:6379 at 12:30:05"),
        ("410 for https://push.example/send/a-b_c?d=e", "410 for https://push.example/*"),
        ("refused: noura@example.com", "refused: [e-mail]"),
        ("no ('10H', 'AS', 'X1')", "no ('[card]', '[card]', '[card]')"),
        (r"secret=b'\x01\'ab'", "secret=[bytes]"),
        ("Could not close a socket of match 41", "Could not close a socket of match 41"),
    ],
)
def test_keys_and_cards_are_masked(text, written):
    assert logs.scrub(text) == written


@pytest.mark.parametrize("formatter", [logs.Json(), logs.Plain()])
def test_a_row_that_the_database_refuses_is_not_quoted(db, caplog, formatter):
    match = new_match()
    try:
        with transaction.atomic():
            Match.objects.filter(pk=match.pk).update(winner=1)
    except IntegrityError:
        logging.getLogger("games").exception("Could not save %s", match)
    line = formatter.format(caplog.records[-1])
    assert "Traceback" in line
    assert "finished_match_has_a_winner" in line
    for secret in (match.code, bytes(match.secret).hex()[:16], max(match.snapshot["hands"])):
        assert secret not in line


def test_an_entry_is_one_line_of_json(caplog):
    logging.getLogger("games").warning("Went on without %s", "جاكارو")
    entry = json.loads(logs.Json().format(caplog.records[-1]))
    assert (entry["level"], entry["logger"], entry["message"]) == ("WARNING", "games", "Went on without جاكارو")
