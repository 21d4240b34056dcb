"""coturn as it is shipped, on loopback."""

import socket
import subprocess

import pytest
from django.core.management import CommandError

from jackaroo_site.devtools.cluster.programs import Program, find, free_port
from jackaroo_site.management.commands import serve
from jackaroo_site.operations import programs, relay
from tests.support.site import or_skip

SECRET = "the relay's own secret"


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    or_skip(find, "turnserver", package="coturn")
    folder, port = tmp_path_factory.mktemp("relay"), free_port()
    command = relay.command(folder, port, SECRET, listen="127.0.0.1")
    program = Program(command, log=folder / "log", is_ready=lambda: relay.answers("127.0.0.1", port))
    program.start()

    def run(*options, secret=SECRET):
        command = ["turnutils_uclient", "-W", secret, "-p", port, "-L", "127.0.0.1", "-c", "-n", 1, *options]
        done = subprocess.run([*map(str, command), "127.0.0.1"], capture_output=True, text=True, timeout=45)
        return done.stdout + done.stderr

    yield run
    program.kill()


def test_it_carries_sound_between_its_own_clients(client):
    assert "tot_send_msgs=2, tot_recv_msgs=2" in client("-y")


def test_it_refuses_a_wrong_credential(client):
    assert "Cannot complete Allocation" in client("-y", secret="a guess")


def test_it_sends_nothing_to_another_service_of_its_server(client):
    with socket.socket(type=socket.SOCK_DGRAM) as service:
        service.bind(("127.0.0.1", 0))
        assert "Forbidden IP" in client("-e", "127.0.0.1", "-r", service.getsockname()[1])


def test_the_firewall_rule_names_the_relays_own_address_and_ports():
    first, last = relay.INSIDE_PORTS[0], relay.INSIDE_PORTS[-1]
    assert f"saddr {relay.INSIDE} udp dport != {first}-{last} drop" in (programs.DEPLOY / "relay.nft").read_text()
    lines = (programs.DEPLOY / "turnserver.conf").read_text().splitlines()
    assert {f"relay-ip={relay.INSIDE}", f"min-port={first}", f"max-port={last}"} <= set(lines)


def test_a_public_site_runs_no_relay_without_the_firewall_rule(settings):
    or_skip(find, "turnserver", package="coturn")
    settings.JACKAROO_DOMAIN = "play.example"
    assert serve.Command().relay_command("play.example", "127.0.0.1", None, free_port()) is None
    with pytest.raises(CommandError, match="nft -f"):
        serve.Command().relay_command("play.example", "127.0.0.1", True, free_port())
