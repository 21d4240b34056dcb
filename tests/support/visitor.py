"""An outside client, written against the documented pages and socket messages."""

import json
import random

import httpx
from websockets.sync.client import connect

from tests.support.site import PATIENCE


class Visitor:
    def __init__(self, url, language="en", tls=None):
        self.url, self.tls = url, tls
        self.http = httpx.Client(
            base_url=url, headers={"Accept-Language": language}, trust_env=False, timeout=PATIENCE, verify=tls or True
        )

    def post(self, path, **fields):
        if "jackaroo_csrf" not in self.http.cookies:
            self.http.get("/")
        return self.http.post(path, data=fields, headers={"X-CSRFToken": self.http.cookies["jackaroo_csrf"]})

    def start(self, path="/play/bots/", **fields):
        """Sit down, and give the table's code."""
        response = self.post(path, **{"rules": "classic", **fields})
        assert response.status_code == 302, response.text
        return response.headers["Location"].split("/")[2]

    def connect(self, path, origin=None):
        cookies = "; ".join(f"{name}={value}" for name, value in self.http.cookies.items())
        headers = {"Cookie": cookies, "Accept-Language": self.http.headers["Accept-Language"]}
        address = self.url.replace("http", "ws", 1) + path
        options = {"proxy": None, "open_timeout": PATIENCE, "close_timeout": 1, "max_queue": None, "ssl": self.tls}
        return Socket(connect(address, origin=origin or self.url, additional_headers=headers, **options).__enter__())

    def table(self, code, origin=None):
        return self.connect(f"/ws/t/{code}/", origin)


class Socket:
    def __init__(self, connection):
        self.connection = connection
        self.heard = []
        self.view = None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        self.connection.close()

    def send(self, **message):
        self.connection.send(json.dumps(message))

    def receive(self):
        self.heard.append(message := json.loads(self.connection.recv(PATIENCE)))
        if message["type"] == "view":
            self.view = message
        return message

    def expect(self, kind, when=lambda message: True):
        """The next message of that type for which `when` holds."""
        while (message := self.receive())["type"] != kind or not when(message):
            pass
        return message

    def next_choice(self):
        """The next view in which this seat has several moves, and so none is made for it; or the last view."""
        return self.expect("view", lambda view: len(view["moves"]) > 1 or view["winner"] is not None)

    def play_out(self, seed=0):
        chance = random.Random(seed)
        while (view := self.next_choice())["winner"] is None:
            self.send(type="play", version=view["version"], move=chance.choice(view["moves"])["id"])
        return view
