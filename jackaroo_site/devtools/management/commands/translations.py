import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from babel.messages import Catalog, Message, extract, pofile
from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser
from django.utils.translation.template import templatize

from jackaroo_site.catalogues import SOURCES

ROOT = SOURCES.parent.parent
FOLDERS = [name for name in [*settings.INSTALLED_APPS, "templates"] if (ROOT / name).is_dir()]
KEYWORDS = extract.DEFAULT_KEYWORDS | {
    "gettext_lazy": None,
    "ngettext_lazy": (1, 2),
    "pgettext_lazy": ((1, "c"), 2),
    "npgettext_lazy": ((1, "c"), 2, 3),
}
SCRIPT_KEYWORDS = {"t": None, "tn": (1, 2)}
_NOISE = re.compile(rb'^"(Project-Id|Report-|POT?-|Last-Translator|Language-Team|Generated-By).*\n', re.MULTILINE)


class Command(BaseCommand):
    help = "Bring the .po files up to date with the strings in the source."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--check", action="store_true", help="change nothing; fail on a missing or unused string")

    def handle(self, *args: Any, check: bool, **options: Any) -> None:
        problems = []
        for domain, suffixes in (("django", {".py", ".html", ".svg", ".txt"}), ("djangojs", {".js"})):
            used = _used(suffixes)
            for language in sorted(set(dict(settings.LANGUAGES)) - {"en"}):
                path = SOURCES / language / "LC_MESSAGES" / f"{domain}.po"
                catalogue = _read(path, language)
                unused = [old for old in catalogue if old.id and used.get(old.id, old.context) is None]
                catalogue.update(used, no_fuzzy_matching=True, update_creation_date=False)
                problems += [f"{path.name} ({language}): {problem}" for problem in _problems(catalogue)]
                if check:
                    problems += [f"{path.name} ({language}): unused {message.id!r}" for message in unused]
                else:
                    path.parent.mkdir(parents=True, exist_ok=True)
                    with path.open("wb") as file:
                        file.write(_written(catalogue))
        if problems:
            raise CommandError("\n".join(["the translations need work:", *problems]))


def _read(path: Path, language: str) -> Catalog:
    if not path.exists():
        return Catalog(language, project="Jackaroo", version="", header_comment="", fuzzy=False)
    with path.open("rb") as file:
        return pofile.read_po(file, locale=language)


def _written(catalogue: Catalog) -> bytes:
    """Without the header lines that Babel fills with placeholders and dates."""
    text = io.BytesIO()
    pofile.write_po(text, catalogue, width=0, no_location=True, ignore_obsolete=True, sort_output=True)
    return _NOISE.sub(b"", text.getvalue()).strip() + b"\n"


def _used(suffixes: set[str]) -> Catalog:
    catalogue = Catalog()
    for path in sorted(path for folder in FOLDERS for path in (ROOT / folder).rglob("*") if path.suffix in suffixes):
        source = path.read_text(encoding="utf-8")
        if path.suffix in {".html", ".svg", ".txt"}:
            source = "\n".join(line.lstrip() for line in templatize(source).splitlines())
        method, keywords = ("javascript", SCRIPT_KEYWORDS) if path.suffix == ".js" else ("python", KEYWORDS)
        file = io.BytesIO(source.encode())
        for _, message, _, context in extract.extract(
            method, file, keywords, options={"template_string": "true", "parse_template_string": "true"}
        ):
            catalogue.add(message, context=context)
    return catalogue


def _problems(catalogue: Catalog) -> Iterator[str]:
    for message in catalogue:
        if message.id and not _is_translated(message):
            yield f"untranslated {message.id!r}"
        elif message.id and not message.pluralizable:
            # A plural may leave its number out ("one card"), but any other string keeps every placeholder.
            yield from (f"{error} in {message.id!r}" for error in message.check(catalogue))


def _is_translated(message: Message) -> bool:
    forms = message.string if isinstance(message.string, tuple | list) else [message.string]
    return all(forms) and not message.fuzzy
