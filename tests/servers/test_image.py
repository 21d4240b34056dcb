"""deploy/Dockerfile, built by buildah. With no registry, Debian and its own Python stand in for python:slim."""

import json
import re
from contextlib import ExitStack

from jackaroo_site.devtools.cluster.programs import Program, find, is_listening
from tests.servers.server import CACHE, output
from tests.support.site import ROOT
from tests.support.visitor import Visitor


def test_a_game_is_begun_in_one_container_and_finished_in_the_next(base, begin, tmp_path):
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

        def start():
            container = output(*buildah, "from", "--pull-never", "jackaroo")
            running = [*buildah, "run", options[0], f"--volume={data}:/data", "--env=JACKAROO_BOT_DELAY=0", container]
            site = Program([*running, *config["Cmd"]], log=tmp_path / "log", is_ready=lambda: is_listening(8000))
            stack.callback(site.kill)
            site.start()
            return site

        config = json.loads(output(*buildah, "inspect", "--type=image", "jackaroo"))["OCIv1"]["config"]
        fresh = output(*buildah, "mount", output(*buildah, "from", "--pull-never", "jackaroo"))
        output("cp", "-a", f"{fresh}/data", data := tmp_path / "data")  # As Docker fills a new volume.
        first = start()
        game = begin(Visitor("http://localhost:8000"))
        first.kill()
        start()
        game.finish()
    assert "Traceback" not in first.log.read_text()
