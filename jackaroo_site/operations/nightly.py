"""The backups that the site makes by itself: every night, and before an upgrade changes the database."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Collection
from datetime import date, datetime, time, timedelta
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError
from django.utils import timezone

from accounts.models import User
from jackaroo_site.operations import backups, disk, sealing

AT = time(4)  # In the site's time zone.
DAYS, WEEKS, MONTHS, UPGRADES = 7, 4, 6, 3  # How many of each are kept.


def folder() -> Path:
    return Path(settings.DATA_DIR, "backups")


def kept(place: Path | None = None) -> dict[date, Path]:
    paths = (place or folder()).glob("night-*")
    found = ((re.fullmatch(r"night-(\d{4}-\d\d-\d\d)\.backup", path.name), path) for path in paths)
    return {date.fromisoformat(named[1]): path for named, path in found if named}


def back_up_if_due() -> None:
    """A site that was off at night makes up for it when it is next on. It is another process, so that no move waits."""
    zone = settings.JACKAROO_TIME_ZONE
    night = (timezone.localtime(timezone=zone) - timedelta(hours=AT.hour)).date()
    had_players = User.objects.filter(date_joined__lt=datetime.combine(night, AT, zone)).exists
    _seal_old_backups()
    if not settings.JACKAROO_BACKUPS:
        return
    if night not in kept() and had_players():
        folder().mkdir(mode=0o700, exist_ok=True)
        command = ["nice", sys.executable, "-m", "jackaroo_site", "backup", str(folder() / f"night-{night}.backup")]
        if (done := subprocess.run(command, capture_output=True, text=True, timeout=3000)).returncode:
            raise OSError(f"The nightly backup failed: {done.stderr.strip().splitlines()[-1:]}")
        _thin(folder())
    # The second place is never made here: if it is missing, its disk is not mounted.
    if (place := settings.JACKAROO_BACKUP_COPY) and kept() and (last := max(kept())) not in kept(place):
        with kept()[last].open("rb") as file:
            disk.write_whole(place / kept()[last].name, sealing.chunks_of(file))
        _thin(place)


def _thin(place: Path) -> None:
    nights = kept(place)
    for day in nights.keys() - worth_keeping(nights.keys()):
        nights[day].unlink()


def _seal_old_backups() -> None:
    """Earlier releases left theirs in the clear, and one that was killed left a folder with its draft."""
    for draft in folder().glob("tmp????????/"):
        shutil.rmtree(draft)
    for path in folder().glob("*.backup"):
        if not sealing.is_sealed(path):
            made = path.stat().st_mtime
            with path.open("rb") as file:
                disk.write_whole(path, sealing.seal(sealing.chunks_of(file)))
            os.utime(path, (made, made))


def worth_keeping(days: Collection[date]) -> set[date]:
    """The last seven, the first of each of the last four weeks, and the first of each of the last six months."""
    newest_first = sorted(days, reverse=True)
    weeks = {day.isocalendar()[:2]: day for day in newest_first}
    months = {(day.year, day.month): day for day in newest_first}
    return {*newest_first[:DAYS], *list(weeks.values())[:WEEKS], *list(months.values())[:MONTHS]}


def back_up_before_upgrade() -> None:
    """At most once a day for one state of the database, since a failing upgrade is started again and again."""
    if not (settings.JACKAROO_BACKUPS and backups.is_out_of_date()):
        return
    path = folder() / f"upgrade-{timezone.now():%Y-%m-%d}-from-{len(backups.applied_migrations()):03}.backup"
    try:
        folder().mkdir(mode=0o700, exist_ok=True)
        if not path.exists():
            backups.back_up(path)
    except OSError as error:
        raise CommandError(f"not upgrading, since no backup could be made first: {error.strerror}") from error


def thin_upgrades() -> None:
    """Only after an upgrade has worked, or one that failed again and again would push out the copy that matters."""
    for old in sorted(folder().glob("upgrade-*.backup"))[:-UPGRADES]:
        old.unlink()
