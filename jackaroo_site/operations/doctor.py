"""What `doctor` checks. Each check looks only at this machine and at the servers that the host has named."""

import json
import os
import resource
import socket
import subprocess
import time
from collections.abc import Callable
from contextlib import closing, suppress
from datetime import timedelta
from http.client import HTTPConnection, HTTPException
from typing import Any, Literal, NamedTuple
from urllib.parse import urlsplit

import psutil
from cryptography import x509
from django.conf import settings
from django.core.mail import get_connection
from django.db import connection
from django.utils import timezone

from accounts.models import User
from jackaroo_site.embedded import https
from jackaroo_site.environment import is_this_machine
from jackaroo_site.operations import disk, health, nightly, programs, relay, sealing

NO_MAIL = (
    "Mail is not set up. People can play and sign up, but cannot confirm or change an address. "
    "For a forgotten password, run `jackaroo reset_link NAME`. To send mail, set EMAIL_URL."
)
LEAST_FREE_BYTES = 10**9
LEAST_FILES = 8192
OLDEST_BACKUP = timedelta(hours=50)


class Finding(NamedTuple):
    state: Literal["ok", "note", "FAULT"]
    words: str


def note_serving(listener: socket.socket) -> None:
    """What `serve` was started with, which a command in another shell could not know."""
    host, port = listener.getsockname()[:2]
    facts = {
        "host": "127.0.0.1" if host in {"0.0.0.0", "::"} else host,
        "port": port,
        "pid": os.getpid(),
        "domain": settings.JACKAROO_DOMAIN,
        "https_port": settings.JACKAROO_HTTPS_PORT,
        "relay": settings.JACKAROO_RELAY,
        "runs_relay": bool(settings.JACKAROO_RELAY) and "JACKAROO_RELAY" not in os.environ,
    }
    programs.write_private(settings.DATA_DIR / "serving.json", json.dumps(facts))


def is_serving() -> bool:
    with suppress(KeyError, psutil.Error):
        return "serve" in psutil.Process(_serving()["pid"]).cmdline()
    return False


def _serving() -> dict[str, Any]:
    file = settings.DATA_DIR / "serving.json"
    return dict(json.loads(file.read_text())) if file.exists() else {}


def _domain() -> str:
    address = urlsplit(settings.JACKAROO_URL)
    return str(_serving().get("domain") or (address.hostname if address.scheme == "https" else ""))


def name() -> Finding:
    if not (domain := _domain()):
        return Finding("note", "The site has no public name. To give it one, run `serve --domain NAME`.")
    named = https.addresses_of(domain)
    if problem := https.name_problem(domain, named, https.own_addresses()):
        return Finding("FAULT", problem)
    if named <= https.own_addresses():
        return Finding("ok", f"{domain} points to this machine.")
    return Finding("note", f"{domain} points to {', '.join(sorted(named))}. Check that your provider shows the same.")


def certificate() -> Finding:
    if not (domain := _domain()):
        return Finding("note", "There is no HTTPS, which voice, notifications and the share sheet need.")
    if not (served := https.certificate(domain, _serving().get("https_port", 443))):
        return Finding("FAULT", "None is being served. Start the site, and read why in its log: journalctl -u jackaroo")
    found = x509.load_der_x509_certificate(served)
    ends, lifetime = found.not_valid_after_utc, found.not_valid_after_utc - found.not_valid_before_utc
    if ends - timezone.now() < lifetime / 6:
        return Finding("FAULT", f"It ends on {ends:%Y-%m-%d}, and has not been renewed. Check that port 80 is open.")
    return Finding("ok", f"It lasts until {ends:%Y-%m-%d}.")


def mail() -> Finding:
    if not settings.JACKAROO_SENDS_MAIL:
        return Finding("note", NO_MAIL)
    try:
        with get_connection():
            return Finding(
                "ok", f"{settings.EMAIL_HOST} accepts the site. To try a message: sendtestemail YOU@example.com"
            )
    except OSError as error:
        return Finding("FAULT", f"{settings.EMAIL_HOST} said: {error}. Check the host, port and password in EMAIL_URL.")


def room() -> Finding:
    free = disk.free()
    if free < LEAST_FREE_BYTES:
        return Finding(
            "FAULT",
            f"Only {free / 10**6:.0f} MB are free. Add disk, or move old backups to another disk.",
        )
    return Finding("ok", f"{free / 10**9:.1f} GB are free.")


def clock() -> Finding:
    answer = ""
    with suppress(OSError, subprocess.TimeoutExpired):
        asking = ["timedatectl", "show", "--property=NTPSynchronized", "--value"]
        answer = subprocess.run(asking, capture_output=True, text=True, timeout=5).stdout.strip()
    if answer == "no":
        return Finding("FAULT", "It is not kept right, which breaks certificates. Run `apt install systemd-timesyncd`.")
    now = f"{timezone.localtime(timezone=settings.JACKAROO_TIME_ZONE):%H:%M} in {settings.JACKAROO_TIME_ZONE}"
    return Finding("ok", f"It is kept right: {now}.") if answer else Finding("note", f"Check by eye that it is {now}.")


def open_files() -> Finding:
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    with suppress(OSError, KeyError, AttributeError):  # The running site's own, where that can be had.
        most = resource.prlimit(_serving()["pid"], resource.RLIMIT_NOFILE)[0]
    if 0 <= most < LEAST_FILES:
        return Finding(
            "FAULT", f"The limit is {most}, and each visitor takes a few. Set LimitNOFILE=65536 in the unit."
        )
    return Finding("ok", "The limit is high enough.")


def workers() -> Finding:
    if settings.REDIS_URL:
        parts = health.parts()
    else:
        try:
            with closing(HTTPConnection(_serving()["host"], _serving()["port"], timeout=10)) as line:
                line.request("GET", "/health")
                parts = json.load(line.getresponse())
        except (OSError, KeyError, ValueError, HTTPException):
            return Finding("FAULT", "The site is not running. Start it: systemctl start jackaroo")
    if stopped := [part for part, is_well in parts.items() if not is_well]:
        advice = "Make room on the disk" if "disk" in stopped else "Read why in the site's log, and restart it"
        return Finding("FAULT", f"Not working: {', '.join(stopped)}. {advice}.")
    return Finding("ok", "Bots, clocks and the coach are running.")


def voice_relay() -> Finding:
    host, _colon, port = (_serving().get("relay") or settings.JACKAROO_RELAY).rpartition(":")
    if not host:
        state: Literal["FAULT", "note"] = "FAULT" if settings.JACKAROO_RELAY_ONLY else "note"
        return Finding(
            state, "There is none, so calls show players' addresses, and some fail. See docs/hosting.md#the-relay."
        )
    is_ours = _serving().get("runs_relay")
    if is_ours and _domain() and not is_this_machine(_domain()) and not relay.is_fenced():
        return Finding("FAULT", f"Its firewall rule is gone, and {relay.UNFENCED}.")
    if relay.answers(_serving()["host"] if is_ours else host.strip("[]"), int(port)):
        return Finding("ok", f"It answers. The firewall must let in port {port}, by TCP and UDP.")
    return Finding("FAULT", f"Nothing answers at {host}:{port}. Restart the site, or your own coturn.")


def backup() -> Finding:
    if not settings.JACKAROO_BACKUPS:
        return Finding("note", "JACKAROO_BACKUPS is off, so make your own with `backup FILE`.")
    since = timezone.now() - OLDEST_BACKUP
    if (last := max(nightly.kept(), default=None)) and nightly.kept()[last].stat().st_mtime > since.timestamp():
        return Finding("ok", f"The last is of {last}.")
    if not (last or User.objects.filter(date_joined__lt=since).exists()):
        return Finding("note", f"There is none yet. The first is made at {nightly.AT:%H:%M}, once somebody has played.")
    return Finding(
        "FAULT", f"The last is of {last or 'no night at all'}. Run `backup FILE` now, and read the site's log for why."
    )


def second_copy() -> Finding:
    if not (place := settings.JACKAROO_BACKUP_COPY):
        return Finding("note", "There is none, so a lost disk takes the backups with it. Set JACKAROO_BACKUP_COPY.")
    if not os.access(place, os.W_OK | os.X_OK):
        return Finding("FAULT", f"{place} is not a folder that the site may write in. Mount it, and chown it.")
    if (last := max(nightly.kept(), default=None)) and last not in nightly.kept(place):
        is_late = time.time() - nightly.kept()[last].stat().st_mtime > 2 * 3600
        return Finding("FAULT" if is_late else "note", f"{place} lacks {last}. It is tried hourly: see the site's log.")
    if disk.is_the_sites(place):
        return Finding("note", f"{place} is on the site's own disk, and would be lost with it. Mount another there.")
    return Finding("ok", f"Each night's backup is copied to {place}.")


def backup_key() -> Finding:
    return Finding("note", reminder) if (reminder := sealing.reminder()) else Finding("ok", "You have been given it.")


def database() -> Finding:
    if connection.vendor == "postgresql":
        wanted = {"log_min_error_statement": "panic", "log_error_verbosity": "terse"}  # Or its log would quote hands.
        with connection.cursor() as cursor:
            cursor.execute("SELECT name, setting FROM pg_settings")
            found = dict(cursor.fetchall())
        if found["synchronous_commit"] == "off":  # A power cut would lose moves.
            wanted["synchronous_commit"] = "on"
        role = connection.ops.quote_name(connection.settings_dict["USER"] or "jackaroo")
        if steps := [f"ALTER ROLE {role} SET {name}={to};" for name, to in wanted.items() if found[name] != to]:
            return Finding("FAULT", f"It may log cards or lose moves. Run, as postgres: {' '.join(steps)}")
    return Finding("ok", "It answers.")


CHECKS: dict[str, Callable[[], Finding]] = {
    "name": name,
    "certificate": certificate,
    "mail": mail,
    "disk": room,
    "database": database,
    "clock": clock,
    "open files": open_files,
    "workers": workers,
    "relay": voice_relay,
    "backup": backup,
    "second copy": second_copy,
    "backup key": backup_key,
}
