"""The entry point of both `manage.py` and the installed `jackaroo` command."""

import os
import sys
from argparse import ArgumentParser
from urllib.parse import urlsplit

from django.core.management import execute_from_command_line

from jackaroo_site import environment as env

# These act on a site that exists. Loading the settings would make a new, empty one, so that is checked first.
NEED_A_SITE = {
    "appoint",
    "backup",
    "backup_key",
    "cases",
    "changepassword",
    "doctor",
    "open_cup",
    "rebuild_ratings",
    "reset_link",
    "sanction",
}


def main() -> None:
    env.read_file()
    command, arguments = "".join(sys.argv[1:2]), sys.argv[2:]
    if command == "serve":  # Many settings follow from it.
        (parser := ArgumentParser(add_help=False)).add_argument("--domain")
        if (domain := parser.parse_known_args(arguments)[0].domain) is not None:
            os.environ["JACKAROO_DOMAIN"] = domain.strip() or "?"
    if command in {*NEED_A_SITE, "restore"} and not {"-h", "--help"} & set(arguments):
        _name_the_site(command)
    execute_from_command_line(sys.argv)


def _name_the_site(command: str) -> None:
    folder, database = env.data_path("JACKAROO_DATA_DIR"), urlsplit(env.url("DATABASE_URL", "postgres", "postgresql"))
    has_key = env.text("JACKAROO_SECRET_KEY") or os.path.exists(folder / "secret_key")  # noqa: PTH110  # It never raises.
    file = folder / "jackaroo.sqlite3"
    exists = has_key and (database.scheme or (os.access(file, os.R_OK) and file.stat().st_size))
    if not (exists or (command == "restore" and env.text("JACKAROO_DATA_DIR"))):
        advice = (
            "to the folder to restore into" if command == "restore" else "to the site's folder, or `serve` a new one"
        )
        sys.exit(f"jackaroo: there is no site in {folder} that this user can open. Set JACKAROO_DATA_DIR {advice}.")
    where = f", with the database {database.path[1:]} at {database.hostname or 'localhost'}" if database.scheme else ""
    print(f"The site in {folder}{where}", flush=True)
