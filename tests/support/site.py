"""The real site, started with `manage.py serve` as a host would."""

import os
import pickle
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

import httpx
import pytest

from jackaroo_site.devtools.cluster.programs import MissingProgram, Program, free_port

ROOT = Path(__file__).resolve().parents[2]
PATIENCE = 45  # Seconds that a test waits for something that should come at once, on a busy machine.
ARRANGED = "arranged"  # A file that a site has once a test has set a position on it.


def site_environment(data_dir, **variables):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("DJANGO_", "DATABASE_"))}
    ours = {"JACKAROO_DATA_DIR": data_dir, "DJANGO_SETTINGS_MODULE": "jackaroo_site.settings", "PYTHONPATH": ROOT}
    return inherited | {name: str(value) for name, value in (ours | variables).items()}


def manage(environment, *args, stdin=""):
    command = [sys.executable, ROOT / "manage.py", *map(str, args)]
    return subprocess.run(command, env=environment, input=stdin, capture_output=True, text=True, timeout=180)


def eventually(look, *, seconds=PATIENCE, pause=0.05):
    """The first true value that `look` gives."""
    deadline = time.monotonic() + seconds
    while not (found := look()):
        assert time.monotonic() < deadline, f"still false after {seconds} s: {look}"
        time.sleep(pause)
    return found


def or_skip(make, *args, **kwargs):
    try:
        return make(*args, **kwargs)
    except MissingProgram as error:
        pytest.skip(f"NOT TESTED: {error}")


class Site(Program):
    def __init__(self, data_dir, **variables):
        port = free_port()
        self.url = f"http://127.0.0.1:{port}"
        self.data_dir = data_dir
        self._backstage = None
        super().__init__(
            [sys.executable, ROOT / "manage.py", "serve", "--port", str(port)],
            log=data_dir / "serve.log",
            is_ready=self._answers,
            environment=site_environment(data_dir, **variables),
        )

    def manage(self, *args, stdin=""):
        return manage(self.environment, *args, stdin=stdin)

    def run(self, function, *args, **kwargs):
        """Call a module-level function on this site's database. It is another process, so no socket hears of it."""
        if self._backstage is None:
            command, pipe = [sys.executable, "-m", "tests.support.backstage"], subprocess.PIPE
            self._backstage = subprocess.Popen(command, env=self.environment, stdin=pipe, stdout=pipe, cwd=ROOT)
        pickle.dump(pickle.dumps((function, args, kwargs)), self._backstage.stdin)
        self._backstage.stdin.flush()
        succeeded, answer = pickle.load(self._backstage.stdout)
        assert succeeded, answer
        return answer

    def close(self):
        self.kill()
        if self._backstage:
            self._backstage.communicate()
        log = self.log.read_text()
        if (self.data_dir / ARRANGED).exists():  # The record of a match that jumped to a position cannot be judged.
            log = re.sub(r"(?ms)Could not (review|examine) match.*?(?=^\d{4}-\d\d-\d\dT|\Z)", "", log)
        assert "Traceback" not in log, log[-6000:]

    def _answers(self):
        try:
            return httpx.get(f"{self.url}/robots.txt", trust_env=False).is_success
        except httpx.TransportError:
            return False


@pytest.fixture(scope="session")
def _migrated(tmp_path_factory):
    folder = tmp_path_factory.mktemp("migrated")
    done = manage(site_environment(folder), "migrate")
    assert done.returncode == 0, done.stderr
    return folder


@pytest.fixture(scope="module")
def start_site(_migrated, tmp_path_factory):
    """Starts a site with the given environment variables. It lasts for the module, and must log no traceback."""
    sites = []

    def start(**variables):
        folder = tmp_path_factory.mktemp("site")
        shutil.copytree(_migrated, folder, dirs_exist_ok=True)
        sites.append(site := Site(folder, **variables))
        site.start()
        if not (_migrated / "static").exists():
            shutil.copytree(folder / "static", _migrated / "static")
        return site

    yield start
    for site in sites:
        site.kill()
    for site in sites:
        site.close()


@pytest.fixture(scope="module")
def site(start_site):
    """Bots answer at once, and the clock is too long to run out."""
    return start_site(JACKAROO_BOT_DELAY=0, JACKAROO_TURN_SECONDS=600)
