from datetime import timedelta

import pytest
import time_machine
from django.urls import reverse
from django.utils import timezone

from accounts import notifications as kinds
from accounts.models import Notification, User
from accounts.notifications import Action, Kind
from accounts.selectors.notifications import at_a_glance, unread_count
from accounts.services import friends
from accounts.services.notifications import forget_old, mark_read, notify, withdraw
from tests.support.friends import news
from tests.support.people import new_user

NOTE = Kind("note", text=lambda note: note.data["words"], actions=lambda note: [Action("Read the rules", "/rules/")])


@pytest.fixture
def noura(db, client, monkeypatch):
    monkeypatch.setitem(kinds.KINDS, NOTE.name, NOTE)
    client.force_login(user := new_user("Noura"))
    return user


def test_a_notification_is_worded_in_the_language_in_which_it_is_read(client, noura):
    friends.ask(new_user("Salem"), noura)
    assert "<bdi>Salem</bdi> wants to be your friend." in client.get("/inbox/").text
    assert "وصلك طلب صداقة من <bdi>Salem</bdi>." in client.get("/inbox/?lang=ar").text


def test_names_and_data_stay_text(client, noura):
    friends.ask(salem := new_user("Salem"), noura)
    User.objects.filter(pk=salem.pk).update(username="<i>%(name)s")
    notify(noura, NOTE, words="<b>bold</b>")
    page = client.get("/inbox/").text
    assert "<bdi>&lt;i&gt;%(name)s</bdi>" in page
    assert "&lt;b&gt;bold" in page


def test_the_masthead_counts_what_is_unread_until_the_inbox_is_opened(client, noura):
    first = notify(noura, NOTE, words="one")
    notify(noura, NOTE, words="two")
    assert "data-unread-count>2<" in client.get("/rules/").text
    mark_read(noura.pk, up_to=first.pk)
    assert unread_count(noura.pk) == 1
    assert "data-unread-count hidden>0<" in client.get("/inbox/").text
    assert news(noura) == ["two", "one"]


def test_a_page_that_opens_is_told_of_what_came_in_the_last_five_minutes(noura):
    notify(noura, NOTE, words="one")
    latest = notify(noura, NOTE, words="two")
    assert at_a_glance(noura.pk) == {"unread": 2, "latest": latest.pk}
    with time_machine.travel(timezone.now() + timedelta(minutes=6)):
        assert at_a_glance(noura.pk) == {"unread": 2, "latest": None}


def test_a_subject_is_told_once_and_can_be_withdrawn(noura):
    assert notify(noura, NOTE, subject="a", words="first")
    assert notify(noura, NOTE, subject="a", words="again") is None
    notify(noura, NOTE, subject="b", words="other")
    assert news(noura) == ["other", "first"]
    withdraw(NOTE, "a")
    assert news(noura) == ["other"]


def test_an_expired_notification_is_gone_and_frees_its_subject(noura):
    notify(noura, NOTE, subject="a", lasts=timedelta(minutes=5), words="soon")
    with time_machine.travel(timezone.now() + timedelta(minutes=6)):
        assert (news(noura), unread_count(noura.pk)) == ([], 0)
        assert notify(noura, NOTE, subject="a", words="later")


def test_any_notification_goes_after_ninety_days(noura):
    mark_read(noura.pk, up_to=notify(noura, NOTE, words="old").pk)
    notify(noura, NOTE, words="unread")
    with time_machine.travel(timezone.now() + timedelta(days=91)):
        notify(new_user("Salem"), NOTE, words="new")
        forget_old()
    assert [note.data["words"] for note in Notification.objects.order_by("pk")] == ["unread", "new"]


def test_only_its_reader_can_see_or_dismiss_a_notification(client, noura):
    note = notify(noura, NOTE, words="private")
    toast, dismiss = (reverse(name, args=[note.pk]) for name in ("toast", "dismiss"))
    client.force_login(new_user("Salem"))
    assert client.get(toast).status_code == 204
    client.post(dismiss)
    client.force_login(noura)
    assert 'href="/rules/"' in client.get(toast).text
    client.post(dismiss)
    assert news(noura) == []


def test_a_kind_that_is_no_longer_registered_does_not_break_the_inbox(client, noura):
    noura.notifications.create(kind="retired")
    assert "Nothing is waiting for you." in client.get("/inbox/").text
    assert unread_count(noura.pk) == 0


def test_two_kinds_cannot_share_a_name():
    with pytest.raises(ValueError, match="friend_request"):
        kinds.register(Kind("friend_request", text=str))
