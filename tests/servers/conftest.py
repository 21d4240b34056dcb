import ctypes
import os
import socket
import ssl
import tempfile
from contextlib import ExitStack

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from jackaroo_site.devtools.cluster.programs import find
from tests.support.authority import pebble
from tests.support.mail import Mailbox
from tests.support.site import PATIENCE

pytest.register_assert_rewrite("tests.servers.server", "tests.servers.hosting")

from tests.servers.hosting import Game  # noqa: E402
from tests.servers.server import NAME, Server, output, prepare  # noqa: E402

CLONE_NEWNET = 0x40000000
QUICK = {"JACKAROO_BOT_DELAY": 0, "JACKAROO_TURN_SECONDS": 3600}


@pytest.fixture(scope="session")
def base():
    assert os.geteuid() == 0, "Only root can boot a server."
    find("debootstrap", package="debootstrap")
    find("systemd-nspawn", package="systemd-container")
    find("ip", package="iproute2")
    return prepare()


@pytest.fixture
def loopback(base, monkeypatch):
    """From here on, the test and all that it starts have a network of their own, and use only its loopback."""
    assert ctypes.CDLL(None).unshare(CLONE_NEWNET) == 0
    # coturn will not start without a network card, so it gets one that leads nowhere.
    card = "link add name card type veth peer name nowhere\naddress add 198.51.100.1/32 dev card\nlink set dev card up"
    output("ip", "-batch", "-", input=f"link set lo up\n{card}\n")
    look_up = socket.getaddrinfo
    monkeypatch.setattr(
        socket, "getaddrinfo", lambda host, *a, **k: look_up("127.0.0.1" if host == NAME else host, *a, **k)
    )


@pytest.fixture
def authority(loopback, tmp_path, request):
    with pebble(tmp_path, 80, 443, **getattr(request, "param", {})) as running:
        yield running


@pytest.fixture
def mailbox(authority):
    """A mail service at localhost, which wants STARTTLS and the password p@ss."""
    (tls := ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)).load_cert_chain(authority.certificate, authority.key)
    service = Controller(
        box := Mailbox(),
        hostname="127.0.0.1",
        port=587,
        server_hostname="localhost",
        ready_timeout=PATIENCE,
        tls_context=tls,
        require_starttls=True,
        auth_required=True,
        authenticator=lambda *asked: AuthResult(success=asked[-1].password == b"p@ss", handled=False),
    )
    service.start()
    yield box
    service.stop()


@pytest.fixture
def boot(base, authority, tmp_path):
    """Boots a fresh server. They all use ports 80 and 443, so turn one off before the next."""
    with ExitStack() as stack:
        disk = stack.enter_context(tempfile.TemporaryDirectory(dir="/dev/shm"))

        def boot(name="server", **options):
            server = Server(base, tmp_path / name, disk, authority, **QUICK | options)
            stack.callback(server.remove)
            server.start()
            server.run("update-ca-certificates")
            return server

        yield boot


@pytest.fixture
def begin(loopback):
    """Begins a game, whose page is open until the test ends."""
    games = []
    yield lambda player: games.append(Game(player)) or games[-1]
    for game in games:
        game.is_closed.set()
