"""docs/going-public.md, step by step."""

import pytest

from jackaroo_site.embedded.https import certificate
from tests.servers.hosting import PUBLIC, WELL, go_public, the_first_hour, visit
from tests.servers.server import NAME, RELEASES, TODAY, URL, blocks, quoted
from tests.support.people import sign_in
from tests.support.site import eventually
from tests.support.visitor import Visitor

BY_HAND = "ee935ae"  # It had no unit for a single server.


@pytest.mark.parametrize("authority", [{"lifetime": 600}], indirect=True, ids=[""])
def test_a_first_hour_a_reboot_a_renewal_and_a_new_server(boot, begin, mailbox):
    go_public(server := boot())
    game, restore = the_first_hour(server, mailbox, begin)
    server.reboot()
    assert server.doctor() == WELL
    game.finish()

    first = certificate(NAME, 443)
    eventually(lambda: certificate(NAME, 443) != first, seconds=700, pause=5)  # Caddy looks every ten minutes.
    assert visit(server).http.get("/").is_success
    assert server.faults() == []
    server.power_off()

    go_public(server := boot("second"), before_starting=restore)
    game.finish()
    assert sign_in(visit(server), "Salem").http.get("/admin/").is_success

    server.run(*blocks(PUBLIC, "Restoring"), **{"jackaroo restore FILE": restore})
    server.wait_for_the_site()
    game.finish()
    assert server.faults() == []


@pytest.mark.parametrize("release", [release for release in RELEASES if release != BY_HAND])
def test_an_upgrade_in_mid_game(boot, begin, release):
    go_public(server := boot(), release)
    game = begin(visit(server))
    server.publish(TODAY)
    server.run(*blocks("CHANGELOG.md", "A single server"), *blocks(PUBLIC, "Upgrading"))
    server.wait_for_the_site()
    game.finish()
    assert "FAULT" not in (found := server.doctor()).values()
    assert (found["relay"], server.faults(since_restart=True)) == ("ok", [])
    server.run("ls /var/lib/jackaroo/backups/upgrade-*")


def test_a_site_of_the_first_release_goes_public_in_mid_game(boot, begin):
    (server := boot()).publish(BY_HAND)
    server.run(
        "apt install -y python3-venv git && git clone REPOSITORY /root/old && python3 -m venv /root/venv",
        "cd /root/old && /root/venv/bin/pip install -c requirements.txt .",
        "systemd-run --unit=by-hand --uid=root /root/venv/bin/jackaroo serve",
    )
    server.wait_for_the_site(local := "http://127.0.0.1:8000")
    game = begin(before := visit(server, local))
    server.run("systemctl stop by-hand")
    game.player = Visitor(URL, tls=server.authority.trusting)  # A browser would not take its login to a new name.
    game.player.http.cookies.set("sessionid", before.http.cookies["sessionid"])
    go_public(server, before_starting=quoted(PUBLIC, "Restoring", "cp "))
    game.finish()
    assert server.faults() == []
