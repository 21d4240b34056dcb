"""The files in deploy/, and the settings of a cluster. tests/cluster/ runs whole ones."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import httpx
import pytest
from redis import Redis as Client

from jackaroo_site import environment
from jackaroo_site.celery import QUEUES
from jackaroo_site.devtools.cluster.programs import Program, find, free_port, is_listening
from jackaroo_site.devtools.cluster.proxy import Nginx, _certify
from jackaroo_site.devtools.cluster.stores import Redis
from tests.support.site import ROOT, eventually, manage, or_skip, site_environment

DEPLOY = ROOT / "deploy"


def test_the_example_settings_pass_djangos_checks_for_deployment(tmp_path):
    variables = dict(re.findall(r"^(\w+)=(.*)", (DEPLOY / "jackaroo.env").read_text(), re.MULTILINE))
    done = manage(site_environment(tmp_path, **variables), "check", "--deploy", "--fail-level=WARNING")
    assert (done.stdout.strip(), done.stderr) == ("System check identified no issues (2 silenced).", "")


def test_both_ways_to_deploy_run_the_daphnes_that_nginx_lists_and_serve_every_queue():
    ports = set(re.findall(r"server 127\.0\.0\.1:(\d+)", (DEPLOY / "nginx.conf").read_text()))
    target, compose = (DEPLOY / "systemd/jackaroo.target").read_text(), (DEPLOY / "compose.yaml").read_text()
    assert set(re.findall(r"web@(\d+)", target)) == set(re.findall(r"127\.0\.0\.1:(\d+):", compose)) == ports
    units = "".join((DEPLOY / "systemd" / unit).read_text() for unit in re.findall(r"jackaroo-\w+\.service", target))
    served = {*re.findall(r"--queues=(\w+)", units), *re.findall(r"thinker@(\w+)", target)}
    assert served == set(re.findall(r"--queues=(\w+)", compose)) == {*QUEUES}
    for unit in re.findall(r"jackaroo-\S+", target):
        assert (DEPLOY / "systemd" / re.sub(r"@\w+", "@", unit)).is_file()


def test_every_unit_of_a_cluster_waits_for_the_migration():
    for unit in DEPLOY.glob("systemd/*.service"):
        assert unit.stem == "jackaroo-migrate" or re.search(r"(?m)^After=.* jackaroo-migrate", unit.read_text())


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


def test_systemd_accepts_every_unit_and_none_hides_the_home_folder_from_postgresql(tmp_path):
    for unit in [*DEPLOY.glob("*.service"), *DEPLOY.glob("systemd/*")]:
        text = unit.read_text()
        assert unit.suffix == ".target" or ("ProtectHome=tmpfs" in text and "User=jackaroo" in text)
        (tmp_path / unit.name).write_text(text.replace("/opt/jackaroo/bin", str(Path(sys.executable).parent)))
    checker = or_skip(find, "systemd-analyze", package="systemd")
    done = subprocess.run([checker, "verify", *sorted(tmp_path.iterdir())], capture_output=True, text=True)
    assert (done.returncode, [line for line in done.stderr.splitlines() if "jackaroo" in line]) == (0, [])


def test_composes_secrets_are_in_a_file_that_git_ignores_and_not_in_an_address():
    compose = (DEPLOY / "compose.yaml").read_text()
    [secrets] = re.findall(r"env_file: (\S+)", compose)
    assert f"/deploy/{secrets}" in (ROOT / ".gitignore").read_text().split()
    assert "$" not in re.search(r"DATABASE_URL: .*", compose)[0]


@pytest.mark.parametrize("password", ["ab/cd", "12/34", "ab#cd", "12?34", "a/b/c?d"])
def test_a_raw_slash_in_a_password_is_blamed_and_not_shown(password, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", f"postgresql://jackaroo:{password}@127.0.0.1:5432/jackaroo")
    with pytest.raises(SystemExit, match=r"^jackaroo: DATABASE_URL has a /, \? or # in its password: write"):
        environment.postgresql("DATABASE_URL")


@pytest.mark.parametrize("address", ["jackaroo:a%2Fb@127.0.0.1:5432/db", "127.0.0.1:5432/db?user=a@b"])
def test_a_good_address_is_not_blamed(address, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", f"postgresql://{address}")
    assert environment.postgresql("DATABASE_URL")["NAME"] == "db"


def test_a_release_that_is_built_while_an_old_process_runs_is_served_by_it(site):
    (folder := site.data_dir / "static" / "0123456789").mkdir()
    (folder / "new.js").write_text("// new")
    assert httpx.get(f"{site.url}/static/0123456789/new.js", trust_env=False).text == "// new"
    shutil.rmtree(folder)


def test_nginx_serves_certbots_proof_over_plain_http(tmp_path):
    proxy = or_skip(Nginx, tmp_path, free_port(), [free_port()], tls=True)
    (proofs := tmp_path / "www/.well-known/acme-challenge").mkdir(parents=True)
    (proofs / "token").write_text("proof")
    proxy.start()
    try:
        answers = [
            httpx.get(f"http://127.0.0.1:{proxy.redirecting_port}{path}", trust_env=False)
            for path in ("/.well-known/acme-challenge/token", "/")
        ]
    finally:
        proxy.kill()
    assert (answers[0].text, answers[1].status_code) == ("proof", 301)


@pytest.mark.parametrize(
    ("trusted", "host", "works"), [(True, "127.0.0.1", True), (False, "127.0.0.1", False), (True, "127.0.0.2", False)]
)
def test_a_broker_over_tls_checks_the_certificate_and_its_name(tmp_path, trusted, host, works):
    _certify(certificate := tmp_path / "redis.pem", tmp_path / "redis.key")
    port, server = free_port(), or_skip(find, "redis-server", package="redis-server")
    options = f"--port 0 --tls-port {port} --tls-cert-file redis.pem --tls-key-file redis.key --tls-auth-clients no"
    redis = Program(
        [server, *options.split(), "--bind", "127.0.0.1", "127.0.0.2"],
        log=tmp_path / "log",
        is_ready=lambda: is_listening(port),
    )
    redis.start()
    address = f"rediss://{host}:{port}/0" + f"?ssl_ca_certs={certificate}" * trusted
    script = "from jackaroo_site import celery_app; celery_app.connection_for_write().default_channel.client.ping()"
    try:
        done = subprocess.run(
            [sys.executable, "-c", script],
            env=site_environment(tmp_path, REDIS_URL=address),
            capture_output=True,
            text=True,
        )
    finally:
        redis.kill()
    assert (done.returncode == 0, "CERTIFICATE_VERIFY_FAILED" in done.stderr) == (works, not works)


def test_two_sites_in_two_databases_of_one_redis_do_not_hear_each_other(tmp_path):
    redis = or_skip(Redis, tmp_path)
    redis.start()
    script = "import django; django.setup(); from accounts.sockets.publishing import publish; publish('table.1', {})"
    try:
        with Client.from_url(redis.url).pubsub(ignore_subscribe_messages=True) as everything:
            everything.psubscribe("*")
            for address in (redis.url, f"{redis.url[:-1]}1"):
                subprocess.run(
                    [sys.executable, "-c", script], env=site_environment(tmp_path, REDIS_URL=address), check=True
                )
            channels = {eventually(everything.get_message)["channel"] for _ in range(2)}
    finally:
        redis.kill()
    assert len(channels) == 2
