"""`serve --domain`: Caddy in front of the site, and plain words for whatever keeps it from getting a certificate."""

import errno
import ipaddress
import json
import re
import shutil
import socket
import ssl
import time
from collections.abc import Callable
from typing import Any

import ifaddr
from django.conf import settings
from django.core.management import CommandError

from jackaroo_site.environment import is_this_machine
from jackaroo_site.operations import programs

# By the problem's type, or by its words, since Caddy leaves the type out of a failed challenge.
_WHY_REFUSED = {
    "error:rateLimited": "The authority has been asked too often. Leave the site running: it tries again by itself.",
    "error:caa|CAA record": "The name has a CAA record that forbids this authority. Add letsencrypt.org to it.",
    "error:dns|DNS problem": "The name was not found. Give it an A record with this server's address, and wait.",
    "error:connection|[Cc]onnection refused|Failed to connect|Timeout during": (
        "The authority could not reach this server. Open ports 80 and 443, at your provider too."
    ),
    "error:unauthorized|Invalid response": "Another server answered for the name. Point its A and AAAA records here.",
    "error:rejectedIdentifier": "The authority does not certify such a name. Use one that you have registered.",
}


def check(domain: str) -> None:
    """Before anything is started."""
    if not shutil.which("caddy"):
        raise CommandError("--domain needs Caddy: run `apt install caddy`, and then `systemctl disable --now caddy`")
    for port in (settings.JACKAROO_HTTP_PORT, settings.JACKAROO_HTTPS_PORT):
        try:
            socket.create_server((_interface(domain), port)).close()
        except OSError as error:
            raise CommandError(why_not_port(port, error)) from error


def why_not_port(port: int, error: OSError) -> str:
    if error.errno == errno.EADDRINUSE:
        return (
            f"port {port} is taken by another program. `ss -ltnp` names it; "
            "stop it with `systemctl disable --now NAME`, such as caddy, nginx, apache2 or coturn"
        )
    if error.errno == errno.EACCES:
        return f"this user may not use port {port}. Run the site with deploy/jackaroo.service, which allows it"
    return f"cannot listen on port {port}: {error.strerror}"


def addresses_of(domain: str) -> set[str]:
    if is_this_machine(domain):
        return {"127.0.0.1"}
    try:
        return {str(found[4][0]) for found in socket.getaddrinfo(domain, None)}
    except OSError:
        return set()


def own_addresses() -> set[str]:
    return {ip.ip if isinstance(ip.ip, str) else ip.ip[0] for card in ifaddr.get_adapters() for ip in card.ips}


def name_problem(domain: str, named: set[str], own: set[str]) -> str:
    """Nothing if the name points here. A server behind its provider's router cannot tell, and is believed."""
    public = [address for address in map(ipaddress.ip_address, sorted(own)) if address.is_global]
    here = f"this server's address ({', '.join(map(str, public))})" if public else "this server's public address"
    if not named:
        return f"{domain} does not point anywhere. Where you bought it, add an A record with {here}."
    known = {address.version for address in public} | ({6} if public else set())
    others = map(ipaddress.ip_address, sorted(named - own))
    # Debian gives a machine's own name the address 127.0.1.1.
    if strays := [str(address) for address in others if address.version in known and not address.is_loopback]:
        return f"{domain} points to {', '.join(strays)}, which is another machine. Change its records to {here}."
    return ""


def run_caddy(domain: str, port: int, say: Callable[[str], None]) -> None:
    folder = settings.DATA_DIR / "caddy"
    file = programs.write_private(folder / "config.json", json.dumps(configuration(domain, port)))
    said: set[str] = set()

    def hear(line: str) -> None:
        if (words := in_plain_words(line)) and words not in said:
            said.add(words)
            say(words)

    homes = dict.fromkeys(["HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"], str(folder))
    programs.run(["caddy", "run", "--config", file], hear, homes)


def in_plain_words(line: str) -> str:
    """Of Caddy's log, only what a host can act on. The rest may hold visitors' addresses."""
    if not line.startswith("{"):
        return f"Caddy: {line.strip()}" if line.startswith("Error") else ""
    entry = json.loads(line)
    error = "{type} {detail}".format(**entry["problem"]) if "problem" in entry else str(entry.get("error", ""))
    # "No solvers" only repeats that each challenge has failed.
    if entry.get("msg") not in {"challenge failed", "could not get certificate from issuer"} or "no solvers" in error:
        return ""
    advice = next((words for signs, words in _WHY_REFUSED.items() if re.search(signs, error)), "")
    advice = advice or "Check that this server can reach the internet, and that the name points to it."
    return f"No certificate yet for {entry.get('identifier')}. {advice} Caddy keeps trying.\n  ({error[:400]})"


def configuration(domain: str, port: int) -> dict[str, Any]:
    issuer: dict[str, Any] = {"module": "acme"}
    if settings.JACKAROO_ACME_URL:
        roots = [settings.JACKAROO_ACME_ROOT] if settings.JACKAROO_ACME_ROOT else []
        issuer |= {"ca": settings.JACKAROO_ACME_URL, "trusted_roots_pem_files": roots}
    elif is_this_machine(domain):
        issuer = {"module": "internal"}
    proxy = {
        "handler": "reverse_proxy",
        "upstreams": [{"dial": f"127.0.0.1:{port}"}],
        "headers": {"request": {"delete": ["Daphne-Root-Path"]}},  # Caddy itself overwrites X-Forwarded-For.
    }
    redirect = {"Location": [f"{settings.JACKAROO_URL}{{http.request.uri}}"]}
    routes = {
        settings.JACKAROO_HTTP_PORT: [
            {"handle": [{"handler": "static_response", "status_code": 308, "headers": redirect}]}
        ],
        settings.JACKAROO_HTTPS_PORT: [
            {"match": [{"path": ["/metrics*"]}], "handle": [{"handler": "static_response", "status_code": 404}]},
            {"match": [{"host": [domain]}], "handle": [proxy]},
        ],
    }
    same = {"protocols": ["h1", "h2"], "automatic_https": {"disable_redirects": True}, "read_header_timeout": "20s"}
    servers = {
        str(each): same | {"listen": [f"{_interface(domain)}:{each}"], "routes": routes[each]} for each in routes
    }
    ports = {"http_port": settings.JACKAROO_HTTP_PORT, "https_port": settings.JACKAROO_HTTPS_PORT}
    return {
        "admin": {"disabled": True, "config": {"persist": False}},
        "storage": {"module": "file_system", "root": str(settings.DATA_DIR / "caddy")},
        "apps": {
            "http": {**ports, "grace_period": "1s", "servers": servers},
            "tls": {"automation": {"policies": [{"subjects": [domain], "issuers": [issuer]}]}},
            **(
                {"pki": {"certificate_authorities": {"local": {"install_trust": False}}}}
                if issuer["module"] == "internal"
                else {}
            ),
        },
    }


def certificate(domain: str, port: int) -> bytes | None:
    """The one that this machine is serving for the name, whoever signed it."""
    context = ssl.create_default_context()
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    try:
        with (
            socket.create_connection(("127.0.0.1", port), 3) as line,
            context.wrap_socket(line, server_hostname=domain) as tls,
        ):
            return tls.getpeercert(binary_form=True)
    except OSError:
        return None


def wait_for_certificate(domain: str) -> None:
    while not certificate(domain, settings.JACKAROO_HTTPS_PORT):
        time.sleep(0.5)


def _interface(domain: str) -> str:
    return "127.0.0.1" if is_this_machine(domain) else ""
