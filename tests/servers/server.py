"""A fresh Debian server under its own systemd, and the docs that its host follows."""

import hashlib
import os
import re
import subprocess
import sys
import textwrap
from contextlib import suppress
from pathlib import Path

import httpx
import platformdirs

from jackaroo_site.devtools.cluster.programs import Program
from tests.support.site import ROOT, eventually

NAME = "play.example.com"
URL = f"https://{NAME}"
RELEASES = sorted(path.parent.name for path in ROOT.glob("tests/upgrades/*/facts.json"))
CACHE = platformdirs.user_cache_path("jackaroo-servers")
PATH = "/usr/local/bin:/usr/sbin:/usr/bin"


def output(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, cwd=ROOT, **options).stdout.strip()


TODAY = output("git", "stash", "create") or "HEAD"  # With any changes to tracked files.


def section(page, heading, commit=TODAY):
    return re.search(rf"(?ms)^#+ {heading}$(.*?)(?=^#+ |\Z)", output("git", "show", f"{commit}:{page}"))[1]


def blocks(page, heading, commit=TODAY):
    return [textwrap.dedent(block) for block in re.findall(r"(?s)```\w*\n(.*?) *```", section(page, heading, commit))]


def quoted(page, heading, start):
    """A command that stands in a sentence."""
    return re.search(f"`({start}[^`]*)`", section(page, heading))[1]


def prepare():
    """Debian, and the packages that the docs ask for, fetched but not installed. A server has no internet."""
    base, wheels = CACHE / "debian", CACHE / "wheels"
    docs = "".join(output("git", "show", f"{TODAY}:docs/{page}.md") for page in ("going-public", "hosting"))
    packages = sorted({"sudo", *" ".join(re.findall(r"apt install -y ([\w -]+)", docs)).split()})
    pins = [output("git", "show", f"{commit}:requirements.txt") for commit in (*RELEASES, TODAY)]
    if (done := CACHE / hashlib.sha256(repr([packages, pins]).encode()).hexdigest()).exists():
        return base
    if not (base / "etc/pip.conf").exists():
        mirror = output("apt-get", "indextargets", "--format=$(REPO_URI)", "Label: Debian").split()[:1]
        base.mkdir(parents=True, exist_ok=True)
        output(
            "debootstrap", "--variant=minbase", "--include=systemd-sysv,dbus,ca-certificates", "bookworm", base, *mirror
        )
        (base / "etc/pip.conf").write_text("[global]\nno-index = true\nfind-links = /srv/wheels\n")
    output("chroot", base, "sh", "-c", f"apt-get update && apt-get install -y --download-only {' '.join(packages)}")
    for each in pins:
        fetch = ["download", "--dest", wheels, "-r", "/dev/stdin", "hatchling", "setuptools", "wheel"]
        output(sys.executable, "-m", "pip", *fetch, input=each)
    done.touch()
    return base


def control_groups(name):
    """New groups inside this process's own, by controller: systemd's, and memory's where that is apart (cgroup v1)."""
    top = Path("/sys/fs/cgroup")
    places = {"": top / "unified" if (top / "unified").exists() else top}
    places |= {"name=systemd": top / "systemd", "memory": top / "memory"}
    own = (line.split(":", 2)[1:] for line in Path("/proc/self/cgroup").read_text().splitlines())
    return {kind: places[kind] / path[1:] / name for kind, path in own if kind in places}


class Server(Program):
    """On the test's own loopback, with a second disk at /mnt/backups. Its Let's Encrypt is Pebble."""

    def __init__(self, base, root, disk, authority, *, core=None, memory=None, **variables):
        self.root, self.authority = root, authority
        self.groups = control_groups(f"jackaroo-{os.getpid()}-{root.name}")
        for group in self.groups.values():
            group.mkdir()
        if memory:
            (self.groups["memory"] / "memory.limit_in_bytes").write_text(str(memory))
            (self.groups["memory"] / "memory.swappiness").write_text("0")
        entering = "".join(f"echo $$ > {group}/cgroup.procs; " for group in self.groups.values())
        within = ["sh", "-ec", entering + 'exec "$@"', "-"]
        output(*within, "cp", "-a", base, root)
        variables |= {"JACKAROO_ACME_URL": authority.url}
        given = " ".join(f"{name}={value}" for name, value in variables.items())
        self.write("/etc/systemd/system.conf.d/test.conf", f"[Manager]\nDefaultEnvironment={given}\n")
        self.write("/etc/hosts", f"127.0.0.1 localhost server {NAME}\n")
        self.write("/etc/hostname", "server\n")
        self.write("/etc/resolv.conf", "nameserver 127.0.0.1\n")
        self.write("/etc/apt/apt.conf.d/offline", 'Acquire::Retries "0"; DPkg::Options { "--force-unsafe-io"; };\n')
        self.write("/root/.config/letsencrypt/cli.ini", f"server = {authority.url}\nagree-tos\nemail = a@{NAME}\n")
        self.write("/usr/local/share/ca-certificates/pebble.crt", authority.certificate.read_text())
        output("git", "init", "-q", "--bare", "--initial-branch=main", root / "srv/repository")
        options = [f"--network-namespace-path=/proc/{os.getpid()}/ns/net", "--register=no", "--keep-unit", "--boot"]
        options += [f"--bind={disk}:/mnt/backups", f"--bind-ro={CACHE}/wheels:/srv/wheels", "--console=read-only"]
        # For its firewall, as --private-network would allow. So the network must never be the real machine's.
        assert not Path("/proc/self/ns/net").samefile(f"/proc/{os.getppid()}/ns/net")
        options += ["--capability=CAP_NET_ADMIN"]
        options += [f"--cpu-affinity={core}"] * (core is not None)
        super().__init__(
            [*within, "systemd-nspawn", "-D", root, *options], log=root.with_suffix(".log"), is_ready=self._has_booted
        )

    def write(self, path, text):
        (file := self.root / path[1:]).parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)

    def publish(self, commit):
        """What `git clone` and `git pull` now get."""
        output("git", "push", "-q", self.root / "srv/repository", f"{commit}:refs/heads/main")

    def run(self, *scripts, typed="", **blanks):
        """As root, in one shell, in which every line must succeed. `blanks` are the docs' words in capitals."""
        script = "\n".join(scripts).replace("\\\n", "")
        for blank, value in ({"REPOSITORY": "/srv/repository"} | blanks).items():
            script = re.sub(rf"\b{blank}\b", value, script)
        done = self._shell("".join(f"{{ {line}\n}} || exit\n" for line in script.splitlines() if line.strip()), typed)
        print(script, done.stdout[-3000:], sep="\n")
        assert done.returncode == 0, done.stdout[-3000:]
        return done.stdout

    def _shell(self, script, typed=""):
        self.write("/root/script", script)
        [init] = self.family()[0].children()
        inside = ["nsenter", f"--target={init.pid}", "--all", "systemd-run", "--quiet", "--wait", "--pipe"]
        command = [
            *inside,
            "--uid=root",
            "--setenv=DEBIAN_FRONTEND=noninteractive",
            "--collect",
            "bash",
            "/root/script",
        ]
        merged = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        return subprocess.run(command, input=typed, text=True, timeout=900, env={"PATH": PATH}, **merged)

    def _has_booted(self):
        return b" login:" in self.log.read_bytes()

    def wait_for_the_site(self, url=URL):
        def is_well():
            with suppress(httpx.TransportError):
                return httpx.get(f"{url}/health", verify=self.authority.trusting, trust_env=False).is_success

        eventually(is_well, seconds=240, pause=1)

    def doctor(self):
        """By subject: ok, note or FAULT. The clock is the real machine's, and so is left out."""
        found = re.findall(r"(?m)^(ok|note|FAULT) +(.{13})", self.run("jackaroo doctor || true"))
        return {subject.strip(): state for state, subject in found if subject.strip() != "clock"}

    def faults(self, *, since_restart=False):
        """Tracebacks, and units that failed or had to be started again."""
        log = self._shell("journalctl -u 'jackaroo*' -u nginx").stdout
        log = log.rpartition("Stopped jackaroo")[2] if since_restart else log
        return re.findall(r"(?m)^.*(?:Traceback|Failed with result|Scheduled restart).*", log)

    def power_off(self):
        self.run("! command -v nft || nft flush ruleset")  # The network outlives the server, but its firewall must not.
        self.process.terminate()  # nspawn asks systemd to shut down.
        assert self.process.wait(60) == 0
        self.process = None
        self.log.unlink()

    def reboot(self):
        self.power_off()
        self.start()
        self.wait_for_the_site()

    def remove(self):
        if self.is_running:
            print(self._shell("journalctl -u 'jackaroo*' -n 100").stdout)
        self.stop()
        for group in self.groups.values():
            for folder, _, _ in os.walk(group, topdown=False):
                Path(folder).rmdir()
