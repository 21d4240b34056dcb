"""The files in deploy/ that no test can start. tests/cluster/ runs nginx.conf."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

from jackaroo_site.celery import QUEUES
from tests.support.site import ROOT, manage, site_environment

DEPLOY = ROOT / "deploy"


def test_the_example_settings_pass_djangos_checks_for_deployment(tmp_path):
    variables = dict(re.findall(r"^(\w+)=(.*)", (DEPLOY / "jackaroo.env").read_text(), re.MULTILINE))
    done = manage(site_environment(tmp_path, **variables), "check", "--deploy", "--fail-level=WARNING")
    assert (done.stdout.strip(), done.stderr) == ("System check identified no issues (0 silenced).", "")


def test_both_ways_to_deploy_run_the_daphnes_that_nginx_lists_and_serve_every_queue():
    ports = set(re.findall(r"server 127\.0\.0\.1:(\d+)", (DEPLOY / "nginx.conf").read_text()))
    target, compose = (DEPLOY / "systemd/jackaroo.target").read_text(), (DEPLOY / "compose.yaml").read_text()
    assert set(re.findall(r"web@(\d+)", target)) == set(re.findall(r"127\.0\.0\.1:(\d+):", compose)) == ports
    assert {"celery", *re.findall(r"thinker@(\w+)", target)} == set(re.findall(r"--queues=(\w+)", compose)) == {*QUEUES}
    for unit in re.findall(r"jackaroo-\S+", target):
        assert (DEPLOY / "systemd" / re.sub(r"@\w+", "@", unit)).is_file()


def test_the_files_that_the_dockerfile_copies_are_enough_to_build_the_package(tmp_path):
    for line in re.findall(r"^COPY (.*)", (DEPLOY / "Dockerfile").read_text(), re.MULTILINE):
        *sources, target = shlex.split(line)
        for source in sources:
            copy = tmp_path / target.lstrip("/") / (Path(source).name if target.endswith("/") else "")
            copy.parent.mkdir(parents=True, exist_ok=True)
            (shutil.copytree if (ROOT / source).is_dir() else shutil.copy)(ROOT / source, copy)
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel"], cwd=tmp_path / "source", check=True)
    with ZipFile(next(tmp_path.glob("source/dist/*.whl"))) as wheel:
        packages = {name.partition("/")[0] for name in wheel.namelist()}
    assert packages >= {path.parent.name for path in ROOT.glob("*/__init__.py")}
