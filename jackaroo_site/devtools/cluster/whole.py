"""Every part of a site, as deploy/ arranges them, or the one process of an embedded site."""

import os
import secrets
import sys
from collections.abc import Mapping
from functools import partial
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from typing import Self

from jackaroo_site.devtools.cluster.programs import Program, find, free_port
from jackaroo_site.devtools.cluster.proxy import Nginx
from jackaroo_site.devtools.cluster.stores import PostgreSQL, Redis
from jackaroo_site.operations import open_files, relay

ROOT = Path(__file__).resolve().parents[3]
JACKAROO = [sys.executable, "-m", "jackaroo_site"]
CELERY = [sys.executable, "-m", "celery", "--quiet", "-A", "jackaroo_site"]


def answers(port: int, path: str) -> bool:
    connection = HTTPConnection("127.0.0.1", port, timeout=10)
    try:
        connection.request("GET", path)
        return connection.getresponse().status == 200
    except (OSError, HTTPException):
        return False
    finally:
        connection.close()


class Site:
    """Its files are in `folder`, and it takes none of the site's settings from this process's environment."""

    def __init__(self, folder: Path, port: int, variables: Mapping[str, object]) -> None:
        self.folder, self.port = folder, port or free_port()
        self.web_ports: list[int] = []
        self.parts: dict[str, Program] = {}
        self.metrics_token = secrets.token_hex(16)
        theirs = ("JACKAROO_", "DJANGO_", "CELERY_", "DATABASE_URL", "REDIS_URL", "EMAIL_URL")
        self.environment = {name: value for name, value in os.environ.items() if not name.startswith(theirs)}
        self.environment |= {
            "JACKAROO_DATA_DIR": str(folder / "data"),
            "JACKAROO_METRICS_TOKEN": self.metrics_token,
            "DJANGO_SETTINGS_MODULE": "jackaroo_site.settings",
            "PYTHONPATH": str(ROOT),
            **{name: str(value) for name, value in variables.items()},
        }
        open_files.raise_limit()  # Children inherit it.

    def __enter__(self) -> Self:
        try:
            self.start()
        except BaseException:
            self.stop()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def start(self) -> None:
        for part in self.parts.values():
            part.start()

    def stop(self) -> None:
        for part in reversed(self.parts.values()):
            part.stop()

    def add(self, name: str, *command: str, port: int = 0, ready_at: str = "/health/ready") -> Program:
        is_ready = partial(answers, port, ready_at) if port else lambda: True
        log = self.folder / f"{name}.log"
        self.parts[name] = Program(command, log=log, is_ready=is_ready, environment=self.environment)
        return self.parts[name]


class Embedded(Site):
    def __init__(self, folder: Path, *, port: int = 0, **variables: object) -> None:
        super().__init__(folder, port, variables)
        self.web_ports = [self.port]
        self.add("web-1", *JACKAROO, "serve", "--port", str(self.port), port=self.port)


class Cluster(Site):
    def __init__(
        self,
        folder: Path,
        *,
        port: int = 0,
        daphnes: int = 2,
        tls: bool = False,
        with_relay: bool = False,
        **variables: object,
    ) -> None:
        super().__init__(folder, port, variables)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.port}"
        self.web_ports = [free_port() for _ in range(daphnes)]
        folder.chmod(0o711)  # For the `postgres` user.
        self.proxy = Nginx(folder / "nginx", self.port, self.web_ports, tls=tls)
        database, redis = PostgreSQL(folder / "postgresql"), Redis(folder / "redis")
        self.parts |= {"postgresql": database, "redis": redis, "nginx": self.proxy}
        stores = {"DATABASE_URL": database.url, "REDIS_URL": redis.url}
        self.environment |= stores | {"JACKAROO_PROXIES": "1", "JACKAROO_URL": self.url}
        if with_relay:
            self._add_relay()
        for number, web_port in enumerate(self.web_ports, 1):
            self.add(f"web-{number}", *JACKAROO, "web", f"--port={web_port}", f"--core={number}", port=web_port)
        self.add("worker", *CELERY, "worker", "--queues=celery", "--concurrency=2", "--hostname=worker")
        self.add(
            "outbox", *CELERY, "worker", "--queues=outbox", "--pool=threads", "--concurrency=4", "--hostname=outbox"
        )
        for queue in ("bots", "coach"):  # Apart, or a run of reviews would hold up every hard bot.
            options = [f"--queues={queue}", "--concurrency=1", f"--hostname={queue}"]
            self.add(f"thinker-{queue}", *CELERY, "worker", *options)
        self.add("beat", *CELERY, "beat").is_ready = partial(answers, self.web_ports[0], "/health")

    def _add_relay(self) -> None:
        find("turnserver", package="coturn")
        port, secret = free_port(), secrets.token_hex(16)
        self.environment |= {"JACKAROO_RELAY": f"127.0.0.1:{port}", "JACKAROO_RELAY_SECRET": secret}
        command = relay.command(self.folder / "relay", port, secret, listen="127.0.0.1")
        self.add("relay", *command).is_ready = partial(relay.answers, "127.0.0.1", port)

    def start(self) -> None:
        """The Daphnes start together, and Celery once they have migrated."""
        for stage in (("postgresql", "redis", "nginx", "relay"), ("web",), ("worker", "outbox", "thinker", "beat")):
            parts = [part for name, part in self.parts.items() if name.startswith(stage)]
            for part in parts:
                part.launch()
            for part in parts:
                part.wait_until_ready()
