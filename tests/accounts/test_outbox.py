"""Mail through the outbox, to a real SMTP server."""

import pytest
from django.test import Client
from django.utils import timezone

from accounts import tasks
from accounts.models import OutboxMessage, User
from accounts.selectors.export import all_data
from accounts.services import outbox
from accounts.services.deletion import delete_account
from jackaroo_site.devtools.cluster.programs import free_port
from tests.support.people import PASSWORD, new_user, post_sign_in, post_sign_up, signed_in

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def _smtp(settings, mailbox, time_machine):
    time_machine.move_to(timezone.now())
    settings.JACKAROO_SENDS_MAIL, settings.EMAIL_BACKEND = True, "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", mailbox.port
    mailbox.received.clear()
    mailbox.refusals.clear()


def test_mail_waits_for_a_server_that_is_down_and_then_goes_once(client, settings, mailbox, time_machine):
    settings.EMAIL_PORT = free_port()
    post_sign_up(client)
    for _ in range(2):
        tasks.send_outbox()
        time_machine.shift(60)
    assert "is delayed" in client.get("/accounts/email/").text
    settings.EMAIL_PORT = mailbox.port
    for _ in range(2):
        tasks.send_outbox()
        time_machine.shift(60)
    assert [mail["To"] for mail in mailbox.received] == ["noura@example.com"]


def test_a_refused_address_fails_alone_and_only_its_owner_is_told(client, mailbox):
    mailbox.refusals["nobody@example.com"] = "550 No such user"
    post_sign_up(client, "Nobody", "nobody@example.com")
    post_sign_up(other := Client(headers={"Accept-Language": "en"}))
    tasks.send_outbox()
    assert mailbox.take("noura@example.com")
    assert ["could not be delivered" in each.get("/accounts/email/").text for each in (client, other)] == [True, False]


@pytest.mark.parametrize(("most", "tries"), [(2, 2), (30, 3)], ids=["tries", "time"])
def test_a_message_is_given_up_when_its_tries_or_its_time_run_out(
    client, mailbox, time_machine, monkeypatch, most, tries
):
    monkeypatch.setattr(outbox, "MOST_TRIES", most)
    mailbox.refusals["noura@example.com"] = "451 Later"
    client.post("/accounts/password/reset/", {"email": new_user("Noura", email="noura@example.com").email})
    for _ in range(tries):
        tasks.send_outbox()
        time_machine.shift(3601)
    assert OutboxMessage.objects.get().status == "waiting"
    mailbox.refusals.clear()
    tasks.send_outbox()
    assert (mailbox.received, OutboxMessage.objects.values_list("status", "sealed").get()) == ([], ("failed", ""))
    time_machine.shift(3601)
    tasks.tidy()
    assert not OutboxMessage.objects.exists()


def test_a_link_is_in_no_row_or_export_and_goes_with_the_account(client):
    post_sign_up(client)
    user = signed_in(client)
    assert "confirm-email" not in f"{OutboxMessage.objects.values().get()}{all_data(user)}"
    assert all_data(user)["outbox"][0]["status"] == "waiting"
    tasks.send_outbox()
    assert OutboxMessage.objects.get().sealed == ""
    delete_account(user)
    assert not OutboxMessage.objects.exists()


def test_a_change_whose_mail_cannot_be_written_is_not_made(client, monkeypatch):
    def fail(*args, **kwargs):
        raise OSError

    monkeypatch.setattr(outbox, "put", fail)
    with pytest.raises(OSError):  # noqa: PT011
        post_sign_up(client)
    assert not User.objects.exists()
    post_sign_in(client, new_user("Salem").name)
    new = {"password1": "seven split in two", "password2": "seven split in two"}
    with pytest.raises(OSError):  # noqa: PT011
        client.post("/accounts/password/change/", {"oldpassword": PASSWORD, **new})
    assert User.objects.get().check_password(PASSWORD)
