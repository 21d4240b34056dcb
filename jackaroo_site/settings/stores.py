"""The database, the cache, the channel layer and the broker."""

from operator import methodcaller
from typing import Any

from jackaroo_site import environment as env
from jackaroo_site.settings.host import DATA_DIR, REDIS_URL

# Left to itself, the pool retries at longer and longer intervals, and so is slow to see PostgreSQL return. This one
# gives up after a second, and `check` begins again: the threads that might ask it to could all be waiting already.
_POOL = {
    "min_size": 2,
    "max_size": 16,
    "timeout": 10,
    "reconnect_timeout": 1,
    "reconnect_failed": methodcaller("check"),
}

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
DATABASES: dict[str, dict[str, Any]]
if _postgresql := env.postgresql("DATABASE_URL"):
    _options = {"connect_timeout": 5, **_postgresql.get("OPTIONS", {}), "pool": _POOL}
    DATABASES = {"default": _postgresql | {"OPTIONS": _options}}
else:
    DATABASES = {
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": DATA_DIR / "jackaroo.sqlite3",
            "OPTIONS": {
                # SQLite has no row locks. Taking the write lock at BEGIN is what makes `select_for_update` hold.
                "transaction_mode": "IMMEDIATE",
                # A commit is on the disk when it returns, and so a move is before it is shown.
                "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA fullfsync=ON",
                "timeout": 20,
            },
        }
    }

# Seconds. A Redis that has stopped may still accept connections.
_REDIS_TIMEOUTS = {"socket_connect_timeout": 2, "socket_timeout": 3}

CHANNEL_LAYERS: dict[str, dict[str, Any]]
CACHES: dict[str, dict[str, Any]]
CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, float]
if REDIS_URL:
    from redis.connection import parse_url

    # Pub/sub, since the other Redis layer drops idle sockets and loses messages in a burst.
    _host = {"address": REDIS_URL, "health_check_interval": 5, **_REDIS_TIMEOUTS}  # A subscriber must write to notice.
    # Publish and subscribe take no notice of Redis's databases, so the number goes into each channel's name.
    _number = int(parse_url(REDIS_URL).get("db", 0))  # type: ignore[no-untyped-call]
    _config = {"hosts": [_host], "prefix": f"db{_number}.asgi" if _number else "asgi"}
    CHANNEL_LAYERS = {"default": {"BACKEND": "accounts.sockets.layer.RedisChannelLayer", "CONFIG": _config}}
    CACHES = {
        "default": {
            "BACKEND": "django.core.cache.backends.redis.RedisCache",
            "LOCATION": REDIS_URL,
            "OPTIONS": _REDIS_TIMEOUTS,
        }
    }
    CELERY_BROKER_URL = REDIS_URL
    if REDIS_URL.startswith("rediss:") and "ssl_cert_reqs=" not in REDIS_URL:  # Kombu's default is to verify nothing.
        CELERY_BROKER_URL += f"{'&' if '?' in REDIS_URL else '?'}ssl_cert_reqs=required&ssl_check_hostname=true"
    # A move must not wait for a broker that is down: the sweep makes up for the task.
    CELERY_BROKER_TRANSPORT_OPTIONS = {"max_retries": 0, **_REDIS_TIMEOUTS}
else:
    CHANNEL_LAYERS = {"default": {"BACKEND": "jackaroo_site.embedded.layer.EmbeddedChannelLayer"}}
    # Rate limits count here, and the default of 300 entries would soon forget them.
    CACHES = {
        "default": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache", "OPTIONS": {"MAX_ENTRIES": 100_000}}
    }
    CELERY_BROKER_URL = "memory://localhost"  # With no host, kombu logs a warning.
    CELERY_BROKER_TRANSPORT_OPTIONS = {"polling_interval": 0.02}  # The default makes a task a second late.
