from pathlib import Path
from typing import NamedTuple

from tests.permissions.world import OUTSIDERS


class Row(NamedTuple):
    method: str
    address: str
    body: str
    expected: dict[str, str]

    def __str__(self):
        return f"{self.method} {self.address} {self.body}".strip()


def rows():
    for line in Path(__file__).with_name("routes.txt").read_text(encoding="utf-8").splitlines():
        if line.strip() and not line.startswith("#"):
            request, outcomes = line.split("=>")
            method, address, *body = request.split(maxsplit=2)
            yield Row(method, address, "".join(body).strip(), dict(zip(OUTSIDERS, outcomes.split(), strict=True)))
