import tempfile
from pathlib import Path

import pytest


@pytest.fixture(scope="module")
def folder():
    """Not one of pytest's, which the `postgres` user could not reach."""
    with tempfile.TemporaryDirectory(prefix="jackaroo-cluster-") as name:
        Path(name).chmod(0o711)
        yield Path(name)
