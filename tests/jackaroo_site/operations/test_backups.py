import gzip
import subprocess
import sys
from contextlib import closing
from datetime import date
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.db import OperationalError, connection
from django.test import RequestFactory

from jackaroo_site.operations import disk, doctor, health, nightly, sealing
from jackaroo_site.views.errors import server_error
from tests.support.backups import lines_of
from tests.support.people import new_user
from tests.support.site import ROOT, site_environment

OLD = ROOT / "tests/upgrades/adf84f1/backup.gz"


@pytest.fixture(autouse=True)
def _own_folder(settings, tmp_path):
    settings.DATA_DIR = tmp_path
    nightly.folder().mkdir()


def run(*command):
    call_command(*command, stdout=(said := StringIO()))
    return said.getvalue()


def test_a_backup_shows_nothing_without_its_key(transactional_db, settings, tmp_path):
    new_user("Salem")
    run("backup", file := tmp_path / "copy")
    assert "Salem" in str(lines_of(file, settings.SECRET_KEY))
    with pytest.raises(gzip.BadGzipFile):
        gzip.decompress(file.read_bytes().split(b"\n", 2)[2])
    with pytest.raises(sealing.WrongKey):
        lines_of(file, "another site's secret key")


def test_the_host_is_reminded_of_the_key_until_given_it_and_again_when_it_changes(settings):
    assert doctor.backup_key().state == "note"
    assert sealing.own_key().hex("-", 2) not in sealing.reminder()
    shown = run("backup_key").split()[-1]
    assert sealing.read_key(f"\u200f {shown.upper().replace('-', ' ')}\n") == sealing.own_key()
    assert doctor.backup_key().state == "ok"
    settings.SECRET_KEY = "another secret key"
    assert doctor.backup_key().state == "note"


def test_a_writer_that_is_killed_leaves_no_backup_and_the_next_clears_its_draft(tmp_path):
    script = """import os, pathlib, sys
from jackaroo_site.operations import disk
disk.write_whole(pathlib.Path(sys.argv[1]), (b"rows" * 9999 if step else os.kill(os.getpid(), 9) for step in (1, 0)))"""
    file = nightly.folder() / "night-2027-01-01.backup"
    assert subprocess.run([sys.executable, "-c", script, file], env=site_environment(tmp_path)).returncode == -9
    assert [path.name for path in nightly.folder().iterdir()] == [disk.DRAFT]
    disk.write_whole(file, [b"whole"])
    assert (list(nightly.folder().iterdir()), file.read_bytes()) == ([file], b"whole")


def test_old_backups_are_sealed_and_the_last_is_copied_to_the_second_place(db, settings, tmp_path):
    (file := nightly.folder() / "night-2027-01-01.backup").write_bytes(OLD.read_bytes())
    (nightly.folder() / "tmpa1b2c3d4").mkdir()
    assert "There is none" in doctor.second_copy().words
    settings.JACKAROO_BACKUP_COPY = place = tmp_path / "elsewhere"
    assert doctor.second_copy().state == "FAULT"
    with pytest.raises(FileNotFoundError):
        nightly.back_up_if_due()
    place.mkdir()
    nightly.back_up_if_due()
    assert (list(nightly.folder().iterdir()), sealing.is_sealed(file)) == ([file], True)
    assert nightly.kept(place)[date(2027, 1, 1)].read_bytes() == file.read_bytes()
    assert lines_of(file, settings.SECRET_KEY) == lines_of(OLD, "no key")
    assert "own disk" in doctor.second_copy().words


def test_a_backup_does_not_take_the_last_of_the_disk(transactional_db, monkeypatch):
    monkeypatch.setattr(disk, "RESERVE", 10**18)
    with pytest.raises(CommandError, match="Make room, or name a file on another disk"):
        run("backup", nightly.folder() / "copy")
    assert list(nightly.folder().iterdir()) == []
    assert health.parts()["disk"] is False


def test_a_visitor_is_told_that_the_disk_is_full(db):
    filling = {
        "sqlite": ["PRAGMA max_page_count=1", "CREATE TABLE filler AS SELECT zeroblob(100000000)"],
        "postgresql": ["DO $$ BEGIN RAISE disk_full; END $$"],
    }
    try:
        for statement in filling[connection.vendor]:
            connection.cursor().execute(statement)
    except OperationalError:
        page = server_error(RequestFactory().post("/play/", headers={"Accept": "application/json"}))
    finally:
        if connection.vendor == "sqlite":
            connection.cursor().execute("PRAGMA max_page_count=1073741823")
    assert page.status_code == 507


def test_a_commit_is_flushed(db, settings, tmp_path):
    asking, flushed = ("PRAGMA synchronous", 2) if connection.vendor == "sqlite" else ("SHOW synchronous_commit", "on")
    with closing(connection.copy()) as own:
        if own.vendor == "sqlite":  # As the site opens it, and not as the tests do.
            own.settings_dict["NAME"] = tmp_path / "site.sqlite3"
            own.settings_dict["OPTIONS"]["init_command"] = settings.SITE_INIT_COMMAND
        with own.cursor() as cursor:
            cursor.execute(asking)
            assert cursor.fetchone() == (flushed,)
