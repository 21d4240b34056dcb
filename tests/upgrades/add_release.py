"""`make release-data`: keeps a small site's data as a release stored it, for the upgrade test to open ever after."""

import gzip
import json
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from jackaroo_site.devtools.cluster.stores import PostgreSQL
from tests.support.site import ROOT, site_environment

HERE = Path(__file__).parent
FILL = f"import json, runpy; print(json.dumps(runpy.run_path({str(HERE / 'fill.py')!r})['main']()))"


def output(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, **options).stdout


def add(commit, scratch):
    name = output("git", "rev-parse", "--short=7", commit, cwd=ROOT).decode().strip()
    source, data = scratch / "source", scratch / "data"
    source.mkdir()
    output("tar", "-x", input=output("git", "archive", name, cwd=ROOT), cwd=source)
    (kept := HERE / name).mkdir()

    def manage(*args, **variables):
        environment = site_environment(data, PYTHONPATH=source, **variables)
        return output(sys.executable, "manage.py", *args, cwd=source, env=environment)

    manage("migrate")
    facts = json.loads(manage("shell", "--verbosity=0", "--command", FILL))
    facts["secret_key"] = (data / "secret_key").read_text()
    (kept / "facts.json").write_text(json.dumps(facts, indent=2, ensure_ascii=False) + "\n")
    manage("backup", kept / "backup.gz")
    with closing(sqlite3.connect(data / "jackaroo.sqlite3")) as database:
        database.execute("VACUUM INTO ?", [str(scratch / "whole.sqlite3")])
    (kept / "sqlite3.gz").write_bytes(gzip.compress((scratch / "whole.sqlite3").read_bytes()))

    (server := PostgreSQL(scratch / "postgresql", durable=False)).start()
    try:
        manage("restore", kept / "backup.gz", DATABASE_URL=server.url)
        dump = output("pg_dump", "--no-owner", "--inserts", server.url)
    finally:
        server.stop()
    # Only psql reads the lines that begin with a backslash.
    statements = [line for line in dump.splitlines(keepends=True) if not line.startswith(b"\\")]
    (kept / "postgresql.sql.gz").write_bytes(gzip.compress(b"".join(statements)))
    print(f"Commit {kept.relative_to(ROOT)}. The upgrade test finds it by itself.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o711)
        add(sys.argv[1], Path(folder))
