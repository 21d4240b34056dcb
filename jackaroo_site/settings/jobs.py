"""Celery, and what it does unasked."""

from datetime import UTC, datetime

# Beat would first wait an hour, and a site that is stopped every evening would never be tidied.
_HOURLY = {"schedule": 3600.0, "last_run_at": datetime(2000, 1, 1, tzinfo=UTC), "options": {"expires": 600}}

CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_PREFETCH_MULTIPLIER = 0  # Countdown tasks wait inside the worker, and must not hold others back.
CELERY_WORKER_TIMER_PRECISION = 0.05
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_DB_REUSE_MAX = 1000
CELERY_BEAT_SCHEDULER = "jackaroo_site.celery:Scheduler"
CELERY_BEAT_SCHEDULE = {
    "sweep": {"task": "games.sweep", "schedule": 1.0, "options": {"expires": 2}},
    "pair": {"task": "leaderboard.pair", "schedule": 2.0, "options": {"expires": 4}},
    "lobby": {"task": "site.announce_lobby", "schedule": 2.0, "options": {"expires": 2}},
    "close seasons": {"task": "leaderboard.close_seasons", **_HOURLY, "schedule": 300.0},
    # For reviews that nobody asked for, and any whose worker was killed or whose task was lost.
    "reviews": {"task": "games.review", "schedule": 5.0, "options": {"queue": "coach", "expires": 10}},
    "fair play": {"task": "moderation.check_play", "schedule": 5.0, "options": {"queue": "coach", "expires": 5}},
    "outbox": {"task": "accounts.send_outbox", "schedule": 2.0, "options": {"queue": "outbox", "expires": 4}},
    "enforce sanctions": {"task": "moderation.enforce", "schedule": 1.0, "options": {"expires": 2}},
    "clubs": {"task": "clubs.tick", "schedule": 5.0, "options": {"expires": 10}},
    "tournaments": {"task": "tournaments.tick", "schedule": 3.0, "options": {"expires": 6}},
    "remind": {"task": "games.remind", "schedule": 15.0, "options": {"expires": 15}},
    "back up": {"task": "site.back_up", **_HOURLY, "options": {"queue": "coach", "expires": 3000}},
    "tidy tournaments": {"task": "tournaments.tidy", **_HOURLY},
    "tidy moderation": {"task": "moderation.tidy", **_HOURLY},
    "tidy tables": {"task": "games.tidy", **_HOURLY},
    "tidy accounts": {"task": "accounts.tidy", **_HOURLY},
}
