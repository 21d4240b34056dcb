import os

import pytest

from jackaroo_site import environment

NAME = "JACKAROO_TURN_SECONDS"


@pytest.fixture
def read(tmp_path, monkeypatch):
    def read(text):
        (file := tmp_path / "jackaroo.env").write_bytes(text.encode())
        monkeypatch.setattr(os, "environ", {environment.FILE: str(file)})
        monkeypatch.setattr(environment, "_in_file", {})
        environment.read_file()
        environment.refuse_unknown_names()
        return environment.number(NAME, 25, least=1, most=100)

    return read


@pytest.mark.parametrize(
    "text",
    [
        f"{NAME} = 40",
        f"  export {NAME}='40'  # Slow.\r\n",
        f"\ufeff; A comment\n{NAME}=\u200f٤٠\u00a0\n",
        f"{NAME}=\nPGSSLMODE=require\n{NAME}=40",
    ],
)
def test_it_is_read_as_people_type_it(read, text):
    assert read(text) == 40


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (f"# Clocks\n\n{NAME}: hunter2", f"'{NAME}' on line 3"),
        (f"{NAME}\n", f"'{NAME}' on line 1"),
        (f'{NAME}="hunter2', f"'{NAME}' on line 1"),
        (f"{NAME}=“hunter2”", "plain quotes"),
        ("EMAIL_URL hunter2", "'EMAIL_URL' on line 1"),
        (f"{NAME.lower()}=40", f"did you mean {NAME}"),
        ("DATABSE_URL=hunter2", "did you mean DATABASE_URL"),
        ("JACKAROO_COLOUR=red", "JACKAROO_COLOUR in .* is not a setting"),
    ],
)
def test_a_line_that_would_be_skipped_is_refused_by_name(read, text, words):
    with pytest.raises(SystemExit, match=words) as refusal:
        read(text)
    assert "hunter2" not in str(refusal.value)
