"""The promise that the server publishes before a deal: a digest of its secret, the seats and the rules.

See docs/fair-deals.md.
"""

import hashlib
import json
from collections.abc import Mapping, Sequence
from typing import Any


def terms(code: str, rules: Mapping[str, Any], players: Sequence[int | None]) -> str:
    """`players` holds each seat's user id, or None for a bot: names can change, and leave with their accounts."""
    return json.dumps({"code": code, "rules": rules, "players": players}, sort_keys=True, separators=(",", ":"))


def digest(secret: bytes, terms: str) -> str:
    return hashlib.sha256(f"jackaroo:commitment:{secret.hex()}:{terms}".encode()).hexdigest()
