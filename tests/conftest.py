import gc
import os

import pytest
from django.conf import settings
from django.core.cache import cache
from django.utils import translation
from hypothesis import settings as hypothesis_settings

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")

pytest.register_assert_rewrite("tests.support")
pytest_plugins = [f"tests.support.{name}" for name in ("site", "browser", "clock", "database", "mail", "network")]

collect_ignore = ["servers"]  # `make servers` runs these.

# Folders whose tests start servers of their own. `make quick` leaves them out.
END_TO_END = {"browser", "cluster", "live", "permissions", "upgrades"}


def pytest_itemcollected(item):
    if item.path.parent.name in END_TO_END or {"start_site", "chromium"} & set(item.fixturenames):
        item.add_marker("end_to_end")


def pytest_collection_modifyitems(config, items):
    """A run on PostgreSQL repeats only the tests that use Django's database."""
    if os.environ.get("TEST_DATABASE") == "postgresql":
        uses = {"db", "transactional_db"}
        items[:] = [item for item in items if item.get_closest_marker("django_db") or uses & set(item.fixturenames)]
    items.sort(key=lambda item: item.path.parent.name not in END_TO_END)  # The slowest first, to share out evenly.


def pytest_collection_finish():
    """The collector need not go through the code and the tests again and again."""
    gc.freeze()
    gc.set_threshold(10_000)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """In CI every program is installed, so a skip means that something is not being tested."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"A skip is a failure in CI: {report.longrepr}"
    return report


@pytest.fixture(autouse=True)
def _fresh_start():
    cache.clear()
    with translation.override("en"):
        yield


@pytest.fixture
def client(client):
    """Django's client, reading in English."""
    client.cookies[settings.LANGUAGE_COOKIE_NAME] = "en"
    return client
