"""What surrounds every page: errors, the content policy, link previews, the app's manifest and search engines."""

import re
import struct
from pathlib import Path

import pytest
from django.contrib.staticfiles import finders
from django.core.exceptions import PermissionDenied
from django.templatetags.static import static
from django.views import defaults

pytestmark = pytest.mark.django_db


def source_of(url):
    return Path(finders.find(url.split(static(""), 1)[1]))


@pytest.mark.parametrize(("language", "words"), [("en", "This page is off the board"), ("ar", "هذه الصفحة خارج اللوح")])
def test_a_missing_page_says_so_in_the_readers_language(client, language, words):
    answer = client.get(f"/nowhere/?lang={language}")
    assert (answer.status_code, words in answer.text) == (404, True)


@pytest.mark.parametrize(
    ("view", "arguments", "status", "words"),
    [
        (defaults.bad_request, [ValueError()], 400, "That did not work"),
        (defaults.permission_denied, [PermissionDenied()], 403, "A wall is in the way"),
        (defaults.server_error, [], 500, "We dropped a marble"),
    ],
)
def test_an_error_page_needs_no_database_and_leads_home(rf, django_assert_num_queries, view, arguments, status, words):
    with django_assert_num_queries(0):
        answer = view(rf.get("/"), *arguments)
    assert answer.status_code == status
    assert words in answer.text
    assert "Go to the home page" in answer.text


@pytest.mark.parametrize("path", ["/", "/rules/", "/learn/", "/offline/", "/nowhere/"])
def test_a_page_has_a_strict_content_policy_and_nothing_inline(client, path):
    answer = client.get(path)
    policy = answer["Content-Security-Policy"]

    assert "default-src 'none'" in policy
    assert "script-src 'self';" in f"{policy};"
    assert "unsafe" not in policy
    assert not re.search(r"""<style|\sstyle=|\son\w+=["']|<script>""", answer.text)


def test_the_manifest_names_icons_of_the_sizes_that_it_claims(client):
    manifest = client.get("/manifest.webmanifest?lang=ar").json()

    assert (manifest["name"], manifest["dir"], manifest["display"]) == ("جاكارو", "rtl", "standalone")
    assert {icon["sizes"] for icon in manifest["icons"]} == {"192x192", "512x512"}
    for icon in manifest["icons"]:
        width, height = struct.unpack(">II", source_of(icon["src"]).read_bytes()[16:24])
        assert f"{width}x{height}" == icon["sizes"]


def test_a_tables_link_has_a_preview_but_is_not_indexed(client):
    page = client.get(client.post("/play/bots/", {"rules": "joker"}).url).text

    assert '<meta property="og:title" content="A Jackaroo table: Joker">' in page
    assert '<meta name="robots" content="noindex">' in page
    picture = re.search(r'og:image" content="(http://[^"]+)"', page)[1]
    assert source_of(picture).stat().st_size < 300_000  # Messaging apps skip a larger one.


def test_the_service_worker_is_never_cached_and_keeps_what_the_offline_page_needs(client):
    worker = client.get("/service-worker.js")
    sheets = re.findall(r'rel="stylesheet" href="([^"]+)"', client.get("/offline/").text)

    assert "no-store" in worker["Cache-Control"]
    assert sheets
    assert [sheet for sheet in sheets if sheet not in worker.text] == []


def test_robots_are_led_to_a_sitemap_whose_pages_exist(client):
    sitemap = re.search(r"Sitemap: (\S+)", client.get("/robots.txt").text)[1]
    pages = re.findall(r"<loc>(.*?)</loc>", client.get(sitemap).text)

    assert "http://testserver/rules/?lang=ar" in pages
    assert {client.get(page).status_code for page in pages} == {200}
