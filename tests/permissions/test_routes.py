"""Every route and socket, tried by five people who do not own what it leads to. The table is routes.txt."""

import json
from collections import defaultdict
from contextlib import suppress
from typing import get_args

import pytest
from django.conf import settings
from django.core.cache import cache
from django.db import transaction
from django.http import QueryDict
from django.test import Client
from django.urls import get_resolver, resolve
from websockets.exceptions import ConnectionClosed, InvalidStatus

from games import consumers
from jackaroo_site.routing import socket_routes
from tests.permissions import world
from tests.permissions.table import rows
from tests.support.playing import STILL
from tests.support.visitor import Visitor

PAGES = [row for row in rows() if row.method != "SOCKET"]
SOCKETS = [row for row in rows() if row.method == "SOCKET"]


def filled(text, values):
    for name, value in values.items():
        text = text.replace(f"<{name}>", str(value))
    return text


def routes(patterns, prefix=""):
    for pattern in patterns:
        route = prefix + str(pattern.pattern).removeprefix("^")
        yield from routes(pattern.url_patterns, route) if hasattr(pattern, "url_patterns") else [route]


def test_every_route_socket_and_message_is_in_the_table():
    anything = defaultdict(lambda: 1)
    paths = [row.address.replace("<", "{").replace(">", "}").format_map(anything).split("?")[0] for row in rows()]
    pages = {resolve(path).route for path in paths if not path.startswith("/ws/")}
    # Admin's routes all stand behind one door, which the moderators' own tests try one by one.
    assert {route for route in routes(get_resolver().url_patterns) if not route.startswith("admin/")} - pages == set()
    assert [route for route in socket_routes if not any(route.resolve(path[1:]) for path in paths)] == []
    sent = {json.loads(filled(row.body, {"version": 1}))["type"] for row in SOCKETS if row.body}
    assert {message.__struct_config__.tag for message in get_args(consumers.Message)} - sent == set()


def ask_page(row, values, session):
    client = Client()
    if session:
        client.cookies[settings.SESSION_COOKIE_NAME] = session
    send = client.post if row.method == "POST" else client.get
    response = send(filled(row.address, values), QueryDict(filled(row.body, values)).dict())
    to_sign_in = response.status_code == 302 and response.url.startswith("/accounts/login/")
    return "sign-in" if to_sign_in else str(response.status_code), response.getvalue().decode(errors="replace")


def test_every_page_answers_each_outsider_as_listed(db):
    values, sessions = world.build()
    values |= world.add_what_passes()
    before, secrets, wrong = world.belongings(), world.secrets(), []
    for row in PAGES:
        found = {}
        for role, session in sessions.items():
            cache.clear()
            with transaction.atomic():
                outcome, text = ask_page(row, values, session)
                found[role] = outcome + "*" * (row.method == "POST" and world.belongings() != before)
                transaction.set_rollback(True)
            has_cards = row.address.startswith(("/learn/", "/puzzles/", "/analysis", "/t/<ended>/"))  # Of its own.
            known = filled(row.address, values) + " ".join(f'"{card}"' for card in world.HAND if has_cards)
            assert [secret for secret in secrets if secret in text and secret not in known] == [], (row, role)
        if found != row.expected:
            wrong.append(f"{row} => {' '.join(found.values())}")
    assert not wrong, "\n".join(wrong)


def ask_socket(site, row, values, session):
    """The first answer to the row's message, and all that was heard."""
    visitor = Visitor(site.url)
    if session:
        visitor.http.cookies[settings.SESSION_COOKIE_NAME] = session
    heard = []
    with suppress(InvalidStatus, ConnectionClosed), visitor.connect(filled(row.address, values)) as socket:
        heard = socket.heard
        answer = socket.receive()
        if row.body:
            socket.connection.send(filled(row.body, values))
            socket.send(type="ping")  # So that a message which is ignored has an answer too.
            answer = socket.receive()
            if answer["type"] == "pong" and "phrase" in row.body:  # Chat comes round by the table's group.
                answer = socket.receive()
        return answer.get("code", answer["type"]), json.dumps(heard)
    return "closed", json.dumps(heard)


@pytest.fixture(scope="module")
def site(start_site):
    return start_site(**STILL)


def test_every_socket_answers_each_outsider_as_listed(site):
    values, sessions = site.run(world.build)
    secrets, wrong = site.run(world.secrets), []
    for row in SOCKETS:
        found = {}
        for role, session in sessions.items():
            before = site.run(world.belongings)
            outcome, text = ask_socket(site, row, values, session)
            found[role] = outcome + "*" * (site.run(world.belongings) != before)
            assert [secret for secret in secrets if secret in text] == [], (row, role)
        if found != row.expected:
            wrong.append(f"{row} => {' '.join(found.values())}")
    assert not wrong, "\n".join(wrong)
