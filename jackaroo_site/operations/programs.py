"""Other people's programs that `serve` runs beside the site, and the files in deploy/ that configure them."""

import atexit
import os
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

DEPLOY = Path(__file__).resolve().parents[2] / "deploy"


def write_private(path: Path, text: str) -> Path:
    path.parent.mkdir(mode=0o700, exist_ok=True)
    path.touch(0o600)
    path.write_text(text)
    return path


def run(command: Sequence[str | Path], hear: Callable[[str], object], variables: Mapping[str, str]) -> None:
    """Until it ends. On Linux it also ends when the site does, however that is killed, and so frees its ports."""
    bound = ["setpriv", "--pdeathsig", "TERM"] if sys.platform == "linux" else []
    environment = {"PATH": os.environ.get("PATH", ""), **variables}
    child = subprocess.Popen(
        [*bound, *command],
        env=environment,
        text=True,
        errors="replace",
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,  # Or Ctrl+C would end it before the site, which would take that for a fault.
    )
    atexit.register(child.terminate)
    for line in child.stdout or ():
        hear(line)
    child.wait()
    atexit.unregister(child.terminate)
