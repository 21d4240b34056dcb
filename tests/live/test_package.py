"""Installed copies, run from outside the checkout.

Nothing is downloaded: each new environment gets links to the packages of requirements.txt, and to no others.
"""

import os
import re
import subprocess
import sys
import sysconfig
import venv
from contextlib import suppress
from importlib import metadata
from pathlib import Path

import pytest

from jackaroo_site.devtools.cluster.programs import Program, free_port
from tests.support.site import ROOT
from tests.support.visitor import Visitor

OFFLINE = ["--quiet", "--no-deps", "--no-index", "--no-build-isolation", "--disable-pip-version-check"]


def pip(python, *arguments):
    tools = os.environ | {"PYTHONPATH": sysconfig.get_path("purelib")}  # pip itself, and what builds a wheel.
    done = subprocess.run([python, "-m", "pip", *arguments, *OFFLINE], env=tools, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def wheel(folder):
    pip(sys.executable, "wheel", ROOT, "--wheel-dir", folder)
    return next(folder.glob("jackaroo-*.whl"))


def last_commit(folder):
    if not (ROOT / ".git").exists():
        pytest.skip("NOT TESTED: this copy is not a git repository")
    return f"git+{ROOT.as_uri()}"


def link_requirements(environment):
    target = Path(sysconfig.get_path("purelib", vars={"base": environment}))
    for name in re.findall(r"^([\w.-]+)==", (ROOT / "requirements.txt").read_text(), re.MULTILINE):
        with suppress(metadata.PackageNotFoundError):  # It is for another system.
            package = metadata.distribution(name)
            for top in {file.parts[0] for file in package.files} - {"..", "__pycache__"}:
                with suppress(FileExistsError):
                    (target / top).symlink_to(package.locate_file(top))


@pytest.mark.parametrize("source", [wheel, last_commit])
def test_an_installed_copy_plays_a_game_in_arabic_and_keeps_its_data_in_the_users_folder(tmp_path, source):
    environment, home, port = tmp_path / "environment", tmp_path / "home", free_port()
    venv.create(environment, symlinks=True)
    pip(environment / "bin/python", "install", "--ignore-installed", "--no-compile", source(tmp_path))
    link_requirements(environment)
    log = tmp_path / "serve.log"
    site = Program(
        [environment / "bin/jackaroo", "serve", "--port", str(port)],
        log=log,
        is_ready=lambda: "ready" in log.read_text(),
        environment={"HOME": str(home), "PYTHONUTF8": "1", "JACKAROO_BOT_DELAY": "0"},
    )
    site.start()
    try:
        visitor = Visitor(f"http://127.0.0.1:{port}", language="ar")
        page = visitor.http.get("/").text
        assert "جاكارو" in re.search(r"<title>(.*?)</title>", page, re.DOTALL)[1]
        files = re.findall(r'/static/[^" ]+\.\w+', page)
        assert {"css", "js"} <= {file.rpartition(".")[2] for file in files}
        assert [file for file in files if not visitor.http.get(file).is_success] == []
        with visitor.table(visitor.start(level="hard", quick_start="on")) as table:
            table.send(type="hint", version=table.next_choice()["version"])  # The hard bot's, from its weights.
            assert table.expect("hint")["move"] < len(table.view["moves"])
        with visitor.table(code := visitor.start(level="easy", players=2, quick_start="on")) as table:
            assert table.play_out()["status"] == "finished"
        assert visitor.http.get(f"/t/{code}/picture.png").content.startswith(b"\x89PNG")  # With the fonts.
        assert visitor.http.get("/puzzles/", follow_redirects=True).is_success
    finally:
        site.kill()
    assert "Traceback" not in log.read_text()
    assert [path.parent.name for path in home.rglob("jackaroo.sqlite3")] == ["jackaroo"]
