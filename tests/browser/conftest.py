import pytest

from tests.support.playing import STILL


@pytest.fixture(scope="module")
def still_site(start_site):
    return start_site(**STILL)
