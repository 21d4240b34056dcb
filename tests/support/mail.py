"""A real SMTP server on this machine. Import `mailbox` into a test module, and start a site with its `url`."""

import re
from collections.abc import Sequence
from email import message_from_bytes, policy

import pytest
from aiosmtpd.controller import Controller
from django.core import mail as django_mail

from jackaroo_site.devtools.cluster.programs import free_port
from tests.support.site import PATIENCE, eventually


class Mailbox:
    def __init__(self):
        self.port = free_port()
        self.url = f"smtp://127.0.0.1:{self.port}"
        self.received = []
        self.refusals = {}  # The answer to give for an address.

    async def handle_RCPT(self, server, session, envelope, address, options):  # noqa: N802
        if address in self.refusals:
            return self.refusals[address]
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):  # noqa: N802  aiosmtpd's name for it.
        self.received.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"

    def take(self, to):
        """The oldest mail to that address which has not been taken yet."""
        mail = eventually(lambda: [mail for mail in self.received if mail["To"] == to])[0]
        self.received.remove(mail)
        return mail

    def link(self, to):
        return link_in(self.take(to).get_body(["plain"]).get_content())


class _Delivered(Sequence):
    def __getitem__(self, index):
        return self._all()[index]

    def __len__(self):
        return len(self._all())

    def _all(self):
        from accounts import tasks

        tasks.send_outbox()
        return django_mail.outbox


@pytest.fixture
def mailoutbox(mailoutbox):
    """As pytest-django's, with the outbox's worker run at each look."""
    return _Delivered()


def link_in(text):
    return re.search(r"https?://\S+", text)[0]


@pytest.fixture(scope="module")
def mailbox():
    box = Mailbox()
    server = Controller(box, hostname="127.0.0.1", port=box.port, server_hostname="localhost", ready_timeout=PATIENCE)
    server.start()
    yield box
    server.stop()
