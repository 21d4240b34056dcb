import gc
import weakref

from games.services import raw_sql
from tests.support.tables import new_match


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
