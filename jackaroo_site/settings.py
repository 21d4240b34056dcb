"""One settings file for both ways to run. docs/hosting.md lists the variables."""

from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import fontpkg_tajawal

from jackaroo_site import environment as env

SITE_DIR = Path(__file__).resolve().parent
DATA_DIR = env.data_dir("JACKAROO_DATA_DIR")

JACKAROO_TURN_SECONDS = env.number("JACKAROO_TURN_SECONDS", 25, least=0.1, most=86_400)
JACKAROO_BOT_DELAY = env.number("JACKAROO_BOT_DELAY", 0.7, least=0, most=3600)
JACKAROO_PROXIES = int(env.number("JACKAROO_PROXIES", 0, least=0, most=9))
JACKAROO_EMPTY_TABLES_PER_ADDRESS = int(env.number("JACKAROO_EMPTY_TABLES_PER_ADDRESS", 150, least=1, most=1e6))
JACKAROO_URL = env.url("JACKAROO_URL", "https", "http").rstrip("/")
REDIS_URL = env.url("REDIS_URL", "redis", "rediss")

# Security

DEBUG = env.flag("JACKAROO_DEBUG")
SECRET_KEY = env.secret_key("JACKAROO_SECRET_KEY", DATA_DIR / "secret_key")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *env.hosts("JACKAROO_HOSTS")]
if JACKAROO_URL:
    ALLOWED_HOSTS.append(urlsplit(JACKAROO_URL).hostname or env.refuse("JACKAROO_URL", "must name a host"))
    CSRF_TRUSTED_ORIGINS = [JACKAROO_URL]
if JACKAROO_PROXIES:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = JACKAROO_URL.startswith("https:")
SESSION_COOKIE_AGE = 365 * 86_400  # The cookie is all that a guest has.
CSRF_FAILURE_VIEW = "jackaroo_site.views.errors.expired_form"
DATA_UPLOAD_MAX_MEMORY_SIZE = 64 * 1024
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'none'"],
        **{f"{kind}-src": ["'self'"] for kind in ("script", "style", "img", "font", "connect", "manifest", "worker")},
        "form-action": ["'self'"],
        "base-uri": ["'none'"],
        "frame-ancestors": ["'none'"],
    }
}

# Applications

INSTALLED_APPS = [
    "jackaroo_site",
    "games",
    "accounts",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_htmx",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "jackaroo_site.language.LanguageMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "jackaroo_site.views.errors.RefusalMiddleware",
]
ROOT_URLCONF = "jackaroo_site.urls"
ASGI_APPLICATION = "jackaroo_site.asgi.application"
AUTH_USER_MODEL = "accounts.User"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # A wheel carries the templates inside the package; a checkout keeps them beside it.
        "DIRS": [(SITE_DIR if (SITE_DIR / "templates").is_dir() else SITE_DIR.parent) / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["django.templatetags.i18n", "django.templatetags.static", "jackaroo_site.templatetags.site"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
            ],
        },
    }
]

# Languages and static files. Both are built into the data folder on first use.

LANGUAGE_CODE = "ar"
LANGUAGES = [("ar", "العربية"), ("en", "English")]
LANGUAGE_COOKIE_AGE = 365 * 86_400
LANGUAGE_COOKIE_SAMESITE = "Lax"
LOCALE_PATHS = [DATA_DIR / "locale"]
TIME_ZONE = "UTC"

STATIC_URL = "/static/"
STATIC_ROOT = DATA_DIR / "static"
STATICFILES_DIRS = [("fonts", fontpkg_tajawal.ROOT / "files")]
STORAGES = {
    "default": {"BACKEND": "django.core.files.storage.InMemoryStorage"},
    "staticfiles": {"BACKEND": "jackaroo_site.assets.ReleaseStorage"},
}

# The database

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
DATABASES: dict[str, dict[str, Any]]
if _postgresql := env.postgresql("DATABASE_URL"):
    _options = {"connect_timeout": 5, **_postgresql.get("OPTIONS", {}), "pool": {"min_size": 2, "max_size": 16}}
    DATABASES = {"default": _postgresql | {"OPTIONS": _options, "CONN_HEALTH_CHECKS": True}}
else:
    DATABASES = {
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": DATA_DIR / "jackaroo.sqlite3",
            "OPTIONS": {
                # SQLite has no row locks. Taking the write lock at BEGIN is what makes `select_for_update` hold.
                "transaction_mode": "IMMEDIATE",
                "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL",
                "timeout": 20,
            },
        }
    }

# Sockets, the cache and Celery

CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_PREFETCH_MULTIPLIER = 0  # Countdown tasks wait inside the worker, and must not hold others back.
CELERY_WORKER_TIMER_PRECISION = 0.05
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_DB_REUSE_MAX = 1000
CELERY_BEAT_SCHEDULER = "celery.beat:Scheduler"  # Every job is safe to repeat, so beat keeps no file.
CELERY_BEAT_SCHEDULE = {
    "sweep": {"task": "games.sweep", "schedule": 1.0, "options": {"expires": 2}},
}

CHANNEL_LAYERS: dict[str, dict[str, Any]]
if REDIS_URL:
    # The other Redis layer drops idle sockets and loses messages in a burst.
    CHANNEL_LAYERS = {
        "default": {"BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer", "CONFIG": {"hosts": [REDIS_URL]}}
    }
    CACHES = {"default": {"BACKEND": "django.core.cache.backends.redis.RedisCache", "LOCATION": REDIS_URL}}
    CELERY_BROKER_URL = REDIS_URL
else:
    CHANNEL_LAYERS = {"default": {"BACKEND": "jackaroo_site.embedded.layer.EmbeddedChannelLayer"}}
    CACHES = {"default": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"}}
    CELERY_BROKER_URL = "memory://"
    CELERY_BROKER_TRANSPORT_OPTIONS = {"polling_interval": 0.02}  # The default makes every task a second late.

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "{asctime} {levelname} {name}: {message}", "style": "{"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {"django": {"handlers": [], "level": "ERROR"}},
}
