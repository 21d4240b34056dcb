"""Reading the host's settings. A bad one stops the process with a single line that names it."""

import math
import os
import re
import secrets
import sys
import tempfile
import unicodedata
from contextlib import suppress
from difflib import get_close_matches
from io import StringIO
from pathlib import Path
from typing import Any, NoReturn
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

import environ
import platformdirs
from dotenv.parser import parse_stream

FILE = "JACKAROO_ENV_FILE"
_known: set[str] = set()  # The names that the settings have asked for.
_in_file: dict[str, str] = {}


def refuse(name: str, problem: str) -> NoReturn:
    sys.exit(f"jackaroo: {name} {problem}")


def text(name: str, default: str = "") -> str:
    _known.add(name)
    return os.environ.get(name, "").strip() or default


def flag(name: str, default: bool = False) -> bool:
    value = text(name, str(int(default))).lower()
    if value not in {"1", "true", "yes", "on", "0", "false", "no", "off"}:
        refuse(name, f"must be 1 or 0, not {value!r}")
    return value in {"1", "true", "yes", "on"}


def number(name: str, default: float, *, least: float, most: float) -> float:
    try:
        value = float(text(name, str(default)))
    except ValueError:
        value = math.nan
    if not least <= value <= most:
        refuse(name, f"must be a number from {least:g} to {most:g}, not {text(name)!r}")
    return value


def url(name: str, *schemes: str) -> str:
    """The value is never repeated in an error, since it may hold a password."""
    value = text(name)
    try:
        parts = urlsplit(value)
        usable = parts.scheme in schemes and parts.port != 0
    except ValueError:
        usable = False
    if re.match(r"[^:/]+://[^/?#@]*:[^/?#@]*(?!/[^/?#@]*\?\w+=)[/?#].*@", value):
        refuse(name, "has a /, ? or # in its password: write them as %2F, %3F and %23")
    if value and not usable:
        refuse(name, f"must be an address that starts with {' or '.join(scheme + '://' for scheme in schemes)}")
    return value


def time_zone(name: str, default: str) -> ZoneInfo:
    try:
        return ZoneInfo(text(name, default))
    except (KeyError, ValueError, OSError):
        refuse(name, f"must name a time zone, such as {default}, not {text(name)!r}")


def hosts(name: str) -> list[str]:
    found = text(name).lower().replace(",", " ").split()
    for host in found:
        if "*" in host or "/" in host or (":" in host and not host.endswith("]")):
            refuse(name, f"must list host names with no scheme, port or wildcard, not {host!r}")
    return found


def domain(name: str) -> str:
    """Forgiving a pasted address."""
    value = re.sub(r"^https?://|[./]+$", "", text(name).lower())
    with suppress(UnicodeError):
        value = value.encode("idna").decode()
    if text(name) and not re.fullmatch(r"localhost|([a-z0-9][a-z0-9-]{0,62}\.)+[a-z][a-z0-9-]{0,62}", value):
        refuse(f"--domain, or {name},", f"must be a name such as play.example.com, or localhost, not {text(name)!r}")
    return value


def is_this_machine(host: str) -> bool:
    return host.rpartition(".")[2] == "localhost"


def host_and_port(name: str) -> str:
    value = text(name).lower()
    if value and not re.fullmatch(r"([a-z0-9.-]+|\[[0-9a-f:]+\]):\d{1,5}", value):
        refuse(name, f"must be a host and a port, such as relay.example.com:3478, not {value!r}")
    return value


def postgresql(name: str) -> dict[str, Any] | None:
    address = url(name, "postgres", "postgresql")
    if not address:
        return None
    database: dict[str, Any] = environ.Env.db_url_config(address)
    if not database.get("NAME"):
        refuse(name, "must end with the name of a database")
    return database


def read_file() -> None:
    """Take settings from a file such as deploy/jackaroo.env, where the environment does not have them."""
    if not (path := text(FILE)):
        return
    try:
        typed = Path(path).read_text(encoding="utf-8")
    except (OSError, UnicodeError) as error:
        refuse(FILE, f"must be a UTF-8 file that can be read: {path}: {getattr(error, 'strerror', error)}")
    typed = "".join(sign for sign in typed if unicodedata.category(sign) != "Cf")  # Direction marks, and a BOM.
    for line in parse_stream(StringIO(re.sub(r"(?m)^[ \t]*;", "#", typed))):  # systemd's comments, too.
        name, value, whole = line.key or "", line.value, line.original.string
        if line.error or (name and (value is None or not name.isidentifier() or re.search(r"^[“”‘’«]|\0", value))):
            number = line.original.line + whole[: len(whole) - len(whole.lstrip())].count("\n")
            start = re.split(r"\W", whole.strip().removeprefix("export "))[0]  # The rest may be a password.
            refuse(path, f"has {start!r} on line {number}: write it as NAME=value, with plain quotes or none")
        if name and value is not None:
            _in_file[name] = value
    for name, value in _in_file.items():
        os.environ.setdefault(name, value)


def refuse_unknown_names() -> None:
    """Once the settings are read. A misspelt name would leave the default in force, and nobody would know."""
    for name in sorted(_in_file.keys() - _known):
        meant = get_close_matches(name.upper(), _known, n=1, cutoff=0.85)
        if meant or name.upper().startswith("JACKAROO"):
            refuse(name, f"in {text(FILE)} is not a setting" + "".join(f": did you mean {one}?" for one in meant))


def data_path(name: str) -> Path:
    return Path(text(name) or platformdirs.user_data_dir("jackaroo")).expanduser().resolve()


def data_dir(name: str) -> Path:
    path = data_path(name)
    try:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=path).close()
    except OSError as error:
        refuse(name, f"must be a folder that can be written: {path}: {error.strerror}")
    return path


def secret_key(name: str, path: Path) -> str:
    """The host's key, or else one that is generated once and kept at `path`."""
    if given := text(name):
        if len(given) < 32:
            refuse(name, "must be at least 32 characters long")
        return given
    if not path.exists():
        # Linking a finished file means that processes which start together all read the same, whole key.
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.fsync(draft.fileno())
            os.link(draft.name, path)
    return path.read_text().strip() or refuse(name, f"is not set, and {path} is empty: delete it to get a new key")
