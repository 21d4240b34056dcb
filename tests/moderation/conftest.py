from importlib import import_module

import pytest
from celery import current_app
from django.apps import apps
from django.contrib.auth.models import Group, Permission
from django.test import Client

from moderation import tasks
from moderation.services import roles
from tests.support.people import new_user


@pytest.fixture
def db(db):
    """A transactional test that ran earlier has emptied the tables that migrations fill."""
    if not Group.objects.exists():
        import_module("moderation.migrations.0002_moderators").create_group(apps, None)
        Group.objects.get().permissions.add(Permission.objects.get(codename="view_staffaction"))  # Since renamed.
        import_module("moderation.migrations.0003_starter_words").add_words(apps, None)


@pytest.fixture
def person(db):
    """Makes an account with a signed-in `browser`."""

    def make(name, role=None):
        user = new_user(name)
        if role:
            roles.appoint(None, user, role)
        user.browser = Client(headers={"Accept-Language": "en"})
        user.browser.force_login(user)
        return user

    return make


@pytest.fixture
def mod(person):
    return person("Maha", "moderator")


@pytest.fixture
def rude(person):
    return person("Rashid")


@pytest.fixture
def noura(person):
    return person("Noura")


@pytest.fixture
def work(monkeypatch):
    """Runs the moderation tasks that have been sent so far, as a worker would."""
    sent = []
    monkeypatch.setattr(
        current_app._get_current_object(), "send_task", lambda name, args, **_: sent.append((name, args))
    )

    def run():
        for name, args in [task for task in sent if task[0].startswith("moderation.")]:
            getattr(tasks, name.partition(".")[2]).run(*args)
        sent.clear()

    return run
