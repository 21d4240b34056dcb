"""A backup is encrypted, so that the file alone lets nobody in. The host keeps its key away from the server.

The key follows from the site's secret key. So every machine of a cluster has it, and a restored site keeps it.
"""

import hashlib
import hmac
import re
from collections.abc import Iterable, Iterator
from functools import partial
from io import BufferedReader
from pathlib import Path

from cryptography.cobblestone import Cobblestone128Decryptor, Cobblestone128Encryptor
from cryptography.exceptions import InvalidTag
from django.conf import settings
from django.core.management import CommandError

MARK = b"jackaroo sealed backup 1\n"  # Then a line that tells one key from another, and then the ciphertext.


class WrongKey(Exception):
    pass


def own_key() -> bytes:
    return hmac.digest(settings.SECRET_KEY.encode(), b"backups", "sha256")[:16]


def read_key(typed: str) -> bytes:
    digits = "".join(str(int(sign)) if sign.isdecimal() else sign for sign in typed if sign.isalnum())
    if not re.fullmatch(r"[0-9a-fA-F]{32}", digits):
        raise CommandError("that is not a backup key, which is eight groups of four digits and letters from a to f")
    return bytes.fromhex(digits)


def hand_over() -> str:
    (settings.DATA_DIR / "backup_key_given").write_bytes(_label(own_key()))
    return (
        f"Backups open only with this key. Keep it away from this server, as in a password manager:\n"
        f"{own_key().hex('-', 2)}"
    )


def reminder(*, at_a_terminal: bool = False) -> str:
    """Until the host has been given the key. It is shown only to a person, and never in a log."""
    given = settings.DATA_DIR / "backup_key_given"
    if given.exists() and given.read_bytes() == _label(own_key()):
        return ""
    asking = "Backups open only with their key. Run `jackaroo backup_key`, and keep it away from this server."
    return hand_over() if at_a_terminal else asking


def is_sealed(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(MARK)) == MARK


def seal(chunks: Iterable[bytes]) -> Iterator[bytes]:
    cipher = Cobblestone128Encryptor(own_key(), MARK)
    yield MARK + _label(own_key())
    yield from map(cipher.update, chunks)
    yield cipher.finalize()


def unseal(path: Path, key: bytes) -> Iterator[bytes]:
    """A backup from before they were sealed needs no key."""
    with path.open("rb") as file:
        if not is_sealed(path):
            yield from chunks_of(file)
            return
        file.seek(len(MARK))
        label, cipher = file.read(len(_label(key))), Cobblestone128Decryptor(key, MARK)
        if label.endswith(b"\n") and label != _label(key):
            raise WrongKey
        try:
            yield from map(cipher.update, chunks_of(file))
            yield cipher.finalize()
        except InvalidTag as error:
            raise CommandError(f"{path} is damaged or cut short: try another copy, or an earlier night's") from error


def chunks_of(file: BufferedReader) -> Iterator[bytes]:
    return iter(partial(file.read, 2**20), b"")


def _label(key: bytes) -> bytes:
    return hashlib.sha256(key).hexdigest()[:16].encode() + b"\n"
