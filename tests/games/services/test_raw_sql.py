import gc
import weakref
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from django.db import IntegrityError, connection, transaction

from games.services import raw_sql
from games.services.turns import play_move
from tests.support.site import eventually
from tests.support.tables import fresh, new_match


def test_a_match_that_has_been_read_is_freed_without_the_garbage_collector(db):
    match_id = new_match().pk
    gc.disable()
    try:
        match = raw_sql.read(match_id)
        assert len(match.seats) == 4
        watched = weakref.ref(match)
        del match
        assert watched() is None
    finally:
        gc.enable()


@pytest.mark.parametrize("one_is_broken", [False, True])
def test_moves_that_wait_for_the_disk_share_a_commit_and_a_broken_one_fails_alone(transactional_db, one_is_broken):
    first, second = (fresh(new_match()) for _ in range(2))
    if one_is_broken:
        second.turns.create(version=second.version + 1, facts=[])
    statements = []

    def note(execute, sql, *rest):
        statements.append(sql)
        return execute(sql, *rest)

    def play(match):
        with closing(connection), connection.execute_wrapper(note):
            play_move(match.pk, seat=match.state.turn, version=match.version, move_id=0)

    with ThreadPoolExecutor(2) as threads, raw_sql._committing:
        moves = [threads.submit(play, match) for match in (first, second)]
        eventually(lambda: len(raw_sql._waiting) == 2 or all(move.done() for move in moves))

    assert moves[0].exception() is None
    assert fresh(first).version == first.turns.latest("version").version == first.version + 1
    assert isinstance(moves[1].exception(), IntegrityError) == one_is_broken
    assert fresh(second).version == second.version + (not one_is_broken)
    assert one_is_broken or sum(sql.startswith("BEGIN") for sql in statements) <= 1


def test_a_move_inside_a_transaction_waits_for_no_other_and_is_undone_with_it(transactional_db):
    match = fresh(new_match())
    with raw_sql._committing, transaction.atomic():
        play_move(match.pk, seat=match.state.turn, version=match.version, move_id=0)
        assert fresh(match).version == match.version + 1
        transaction.set_rollback(True)
    assert fresh(match).version == match.version
