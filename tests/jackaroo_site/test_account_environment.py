"""The host's variables for mail, Google and Apple."""

import json
import subprocess
import sys

import pytest

from tests.support.site import site_environment

SHOW = "import json, jackaroo_site.settings as s; print(json.dumps(vars(s) | {'__builtins__': 0}, default=str))"


@pytest.fixture
def load(tmp_path):
    def run(**variables):
        environment = site_environment(tmp_path, **variables)
        return subprocess.run([sys.executable, "-c", SHOW], env=environment, capture_output=True, text=True)

    return run


def test_with_nothing_set_mail_goes_to_the_console_and_forms_go_only_to_us(load):
    found = json.loads(load().stdout)
    assert (found["JACKAROO_SENDS_MAIL"], found["EMAIL_BACKEND"]) == (False, "accounts.auth.emails.ReadableBackend")
    assert found["CONTENT_SECURITY_POLICY"]["DIRECTIVES"]["form-action"] == ["'self'"]


@pytest.mark.parametrize(
    ("variables", "prints"),
    [({}, True), ({"JACKAROO_URL": "https://example.com"}, False), ({"JACKAROO_HOSTS": "example.com"}, False)],
)
def test_mail_is_printed_only_by_a_site_on_loopback(load, variables, prints):
    assert json.loads(load(**variables).stdout)["JACKAROO_PRINTS_MAIL"] is prints


def test_a_mail_server_and_both_providers_can_be_set(load, tmp_path):
    (key := tmp_path / "apple.p8").write_text("a key")
    apple = {f"JACKAROO_APPLE_{name}": "x" for name in ("CLIENT_ID", "KEY_ID", "TEAM_ID")}
    google = {"JACKAROO_GOOGLE_CLIENT_ID": "x", "JACKAROO_GOOGLE_SECRET": "y"}
    done = load(EMAIL_URL="smtp+tls://me:p%40ss@mail.example.com", JACKAROO_APPLE_KEY_FILE=key, **apple, **google)
    found = json.loads(done.stdout)
    server = [found[f"EMAIL_{name}"] for name in ("HOST", "PORT", "HOST_PASSWORD", "USE_TLS")]
    assert server == ["mail.example.com", 587, "p@ss", True]
    assert found["SOCIALACCOUNT_PROVIDERS"]["apple"]["APP"]["settings"] == {"certificate_key": "a key"}
    allowed = found["CONTENT_SECURITY_POLICY"]["DIRECTIVES"]["form-action"]
    assert allowed == ["'self'", "https://accounts.google.com", "https://appleid.apple.com"]


@pytest.mark.parametrize(
    ("variables", "named"),
    [
        ({"EMAIL_URL": "http://me:hunter2@example.com"}, "EMAIL_URL"),
        ({"EMAIL_URL": "smtp://"}, "EMAIL_URL"),
        ({"JACKAROO_MAIL_FROM": "Jackaroo"}, "JACKAROO_MAIL_FROM"),
        ({"JACKAROO_GOOGLE_SECRET": "hunter2"}, "JACKAROO_GOOGLE_CLIENT_ID"),
    ],
)
def test_a_bad_variable_is_named_in_one_line_that_gives_no_secret_away(load, variables, named):
    done = load(**variables)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert named in done.stderr
    assert "hunter2" not in done.stderr
