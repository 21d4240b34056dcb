import os
import signal
import tempfile
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from jackaroo_site.devtools.cluster.whole import Cluster
from jackaroo_site.embedded import network

PASSED_ON = ("JACKAROO_TURN_SECONDS", "JACKAROO_BOT_DELAY")


class Command(BaseCommand):
    help = "Run PostgreSQL, Redis, nginx, two Daphnes, Celery workers and beat on loopback, until Ctrl+C."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--tls", action="store_true", help="with a self-signed certificate")
        parser.add_argument("--relay", action="store_true", help="with coturn, for voice")
        parser.add_argument("--folder", type=Path, help="keep the data and logs here; otherwise they go at the end")

    def handle(self, *args: Any, port: int, tls: bool, folder: Path | None, **options: Any) -> None:
        for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(stop, _interrupt)
        variables: dict[str, Any] = {name: os.environ[name] for name in PASSED_ON if name in os.environ}
        variables["with_relay"] = options.get("relay", False)
        with suppress(KeyboardInterrupt), ExitStack() as stack:
            try:
                network.listen("127.0.0.1", port).close()
                folder = folder or Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="jackaroo-cluster-")))
                folder.mkdir(parents=True, exist_ok=True)
                self.say("Starting the cluster…")
                cluster = stack.enter_context(Cluster(folder.resolve(), port=port, tls=tls, **variables))
            except OSError as error:
                raise CommandError(error) from error
            stack.callback(self.say, "Stopping…")
            self.greet(cluster)
            self.look_after(cluster)

    def greet(self, cluster: Cluster) -> None:
        for name, part in cluster.parts.items():
            self.say(f"  {name:15}pid {part.process and part.process.pid:<8}{part.log}")
        metrics = f"http://127.0.0.1:{cluster.web_ports[0]}/metrics"
        self.say(f"Metrics: curl -H 'Authorization: Bearer {cluster.metrics_token}' {metrics}")
        self.say(f"Jackaroo is ready at {cluster.url}/\nPress Ctrl+C to stop.")

    def look_after(self, cluster: Cluster) -> None:
        """As systemd would, so that a part can be killed to see what happens."""
        while True:
            time.sleep(1)
            for name, part in cluster.parts.items():
                if not part.is_running:
                    self.say(f"{name} has stopped; starting it again.")
                    part.kill()
                    part.launch()

    def say(self, line: str) -> None:
        self.stdout.write(line)
        self.stdout.flush()


def _interrupt(*_: object) -> None:
    """Only once: a second would cut the stopping short, and leave servers running."""
    for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(stop, signal.SIG_IGN)
    raise KeyboardInterrupt
