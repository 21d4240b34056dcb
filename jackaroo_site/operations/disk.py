"""Writing files that must outlive a crash, and knowing when there is no room for them."""

import errno
import fcntl
import os
import shutil
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path

from django.conf import settings

RESERVE = 10**7  # Bytes that a backup leaves for the games. With less, /health raises the alarm.
DRAFT = ".jackaroo-unfinished"


def free(folder: Path | None = None) -> int:
    return shutil.disk_usage(folder or settings.DATA_DIR).free


def is_the_sites(folder: Path) -> bool:
    return folder.stat().st_dev == Path(settings.DATA_DIR).stat().st_dev


def write_whole(path: Path, chunks: Iterable[bytes]) -> None:
    """The file gets its name only when all of it is on the disk, and only its owner can read it.

    A folder has one writer at a time, and one name for a draft, so the next writer clears what a killed one left.
    """
    draft = path.with_name(DRAFT)
    with ExitStack() as stack:
        stack.callback(os.close, folder := os.open(path.parent, os.O_RDONLY))
        fcntl.flock(folder, fcntl.LOCK_EX)
        draft.unlink(missing_ok=True)
        stack.callback(draft.unlink, missing_ok=True)
        reserve = RESERVE if is_the_sites(path.parent) else 0
        with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as out:
            for chunk in filter(None, chunks):
                if free(path.parent) < len(chunk) + reserve:
                    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
                out.write(chunk)
            out.flush()
            os.fsync(out.fileno())
        draft.replace(path)
        os.fsync(folder)


def is_full(error: BaseException | None) -> bool:
    """Whether this error came of a full disk, as the system, SQLite or PostgreSQL says it."""
    if error is None:
        return False
    codes = {getattr(error, name, None) for name in ("errno", "sqlite_errorname", "sqlstate")}
    return bool(codes & {errno.ENOSPC, errno.EDQUOT, "SQLITE_FULL", "53100"}) or is_full(error.__cause__)
