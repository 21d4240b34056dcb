"""deploy/Dockerfile, built by buildah. With no registry, Debian and its own Python stand in for python:slim."""

import json
import re
from contextlib import ExitStack

from jackaroo_site.devtools.cluster.programs import Program, find
from tests.servers.server import CACHE, output
from tests.support.site import ROOT
from tests.support.visitor import Visitor


def test_a_game_on_the_image_outlasts_a_restart_of_its_container(base, begin, tmp_path):
    buildah = [find("buildah", package="buildah"), "--root", tmp_path / "images", "--runroot", tmp_path / "state"]
    options = ["--isolation=chroot", f"--volume={CACHE}/wheels:/srv/wheels:ro"]
    with ExitStack() as stack:
        stack.callback(output, *buildah, "rm", "--all")
        python = output(*buildah, "from", "scratch")
        output(*buildah, "add", python, base, "/")
        installing = "apt-get install -y python3-venv && python3 -m venv /usr/local"
        output(*buildah, "run", *options, python, "sh", "-c", installing)
        output(*buildah, "commit", python, re.search(r"FROM (\S+)", (ROOT / "deploy/Dockerfile").read_text())[1])
        output(*buildah, "build", *options, "--pull-never", "-f", "deploy/Dockerfile", "-t", "jackaroo", ".")

        command = json.loads(output(*buildah, "inspect", "--type=image", "jackaroo"))["OCIv1"]["config"]["Cmd"]
        container, log = output(*buildah, "from", "--pull-never", "jackaroo"), tmp_path / "log"
        running = [*buildah, "run", "--isolation=chroot", "--env=JACKAROO_BOT_DELAY=0", container, *command]
        site = Program(running, log=log, is_ready=lambda: "is ready" in log.read_text())
        stack.callback(site.kill)
        site.start()
        game = begin(Visitor("http://localhost:8000"))
        site.kill()
        log.unlink()
        site.start()
        game.finish()
    assert "Traceback" not in log.read_text()
