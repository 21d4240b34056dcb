"""The outbox of a real site that is killed with SIGKILL."""

import socket

from django.utils import timezone

from accounts.models import OutboxMessage, User
from accounts.services.notifications import notify
from tests.support.people import sign_up
from tests.support.push import Service
from tests.support.site import ROOT, eventually
from tests.support.visitor import Visitor
from tournaments.news import OPPONENT_READY


def tell_that_the_opponent_is_ready():
    notify(User.objects.get(), OPPONENT_READY, code="abcd")


def let_the_claims_lapse():
    """How many were waiting."""
    return OutboxMessage.objects.filter(status="waiting").update(due_at=timezone.now())


def test_mail_and_push_that_were_committed_arrive_after_a_kill(start_site, mailbox, tmp_path):
    settings = "from jackaroo_site.settings import *\nJACKAROO_PUSH_SERVICES = r'http://127\\.0\\.0\\.1:\\d+'\n"
    (tmp_path / "pushing.py").write_text(settings)
    with Service() as service, socket.create_server(("127.0.0.1", 0)) as silent:
        site = start_site(
            DJANGO_SETTINGS_MODULE="pushing",
            PYTHONPATH=f"{ROOT}:{tmp_path}",
            EMAIL_URL=f"smtp://127.0.0.1:{silent.getsockname()[1]}",
            no_proxy="127.0.0.1",
        )
        noura = sign_up(Visitor(site.url), "Noura", "noura@example.com")
        assert noura.post("/notifications/subscribe/", **service.device).status_code == 204
        silent.settimeout(45)
        with silent.accept()[0]:  # The mail is on its way, to a server that says nothing.
            site.kill()
        site.run(tell_that_the_opponent_is_ready)  # This process's broker is not the site's, so only the row is left.
        assert (site.run(let_the_claims_lapse), service.requests) == (2, [])

        site.environment["EMAIL_URL"] = mailbox.url
        site.start()
        assert "/accounts/confirm-email/" in mailbox.link("noura@example.com")
        assert "abcd" in eventually(service.take)[0]["url"]
        service.shutdown()
