"""No page or mail of allauth's is left in its design, or in English for a reader of Arabic."""

import html
import re

import pytest
from allauth.mfa.recovery_codes.internal.auth import RecoveryCodes
from allauth.mfa.totp.internal.auth import TOTP, generate_totp_secret
from django.urls import get_resolver
from django.utils import translation

from accounts.auth import emails
from accounts.models import User
from accounts.services import outbox
from tests.support.people import confirm_identity, new_user, post_sign_in

pytestmark = pytest.mark.django_db

PAGES = sorted(
    f"/{pattern}"
    for entries in (get_resolver().reverse_dict.getlist(name) for name in get_resolver().reverse_dict)
    for [(pattern, arguments), *_], *_ in entries
    if pattern.startswith("accounts/") and not arguments and "download" not in pattern
)


def english_in(page):
    page = re.sub(r'<div id="unsupported".*?</div>', "", page, flags=re.DOTALL)  # It is in both languages on purpose.
    text = html.unescape(re.sub(r"<(code|bdi|option|script)\b.*?</\1>|<[^>]*>", " ", page, flags=re.DOTALL))
    return set(re.findall("[A-Za-z]{2,}", text)) - {"English"}


@pytest.mark.parametrize("who", ["stranger", "player", "player with two factors"])
def test_every_page_is_ours_and_wholly_in_arabic(client, who):
    client.cookies["django_language"] = "ar"
    if who != "stranger":
        user = new_user("نورة")
        post_sign_in(client, "نورة")
        confirm_identity(client)
        if "two" in who:
            TOTP.activate(user, generate_totp_secret())
            RecoveryCodes.activate(user)
    shown = 0
    for path in {*PAGES, "/accounts/confirm-email/x/", "/accounts/password/reset/key/1-x/", "/settings/delete/"}:
        response = client.get(path, follow=True)
        if response.status_code in {200, 401}:
            shown += 1
            assert not any("site-packages/allauth" in str(template.origin) for template in response.templates), path
            assert english_in(response.text) == set(), path
    assert shown > 20


@pytest.mark.parametrize("kind", emails.EMAILS)
def test_every_mail_is_in_arabic_and_keeps_a_name_as_text(db, rf, mailoutbox, kind):
    links = dict.fromkeys(["activate_url", "password_reset_url", "signup_url"], "http://testserver/x/")
    with translation.override("ar"):
        emails.send(
            rf.get("/"),
            kind,
            "a@example.com",
            {"user": User.objects.create(username="<ن>"), "code": "1", "to_email": "ب", **links},
        )
    outbox.send_due({"mail": emails.deliver})
    [mail] = mailoutbox
    page = mail.alternatives[0].content
    assert english_in(page) == english_in(mail.subject) == set()
    assert "<ن>" not in page
    assert 'dir="rtl"' in page
