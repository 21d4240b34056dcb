"""What hosts and players do on either kind of server."""

import re
import threading
from contextlib import suppress

from websockets.exceptions import WebSocketException

from tests.servers.server import NAME, TODAY, URL, blocks, quoted
from tests.support.people import sign_up
from tests.support.site import eventually
from tests.support.visitor import Visitor

PUBLIC, STEPS = "docs/going-public.md", "From a bare server to a public site"
WELL = dict.fromkeys(["name", "certificate", "mail", "disk", "database", "open files", "workers", "relay"], "ok")
WELL |= dict.fromkeys(["backup", "second copy", "backup key"], "ok")


def go_public(server, commit=TODAY, *, before_starting="", **blanks):
    server.publish(commit)
    *lines, start = "".join(blocks(PUBLIC, STEPS, commit)).splitlines()
    server.run(*lines, before_starting, start, **blanks)
    server.wait_for_the_site()


def visit(server, url=URL):
    visitor = Visitor(url, tls=server.authority.trusting if url == URL else None)
    visitor.http.headers["Origin"] = url
    visitor.http.get("/")
    if "jackaroo_csrf" not in (cookies := visitor.http.cookies):  # The first release had Django's name for it.
        cookies.set("jackaroo_csrf", cookies["csrftoken"])
    return visitor


class Game:
    """A guest's game against a bot, left at their third choice. Their page stays open, and reconnects."""

    def __init__(self, player):
        self.player, self.code, self.is_closed = player, player.start(players=2), threading.Event()
        with player.table(self.code) as table:
            for _ in range(2):
                view = table.next_choice()
                table.send(type="play", version=view["version"], move=view["moves"][0]["id"])
            self.left = table.next_choice()
        threading.Thread(target=self._keep_open, daemon=True).start()

    def _keep_open(self):
        while not self.is_closed.wait(1):
            with suppress(OSError, WebSocketException), self.player.table(self.code) as table:
                while not self.is_closed.is_set():
                    with suppress(TimeoutError):
                        table.receive()

    def finish(self):
        with self.player.table(self.code) as table:
            view = table.expect("view")
            assert all(view[field] == self.left[field] for field in ("status", "seat", "version", "board", "hand"))
            table.send(type="sync")
            assert table.play_out()["status"] == "finished"
        assert self.player.http.get(f"/t/{self.code}/picture.png").content.startswith(b"\x89PNG")


def set_up_mail(server, mailbox, unit="jackaroo"):
    [lines] = blocks(PUBLIC, "Mail")
    lines = lines.replace("PASSWORD", "p%40ss").replace("smtp.example.com", "localhost")
    server.run("cat >> /etc/jackaroo.env", typed=lines)
    server.run(
        quoted(PUBLIC, "Mail", "systemctl").replace("jackaroo", unit), quoted(PUBLIC, "Mail", "jackaroo sendtest")
    )
    assert NAME in mailbox.take("you@example.com")["From"]
    server.wait_for_the_site()


def the_first_hour(server, mailbox, begin, unit="jackaroo"):
    """Gives a game in progress, and the commands that restore it from the second place."""
    [key] = re.findall(r"(?m)^[0-9a-f-]{39}$", server.run("jackaroo backup_key"))
    host = sign_up(visit(server), "Salem", "salem@example.com")
    assert not host.http.get("/admin/").is_success
    server.run(quoted(PUBLIC, "The first moderator", "jackaroo appoint"), NAME="Salem")
    assert host.http.get("/admin/").is_success

    set_up_mail(server, mailbox, unit)
    sign_up(visit(server), "Noura", "noura@example.com")
    assert mailbox.link("noura@example.com").startswith(URL)

    game = begin(visit(server))
    server.run("jackaroo shell -c \"User.objects.update(date_joined='2020-01-01T00:00Z')\"")  # So a night is due.
    server.run(blocks(PUBLIC, "Backups")[0].replace("restart jackaroo", f"restart {unit}"))
    server.wait_for_the_site()
    copy = eventually(lambda: server.run("find /mnt/backups -name 'night-*.backup'").strip(), seconds=120, pause=2)
    return game, f"JACKAROO_BACKUP_KEY={key} {quoted(PUBLIC, 'Restoring', 'jackaroo restore').replace('FILE', copy)}"
