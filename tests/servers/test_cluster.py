"""The cluster of docs/hosting.md, step by step."""

import pytest

from jackaroo_site.embedded.https import certificate
from tests.servers.hosting import WELL, the_first_hour, visit
from tests.servers.server import NAME, RELEASES, TODAY, blocks
from tests.support.people import sign_in
from tests.support.site import eventually

HOSTING = "docs/hosting.md"


def set_up(server, before_starting=""):
    server.publish(TODAY)
    *lines, start = blocks(HOSTING, "With systemd")[0].splitlines()
    server.run(*lines, before_starting, start)
    server.wait_for_the_site()


def set_up_a_release(server, release):
    """Its page left the packages and the checkout to the host, and the first one's the certificate too."""
    server.publish(release)
    today, steps = blocks(HOSTING, "With systemd")[0].splitlines(), blocks(HOSTING, "With systemd", release)[0]
    certbot = [line for line in today if line.startswith("certbot") and "certbot" not in steps]
    naming = f"&& sed -i -e s/jackaroo.example/{NAME}/"
    steps = steps.replace("# then fill it in", f"{naming} -e /^EMAIL_URL/d /etc/jackaroo.env")
    steps = steps.replace("# then change what its first lines say", f"{naming} /etc/nginx/conf.d/jackaroo.conf")
    server.run(*today[:2], "apt install -y sudo", *certbot)
    server.run("cd /opt/jackaroo-source", steps.replace("-d NAME", f"-d {NAME}"), typed="PASSWORD\n" * 2)
    server.wait_for_the_site()


def test_a_first_hour_a_reboot_a_renewal_and_a_new_server(boot, begin, mailbox):
    set_up(server := boot())
    server.run("cd /opt/jackaroo-source", *blocks(HOSTING, "The relay"))
    server.wait_for_the_site()
    game, restore = the_first_hour(server, mailbox, begin, "jackaroo.target")
    server.reboot()
    assert server.doctor() == WELL
    server.run("nft list table ip jackaroo_relay")
    game.finish()
    game.player.post(review := f"/t/{game.code}/review.json")
    server.run("systemctl restart jackaroo.target")
    server.wait_for_the_site()
    eventually(lambda: game.player.http.get(review).json()["status"] == "done", seconds=240, pause=2)

    first = certificate(NAME, 443)
    server.run("systemctl is-active certbot.timer && systemctl start certbot")  # Pebble's have only ten days left.
    eventually(lambda: certificate(NAME, 443) != first)
    assert visit(server).http.get("/").is_success
    assert server.faults() == []
    server.power_off()

    set_up(server := boot("second"), before_starting=restore)
    game.finish()
    assert sign_in(visit(server), "Salem").http.get("/admin/").is_success
    assert server.faults() == []


@pytest.mark.parametrize("release", RELEASES)
def test_an_upgrade_in_mid_game(boot, begin, release):
    set_up_a_release(server := boot(), release)
    game = begin(visit(server))
    server.publish(TODAY)
    server.run("cd /opt/jackaroo-source", *blocks("CHANGELOG.md", "A cluster"), *blocks(HOSTING, "Upgrades"))
    server.wait_for_the_site()
    game.finish()
    assert "FAULT" not in server.doctor().values()
    assert server.faults(since_restart=True) == []
    server.run("ls /var/lib/jackaroo/backups/upgrade-*")
