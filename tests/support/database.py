"""A test database that is quick to make and to empty."""

import hashlib
import os
import shutil
from pathlib import Path

import platformdirs
import pytest
from django.apps import apps
from django.conf import settings
from django.contrib.contenttypes.management import create_contenttypes
from django.db import connection
from django.db.models.signals import post_migrate

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture(scope="session")
def migrated_copy():
    """Where a migrated SQLite is kept between runs. PostgreSQL is migrated every time."""
    if connection.vendor != "sqlite":
        return None
    sources = [ROOT / "requirements.txt", ROOT / "accounts/names.py", *sorted(ROOT.glob("*/migrations/*.py"))]
    digest = hashlib.sha256(b"".join(path.name.encode() + path.read_bytes() for path in sources)).hexdigest()
    return platformdirs.user_cache_path("jackaroo-tests", ensure_exists=True) / f"{digest[:16]}.sqlite3"


@pytest.fixture(scope="session")
def django_db_keepdb(migrated_copy, django_db_modify_db_settings):
    if is_kept := bool(migrated_copy and migrated_copy.exists()):
        shutil.copy(migrated_copy, settings.DATABASES["default"]["TEST"]["NAME"])
    return is_kept


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup, django_db_blocker, migrated_copy):
    with django_db_blocker.unblock():
        if migrated_copy and not migrated_copy.exists():
            draft = migrated_copy.with_suffix(f".{os.getpid()}")
            connection.cursor().execute("VACUUM INTO %s", [str(draft)])
            draft.replace(migrated_copy)
        _put_back_after_each_flush("contenttypes.ContentType", "auth.Permission")


def _put_back_after_each_flush(*labels):
    """Django would work these rows out afresh after every transactional test, which takes longer than most tests."""
    kept = {model: list(model.objects.all()) for model in map(apps.get_model, labels)}

    def put_back(**_):
        for model, rows in kept.items():
            model.objects.bulk_create(rows, ignore_conflicts=True)

    post_migrate.disconnect(dispatch_uid="django.contrib.auth.management.create_permissions")
    post_migrate.disconnect(create_contenttypes)
    post_migrate.connect(put_back, sender=apps.get_app_config("auth"), weak=False)
