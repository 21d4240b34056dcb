"""coturn, which carries every call, so that no player learns another's address."""

import shutil
import socket
from pathlib import Path

from jackaroo_site.operations.programs import DEPLOY, write_private

PORT = 3478
INSIDE, INSIDE_PORTS = "127.0.34.78", range(49200, 50000)  # Where it passes sound to itself: deploy/turnserver.conf.
UNFENCED = f"the relay could reach this server's other UDP services: as root, run `nft -f {DEPLOY / 'relay.nft'}`"
MISSING = "coturn is not installed: on Debian or Ubuntu, run `apt install coturn`"
_BINDING_REQUEST = bytes.fromhex("000100002112a442") + bytes(12)


def is_installed() -> bool:
    return shutil.which("turnserver") is not None


def command(folder: Path, port: int, secret: str, *, listen: str = "") -> list[str]:
    own = {"listening-port": port, "static-auth-secret": secret, "pidfile": folder / "pid", "userdb": folder / "users"}
    own |= {"listening-ip": listen}
    shipped = [line for line in (DEPLOY / "turnserver.conf").read_text().splitlines() if line.split("=")[0] not in own]
    lines = [*shipped, *(f"{name}={value}" for name, value in own.items() if value), ""]
    return ["turnserver", "-c", str(write_private(folder / "turnserver.conf", "\n".join(lines)))]


def is_fenced() -> bool:
    """Whether deploy/relay.nft is in force: a packet from the relay's address to another port, our own, is refused."""
    with socket.socket(type=socket.SOCK_DGRAM) as line:
        line.bind((INSIDE, 0))
        if line.getsockname()[1] in INSIDE_PORTS:
            return is_fenced()
        try:
            line.sendto(b"", line.getsockname())
        except PermissionError:
            return True
        return False


def answers(host: str, port: int) -> bool:
    try:
        family, kind, _protocol, _name, address = socket.getaddrinfo(host, port, type=socket.SOCK_DGRAM)[0]
        with socket.socket(family, kind) as line:
            line.settimeout(1)
            line.sendto(_BINDING_REQUEST, address)
            return line.recv(1024)[4:8] == _BINDING_REQUEST[4:8]
    except OSError:
        return False
