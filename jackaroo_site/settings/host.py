"""What the host chooses."""

from pathlib import Path
from urllib.parse import urlsplit

from jackaroo_site import environment as env

env.read_file()  # Celery and Daphne do not start through `cli.main`.

SITE_DIR = Path(__file__).resolve().parents[1]
DATA_DIR = env.data_dir("JACKAROO_DATA_DIR")

JACKAROO_TURN_SECONDS = env.number("JACKAROO_TURN_SECONDS", 25, least=0.1, most=86_400)
JACKAROO_BOT_DELAY = env.number("JACKAROO_BOT_DELAY", 0.7, least=0, most=3600)
JACKAROO_DOMAIN = env.domain("JACKAROO_DOMAIN")  # `serve --domain` sets it.
JACKAROO_HTTP_PORT = int(env.number("JACKAROO_HTTP_PORT", 80, least=1, most=65_535))
JACKAROO_HTTPS_PORT = int(env.number("JACKAROO_HTTPS_PORT", 443, least=1, most=65_535))
JACKAROO_ACME_URL = env.url("JACKAROO_ACME_URL", "https")
JACKAROO_ACME_ROOT = env.text("JACKAROO_ACME_ROOT")
JACKAROO_BACKUPS = env.flag("JACKAROO_BACKUPS", default=True)
_copy = env.text("JACKAROO_BACKUP_COPY")
if _copy and not _copy.startswith("/"):
    env.refuse("JACKAROO_BACKUP_COPY", "must be the whole path of a folder, such as /mnt/backups")
JACKAROO_BACKUP_COPY = Path(_copy) if _copy else None
JACKAROO_BACKUP_KEY = env.text("JACKAROO_BACKUP_KEY")  # Another site's, for `restore`.
JACKAROO_PROXIES = max(int(env.number("JACKAROO_PROXIES", 0, least=0, most=9)), int(bool(JACKAROO_DOMAIN)))
JACKAROO_EMPTY_TABLES_PER_ADDRESS = int(env.number("JACKAROO_EMPTY_TABLES_PER_ADDRESS", 150, least=1, most=1e6))
JACKAROO_URL = env.url("JACKAROO_URL", "https", "http").rstrip("/")
if JACKAROO_DOMAIN and urlsplit(JACKAROO_URL)[:2] != ("https", JACKAROO_DOMAIN):
    JACKAROO_URL = f"https://{JACKAROO_DOMAIN}:{JACKAROO_HTTPS_PORT}".removesuffix(":443")
JACKAROO_TIME_ZONE = env.time_zone("JACKAROO_TIME_ZONE", "Asia/Riyadh")
JACKAROO_CONTACT = env.text("JACKAROO_CONTACT")
if JACKAROO_CONTACT and not ("@" in JACKAROO_CONTACT or JACKAROO_CONTACT.startswith("https://")):
    env.refuse("JACKAROO_CONTACT", "must be an e-mail address, or an address that starts with https://")
REDIS_URL = env.url("REDIS_URL", "redis", "rediss")
JACKAROO_METRICS_TOKEN = env.text("JACKAROO_METRICS_TOKEN")
if 0 < len(JACKAROO_METRICS_TOKEN) < 16:
    env.refuse("JACKAROO_METRICS_TOKEN", "must be at least 16 characters long")

_format = env.text("JACKAROO_LOG_FORMAT", "json" if REDIS_URL else "plain").lower()
if _format not in {"json", "plain"}:
    env.refuse("JACKAROO_LOG_FORMAT", f"must be json or plain, not {_format!r}")
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"scrubbed": {"()": f"jackaroo_site.operations.logs.{_format.title()}"}},
    "filters": {"not_busy": {"()": "jackaroo_site.operations.logs.NotBusy"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "scrubbed"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        # A full site answers hundreds of requests with a 503, and says so once itself.
        "django.request": {"filters": ["not_busy"]},
        # Django's line names a setting that a host cannot change. The 400 page logs one that names the variable.
        "django.security.DisallowedHost": {"level": "CRITICAL"},
        "django.security.RequestDataTooBig": {"level": "CRITICAL"},  # The sender is told. The host can do nothing.
    },
}
