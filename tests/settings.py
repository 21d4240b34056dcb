"""The site's own settings, with a throwaway data folder and nothing from the developer's environment.

With TEST_DATABASE=postgresql the Django tests run on a private PostgreSQL, and otherwise on SQLite.
"""

import atexit
import os
import shutil
import tempfile
from pathlib import Path

from jackaroo_site.devtools.cluster.stores import PostgreSQL

for _name in [name for name in os.environ if name.startswith(("JACKAROO_", "DATABASE_URL", "REDIS_URL", "EMAIL_URL"))]:
    del os.environ[_name]

# The tests start a hundred processes, which should not each compile the site again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

_folder = Path(tempfile.mkdtemp(prefix="jackaroo-tests-"))
_folder.chmod(0o711)
atexit.register(shutil.rmtree, _folder, ignore_errors=True)
os.environ["JACKAROO_DATA_DIR"] = str(_folder / "data")
# Playwright leaves an event loop running in the thread of the tests, which Django would take for async code.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"

if os.environ.get("TEST_DATABASE") == "postgresql":
    _server = PostgreSQL(_folder / "postgresql", durable=False)
    _server.start()
    atexit.register(_server.stop)
    os.environ["DATABASE_URL"] = _server.url

from jackaroo_site.settings import *  # noqa: E402, F403
from jackaroo_site.settings import ALLOWED_HOSTS, DATABASES  # noqa: E402

if "sqlite" in DATABASES["default"]["ENGINE"]:
    # In a file, as in production: the in-memory database locks in another way.
    DATABASES["default"]["TEST"] = {"NAME": str(_folder / "test.sqlite3")}
    # No test of this database outlives a power cut. The sites that tests start keep the real setting.
    SITE_INIT_COMMAND = DATABASES["default"]["OPTIONS"]["init_command"]
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
ALLOWED_HOSTS.append("testserver")
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
