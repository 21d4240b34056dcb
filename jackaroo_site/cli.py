"""The entry point of both `manage.py` and the installed `jackaroo` command."""

import sys

from django.core.management import execute_from_command_line


def main() -> None:
    execute_from_command_line(sys.argv)
