import logging
import socket
from argparse import BooleanOptionalAction
from functools import partial
from io import StringIO
from ipaddress import ip_address
from threading import Thread
from typing import Any

import segno
from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser

from jackaroo_site.embedded import https, network, workers
from jackaroo_site.environment import is_this_machine
from jackaroo_site.operations import database, doctor, health, programs, relay, sealing


class Command(BaseCommand):
    help = "Migrate, and run the whole site in this process. With --domain, on the internet, over HTTPS."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets in phones on the same network")
        parser.add_argument("--port", type=int, help="8000, or with --domain any free one, behind Caddy")
        parser.add_argument("--domain", metavar="NAME", help="on ports 80 and 443; localhost gets a local certificate")
        parser.add_argument(
            "--relay", action=BooleanOptionalAction, help="run coturn for voice; --domain does if it can"
        )
        parser.add_argument("--relay-port", type=int, default=relay.PORT)

    def handle(self, *args: Any, host: str, port: int | None, **options: Any) -> None:
        domain = settings.JACKAROO_DOMAIN  # `cli.main` has put --domain there.
        if options.get("domain") and not domain:
            raise CommandError("to call this from a program, set JACKAROO_DOMAIN in place of --domain")
        if domain:
            https.check(domain)
        listener = network.listen("127.0.0.1" if domain else host, (0 if domain else 8000) if port is None else port)
        names, port = [domain] if domain else network.names_for(host), listener.getsockname()[1]
        settings.JACKAROO_PRINTS_MAIL &= ip_address(listener.getsockname()[0]).is_loopback
        if not domain:
            settings.ALLOWED_HOSTS.extend([*names, socket.gethostname(), f"{socket.gethostname()}.local"])
        relaying = self.relay_command(names[0], host, options.get("relay"), options.get("relay_port", relay.PORT))
        database.migrate()

        # Importing Daphne installs Twisted's reactor, and the application reads ALLOWED_HOSTS as it loads.
        from jackaroo_site.asgi import application
        from jackaroo_site.operations.server import Server

        doctor.note_serving(listener)
        workers.start()
        if relaying:
            workers.keep_running("relay", lambda: programs.run(relaying, len, {}))
        if domain:
            workers.keep_running("caddy", lambda: https.run_caddy(domain, port, self.say))
        greet = partial(self.greet_the_world, domain) if domain else partial(self.greet, f"http://{names[0]}:{port}/")
        Server(application, listener, Thread(target=greet, daemon=True).start).run()
        logging.disable()  # The workers would report as faults the tasks that Python, as it ends, refuses to run.

    def relay_command(self, name: str, host: str, wanted: bool | None, port: int) -> list[str] | None:
        """A relay that was asked for must start. One that only would have been welcome need not."""
        domain, problem = settings.JACKAROO_DOMAIN, "" if relay.is_installed() else relay.MISSING
        if not (wanted or (wanted is None and domain and not settings.JACKAROO_RELAY)):
            return None
        is_local = is_this_machine(name) if domain else host not in {"0.0.0.0", "::"}
        listen = ("127.0.0.1" if domain else host) if is_local else ""
        try:
            socket.create_server((listen, port), family=socket.AF_INET6 if ":" in listen else socket.AF_INET).close()
        except (OSError, OverflowError) as error:
            problem = problem or (
                https.why_not_port(port, error) if isinstance(error, OSError) else f"--relay-port: {error}"
            )
        if not (problem or is_local) and domain and not relay.is_fenced():
            problem = relay.UNFENCED
        if problem and wanted:
            raise CommandError(problem)
        if problem:
            self.say(f"Voice has no relay, so calls are direct, and some mobile networks cannot call: {problem}.")
            return None
        settings.JACKAROO_RELAY = f"{name}:{port}"
        return relay.command(settings.DATA_DIR / "relay", port, settings.JACKAROO_RELAY_SECRET, listen=listen)

    def greet(self, address: str) -> None:
        health.wait_until_started()
        self.stdout.write(f"Jackaroo is ready at {address}")
        if address.startswith(("http://127.", "http://localhost", "http://[::1]")):
            self.stdout.write("For phones on your network: make run HOST=0.0.0.0 (or serve --host 0.0.0.0).")
        else:
            segno.make(address).terminal(out=(code := StringIO()), compact=True)
            self.stdout.write(code.getvalue())
        self.mention_the_backup_key()
        self.say("Press Ctrl+C to stop.")

    def greet_the_world(self, domain: str) -> None:
        self.say(f"The site's data is in {settings.DATA_DIR}. Waiting for the certificate of {domain}…")
        if problem := https.name_problem(domain, https.addresses_of(domain), https.own_addresses()):
            self.say(problem)
        https.wait_for_certificate(domain)
        if not settings.JACKAROO_SENDS_MAIL:
            self.say(doctor.NO_MAIL)
        if is_this_machine(domain) and not settings.JACKAROO_ACME_URL:
            self.say("The certificate is a local one, so your browser will warn of it.")
        self.mention_the_backup_key()
        health.wait_until_started()
        self.say(f"Jackaroo is ready at {settings.JACKAROO_URL}/")

    def mention_the_backup_key(self) -> None:
        if settings.JACKAROO_BACKUPS and (reminder := sealing.reminder(at_a_terminal=self.stdout.isatty())):
            self.say(reminder)

    def say(self, line: str) -> None:
        self.stdout.write(line)
        self.stdout.flush()
