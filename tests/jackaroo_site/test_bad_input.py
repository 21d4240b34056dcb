"""No page fails on what no browser would send. The pages are those of the table of permissions, so none is missed."""

import re
from copy import deepcopy
from urllib.parse import quote, urlencode

import pytest
from django.core.cache import cache
from django.db import transaction
from django.http import QueryDict
from django.test import Client

from accounts.models import User
from tests.permissions import world
from tests.permissions.table import rows

PAGES = [row for row in rows() if row.method != "SOCKET"]
FIELDS = [
    *("next", "q", "lang", "at", "seat", "before", "partner", "rules", "result", "page", "season", "country"),
    *("code", "name", "id", "login", "username", "email", "password", "password1", "password2", "oldpassword"),
]
BAD = {"NUL": "a\0b@example.com", "a huge number": "9" * 30, "not UTF-8": b"\xed\xa0\x80\xff"}


def requests(row, bad):
    """The page with a bad part in its address, and then with every field bad."""
    address = row.address.split("?")[0]
    send = Client.post if row.method == "POST" else Client.get
    fields = urlencode(dict.fromkeys([*FIELDS, *QueryDict(row.body)], bad))
    form = {"content_type": "application/x-www-form-urlencoded"}
    for name in re.findall(r"<(\w+)>", address)[-1:]:
        yield send, address.replace(f"<{name}>", quote(bad)), None, {}
    if row.method == "POST" or address.startswith(("/accounts/", "/settings/")):
        yield Client.post, address, fields, form
    if row.method != "POST":
        yield Client.get, f"{address}?{fields}", None, {}


@pytest.mark.parametrize("bad", BAD.values(), ids=BAD)
def test_no_page_answers_bad_input_with_a_server_error(db, bad):
    values, _sessions = world.build()
    owner, failed = User.objects.get(username="Salem"), []
    (signed_in := Client()).force_login(owner)
    for row in PAGES:
        for send, address, body, options in requests(row, bad):
            address = re.sub(r"<(\w+)>", lambda name: str(values.get(name[1], 1)), address)
            for user in [owner, None] if address.startswith("/accounts/") else [owner]:
                cache.clear()
                with transaction.atomic():
                    client = Client(raise_request_exception=False)
                    if user:
                        client.cookies = deepcopy(signed_in.cookies)
                    response = send(client, address, body, **options)
                    transaction.set_rollback(True)
                if response.status_code >= 500:
                    failed.append(f"{send.__name__} {address[:60]} as {user}: {response.exc_info[1]!r}")
    assert not failed, "\n".join(failed)
