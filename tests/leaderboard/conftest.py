from datetime import UTC, datetime

import pytest
import time_machine

from tests.support.ranked import players


@pytest.fixture
def time(db):
    """Stopped in the middle of a season."""
    with time_machine.travel(datetime(2031, 2, 10, 12, tzinfo=UTC), tick=False) as traveller:
        yield traveller


@pytest.fixture
def four(time):
    return players(4)
