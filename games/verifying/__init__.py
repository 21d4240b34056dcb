"""Checking a record's cards against its secret, with no Django. See docs/verifying.md.

The browser has a verifier of its own, in static/games/verify/. The two must give the same answer for any file.
"""

from games.verifying.checking import Fault, Report, checksum, verify
from games.verifying.reading import LARGEST, Unreadable, read

__all__ = ["LARGEST", "Fault", "Report", "Unreadable", "checksum", "read", "verify"]
