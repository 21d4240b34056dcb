"""The socket that `serve` listens on, and the addresses at which it can be reached."""

import errno
import ipaddress
import socket

import ifaddr
from django.core.management import CommandError


def listen(host: str, port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise CommandError(f"--port must be from 0 to 65535, not {port}")
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        both = host == "::" and socket.has_dualstack_ipv6()  # The addresses that phones are given are IPv4.
        listener = socket.create_server((host, port), family=family, backlog=1024, dualstack_ipv6=both)
    except (OSError, UnicodeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise CommandError(f"port {port} is already in use; choose another with --port") from error
        raise CommandError(f"cannot listen on {host}:{port}: {getattr(error, 'strerror', error)}") from error
    listener.setblocking(False)
    return listener


def names_for(host: str) -> list[str]:
    """How a browser names this machine when the site listens on `host`; the best for a phone comes first."""
    if host not in {"0.0.0.0", "::"}:
        return [f"[{host}]" if ":" in host else host]
    own = [ipaddress.ip_address(ip.ip) for card in ifaddr.get_adapters() for ip in card.ips if isinstance(ip.ip, str)]
    # Home networks are nearly always 192.168; containers and VPNs tend to take the other private ranges.
    own.sort(key=lambda ip: (ip.is_loopback, ip.is_link_local, not str(ip).startswith("192.168.")))
    return [str(ip) for ip in own] or ["127.0.0.1"]
