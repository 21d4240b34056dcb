"""The e-mails that the site sends, and how they are shown on a console when no mail server is set."""

import smtplib
from dataclasses import dataclass
from datetime import timedelta
from email.utils import make_msgid, parseaddr
from typing import TYPE_CHECKING, Any

from django.conf import settings
from django.core.mail import EmailMessage, EmailMultiAlternatives
from django.core.mail.backends import console
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from accounts.addresses import next_page, with_next
from accounts.models import OutboxMessage, User
from accounts.services import outbox

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

_IGNORE = _("If you did not ask for this, ignore this message.")


@dataclass(frozen=True)
class Email:
    subject: "StrOrPromise"
    text: "StrOrPromise"
    button: "StrOrPromise" = ""
    link: str = ""  # Its key in allauth's context.
    closing: "StrOrPromise" = _IGNORE
    lasts: timedelta = timedelta(days=1)  # How long it is worth sending.

    @property
    def is_awaited(self) -> bool:
        """The player asked for it, and it is not a warning about a change."""
        return self.closing is _IGNORE


def _warning(change: "StrOrPromise") -> Email:
    text = _("This is about your Jackaroo account. If you made this change, there is nothing to do.")
    return Email(change, text, _("It was not me: reset my password"), "reset_url", closing="")


_CONFIRM = Email(
    _("Confirm your e-mail address"),
    _("This address was given for the Jackaroo account %(name)s. The link works for three days."),
    _("Confirm my address"),
    "activate_url",
)
_NEW_PASSWORD = _warning(_("Your password was changed"))

EMAILS = {
    "email_confirmation": _CONFIRM,
    "email_confirmation_signup": _CONFIRM,
    "password_reset_key": Email(
        _("Choose a new password"),
        _("Someone asked to reset the password of the Jackaroo account %(name)s. The link works for three hours."),
        _("Choose a new password"),
        "password_reset_url",
        lasts=timedelta(seconds=settings.PASSWORD_RESET_TIMEOUT),
    ),
    "unknown_account": Email(
        _("No account has this address"),
        _("Someone asked to reset a Jackaroo password, but no account has this address. Did you use another one?"),
        _("Create an account"),
        "signup_url",
    ),
    "login_code": Email(
        _("Your code"), _("Type this code to confirm that it is you: %(code)s"), lasts=timedelta(minutes=5)
    ),
    "password_changed": _NEW_PASSWORD,
    "password_reset": _NEW_PASSWORD,
    "password_set": _NEW_PASSWORD,
    "email_changed": Email(
        _("Your e-mail address was changed"),
        _("Your Jackaroo account now uses %(to_email)s."),
        closing=_("If you did not make this change, tell whoever runs the site at once."),
    ),
    "email_deleted": _warning(_("An e-mail address was removed")),
    "totp_activated": _warning(_("Two-step sign-in was turned on")),
    "totp_deactivated": _warning(_("Two-step sign-in was turned off")),
    "recovery_codes_generated": _warning(_("New recovery codes were made")),
    "account_connected": _warning(_("A way to sign in was added")),
    "account_disconnected": _warning(_("A way to sign in was removed")),
}


def can_be_sent() -> bool:
    return bool(settings.JACKAROO_SENDS_MAIL or settings.JACKAROO_PRINTS_MAIL)


def send(request: HttpRequest, kind: str, to: str, context: dict[str, Any]) -> None:
    if not can_be_sent():
        return
    email = EMAILS[kind]
    reset_url = request.build_absolute_uri(reverse("account_reset_password"))
    facts = {"name": str(context.get("user", "")), "reset_url": reset_url, **context}
    link = facts.get(email.link)
    if link and email.is_awaited:
        link = with_next(link, next_page(request))  # In the link, since a mail app may open it in another browser.
    parts = {"email": email, "text": str(email.text) % facts, "link": link}
    content = {
        "to": to,
        "subject": f"{email.subject} · {_('Jackaroo')}",
        "text": render_to_string("accounts/email.txt", parts).strip(),
        "html": render_to_string("accounts/email.html", parts),
        # The same at every try, so that an inbox can tell a second copy.
        "id": make_msgid(domain=parseaddr(settings.DEFAULT_FROM_EMAIL)[1].rpartition("@")[2]),
    }
    reader = context.get("user") or User.objects.filter(email=to).first()
    outbox.put(OutboxMessage.Channel.MAIL, content, lasts=email.lasts, user_id=reader.pk if reader else None)


def deliver(message: OutboxMessage, content: dict[str, Any]) -> None:
    """Only a lasting refusal of this address or this message is final. The host may yet mend anything else."""
    if not can_be_sent():
        raise outbox.TryLater("EMAIL_URL is not set")
    mail = EmailMultiAlternatives(
        content["subject"], content["text"], to=[content["to"]], headers={"Message-ID": content["id"]}
    )
    mail.attach_alternative(content["html"], "text/html")
    try:
        mail.send()
    except (smtplib.SMTPRecipientsRefused, smtplib.SMTPDataError) as error:
        code = error.smtp_code if isinstance(error, smtplib.SMTPDataError) else min(error.recipients.values())[0]
        raise (outbox.Refused if code >= 500 else outbox.TryLater)(f"the mail server said {code}") from error
    except OSError as error:
        raise outbox.TryLater(f"{type(error).__name__}; check EMAIL_URL") from error


class ReadableBackend(console.EmailBackend):
    """Prints only the text, with no MIME, so that the host can pass on a link."""

    def write_message(self, message: EmailMessage) -> None:
        self.stream.write(f"To: {', '.join(message.to)}\nSubject: {message.subject}\n\n{message.body}\n{'-' * 79}\n")
