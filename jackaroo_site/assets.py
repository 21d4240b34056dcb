"""Static files are served under `/static/RELEASE/`, where RELEASE is a digest of them all.

So they can be cached for good, ES modules can import each other by relative path with no bundler, and a
browser never mixes the scripts of two releases. The folder is built on first start: there is no collect step.
"""

import gzip
import hashlib
import re
import shutil
import tempfile
from functools import cache
from pathlib import Path
from typing import Any

import brotli
from django.conf import settings
from django.contrib.staticfiles import finders
from django.contrib.staticfiles.storage import StaticFilesStorage
from servestatic import ServeStaticASGI

COMPRESSIBLE = {".css", ".js", ".svg", ".ttf"}
RELEASES_KEPT = 3  # A page that was opened before an upgrade can still fetch what it needs.
_PATHSEND = "http.response.pathsend"


class ReleaseStorage(StaticFilesStorage):
    def __init__(self) -> None:
        super().__init__(base_url=settings.STATIC_URL if settings.DEBUG else f"{settings.STATIC_URL}{release()}/")


@cache
def release() -> str:
    digest = hashlib.sha256()
    for name, path in sorted(_sources().items()):
        digest.update(f"{name}\0".encode() + path.read_bytes())
    return digest.hexdigest()[:10]


def build() -> Path:
    """Make sure that this release's files are in place, and return the folder that holds every release."""
    root = Path(settings.STATIC_ROOT)
    target = root / release()
    if not target.is_dir():
        root.mkdir(exist_ok=True)
        draft = Path(tempfile.mkdtemp(dir=root.parent))
        for name, source in _sources().items():
            _write(draft / name, source.read_bytes())
        try:
            draft.rename(target)
        except OSError:  # Another process got there first.
            shutil.rmtree(draft)
        for old in sorted(root.iterdir(), key=lambda folder: folder.stat().st_mtime)[:-RELEASES_KEPT]:
            shutil.rmtree(old, ignore_errors=True)
    return root


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    if path.suffix in COMPRESSIBLE:
        path.with_name(f"{path.name}.gz").write_bytes(gzip.compress(content))
        # A wider window gains nothing on small files, and takes ten times as long.
        path.with_name(f"{path.name}.br").write_bytes(brotli.compress(content, quality=9, lgwin=16))


def _sources() -> dict[str, Path]:
    found: dict[str, Path] = {}
    for finder in finders.get_finders():
        for name, storage in finder.list([".*"]):
            found.setdefault(Path(getattr(storage, "prefix", None) or "", name).as_posix(), Path(storage.path(name)))
    return found


class StaticFiles(ServeStaticASGI):  # type: ignore[misc]
    """Also finds a release that was built after this process started, as happens during a rolling upgrade."""

    def __init__(self, application: Any, root: Path, prefix: str, **options: Any) -> None:
        super().__init__(application, root=root, prefix=prefix, **options)
        self._root, self._prefix, self._releases = root, prefix, {folder.name for folder in root.iterdir()}

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        asked = re.match(rf"{self._prefix}([0-9a-f]{{10}})/", scope["path"])
        if asked and asked[1] not in self._releases and (folder := self._root / asked[1]).is_dir():
            self._releases.add(asked[1])
            self.add_files(folder, asked[0])
        await super().__call__(scope, receive, send)


class PathSend:
    """Sends a file in one piece, through ASGI's `pathsend` extension, which Daphne lacks.

    Without it, ServeStatic starts a thread for each file. The files are small, and a first visit asks for dozens.
    """

    def __init__(self, application: Any) -> None:
        self.application = application

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        async def send_whole(event: dict[str, Any]) -> None:
            if event["type"] == _PATHSEND:
                event = {"type": "http.response.body", "body": Path(event["path"]).read_bytes()}
            await send(event)

        await self.application(scope | {"extensions": {_PATHSEND: {}}}, receive, send_whole)
