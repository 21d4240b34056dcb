from argparse import ArgumentParser
from typing import Any

from allauth.account.utils import user_pk_to_url_str
from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.urls import reverse

from accounts.auth.forms import HostsTokens
from accounts.models import User
from accounts.text import plain


class Command(BaseCommand):
    help = "Print a link with which a player chooses a new password. It works once, for three hours."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", nargs="+", help="the player's name or e-mail address")

    def handle(self, *args: Any, name: list[str], **options: Any) -> None:
        typed = " ".join(name)
        found = User.objects.registered().filter(email=plain(typed)) if "@" in typed else User.objects.named(typed)
        if len(users := list(found)) != 1:
            raise CommandError(f"{'several accounts go' if users else 'no account goes'} by {typed!r}")
        key = {"uidb36": user_pk_to_url_str(users[0]), "key": HostsTokens().make_token(users[0])}
        if not settings.JACKAROO_URL:
            self.stderr.write("JACKAROO_URL is not set. If the site is at another address, put that in the link.")
        site = settings.JACKAROO_URL or "http://127.0.0.1:8000"
        self.stdout.write(site + reverse("account_reset_password_from_key", kwargs=key))
