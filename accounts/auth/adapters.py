from collections.abc import Iterable
from contextlib import suppress
from pathlib import PurePosixPath
from typing import Any

import segno
from allauth.account.adapter import DefaultAccountAdapter
from allauth.core.exceptions import ImmediateHttpResponse
from allauth.mfa.adapter import DefaultMFAAdapter
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.usersessions.adapter import DefaultUserSessionsAdapter
from allauth.usersessions.models import UserSession
from django.conf import settings
from django.core.exceptions import ObjectDoesNotExist, ValidationError
from django.core.validators import MaxLengthValidator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from accounts import addresses, names, preferences, signals
from accounts.auth import emails, wording
from accounts.auth.transactions import hashing_done
from accounts.models import User
from accounts.services import guests, naming
from accounts.sockets.publishing import close_login

LONGEST_ADDRESS = 254
CANCELLED_AT_APPLE = "user_cancelled_authorize"  # allauth knows only OAuth's own "access_denied".


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    error_messages = DefaultAccountAdapter.error_messages | wording.ACCOUNT_ERRORS

    def clean_username(self, username: str, shallow: bool = False) -> str:
        name = naming.screened(username)
        if not shallow and User.objects.filter(name_key=names.fold(name)).exists():
            raise self.validation_error("username_taken")
        return name

    def clean_email(self, email: str) -> str:
        MaxLengthValidator(LONGEST_ADDRESS)(email)  # The form's own limit is longer than the column.
        return email

    def clean_password(self, password: str, user: User | None = None) -> str:
        try:
            super().clean_password(password, user)
        except ValidationError as error:
            first = error.error_list[0]
            raise ValidationError(wording.PASSWORD_ERRORS.get(first.code or "", first), first.code) from error
        return password

    def get_client_ip(self, request: HttpRequest) -> str:
        """allauth's own fails when a request has passed fewer proxies than the host has."""
        return addresses.visitors_address(request)

    def pre_login(self, request: HttpRequest, user: User, **options: Any) -> HttpResponse | None:
        signals.entering.send(User, request=request, user=user)
        response: HttpResponse | None = super().pre_login(request, user, **options)
        return response

    def login(self, request: HttpRequest, user: User) -> None:
        """Called only when every step has been passed, the second factor included."""
        guests.hand_over(request, user)
        preferences.adopt(request, user)
        super().login(request, user)

    def get_password_change_redirect_url(self, request: HttpRequest) -> str:
        return reverse("settings")

    def is_ajax(self, request: HttpRequest) -> bool:
        """Pages only. allauth would otherwise answer some requests with JSON."""
        return False

    def save_user(self, request: HttpRequest, user: User, form: Any, commit: bool = True) -> User:
        super().save_user(request, user, form, commit=False)
        if guest := getattr(request, "guest", None):
            user.avatar = guest.avatar
        hashing_done()
        if commit:
            user.save()
        return user

    def set_password(self, user: User, password: str) -> None:
        user.set_password(password)
        hashing_done()
        user.save(update_fields=["password"])

    def get_reauthentication_methods(self, user: User) -> list[dict[str, Any]]:
        """For somebody with no other proof, the mailed code's page says what to do on a site with no mail."""
        methods: list[dict[str, Any]] = super().get_reauthentication_methods(user)
        return [each for each in methods if emails.can_be_sent() or each["id"] != "reauthenticate_by_code"] or methods

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        self.request.has_mailed = True
        emails.send(self.request, PurePosixPath(template_prefix).name, email, context)

    def add_message(
        self,
        request: HttpRequest,
        level: int,
        message_template: str | None = None,
        message_context: dict[str, Any] | None = None,
        extra_tags: str = "",
        message: str | None = None,
    ) -> None:
        kind = PurePosixPath(message_template or "").stem
        if kind == "email_confirmation_sent" and not settings.JACKAROO_SENDS_MAIL:
            return
        if kind in wording.NOTICES:
            # The isolates keep an address in one piece inside an Arabic sentence.
            facts = {name: f"\u2068{value}\u2069" for name, value in (message_context or {}).items()}
            message_template, message = None, str(wording.NOTICES[kind]) % facts
        super().add_message(request, level, message_template, message_context, extra_tags, message)


class TwoFactorAdapter(DefaultMFAAdapter):  # type: ignore[misc]
    error_messages = DefaultMFAAdapter.error_messages | wording.TWO_FACTOR_ERRORS

    def build_totp_svg(self, url: str) -> str:
        """For the page itself, since the content policy allows no `data:` image."""
        return segno.make(url).svg_inline(omitsize=True, light="#fff", border=3)


class ProviderAdapter(DefaultSocialAccountAdapter):  # type: ignore[misc]
    error_messages = DefaultSocialAccountAdapter.error_messages | wording.PROVIDER_ERRORS

    def get_app(self, request: HttpRequest, provider: str, client_id: str | None = None) -> Any:
        try:
            return super().get_app(request, provider, client_id)
        except ObjectDoesNotExist as error:  # Its keys are not set.
            raise Http404 from error

    def pre_social_login(self, request: HttpRequest, sociallogin: Any) -> None:
        request.next_page = sociallogin.state.get("next", "")  # type: ignore[attr-defined]

    def on_authentication_error(self, request: HttpRequest, provider: Any, **facts: Any) -> None:
        state = (facts.get("extra_context") or {}).get("state") or {}
        request.next_page = state.get("next", "")  # type: ignore[attr-defined]
        if request.GET.get("error") == CANCELLED_AT_APPLE:
            raise ImmediateHttpResponse(redirect("socialaccount_login_cancelled"))

    def populate_user(self, request: HttpRequest, sociallogin: Any, data: dict[str, Any]) -> User:
        """Suggest the person's first name as it is. allauth would strip an Arabic one to "user"."""
        user: User = super().populate_user(request, sociallogin, data)
        name = names.tidy(data.get("first_name") or data.get("name") or "")
        with suppress(ValidationError):
            names.validate(name)
            user.username = name
        return user


class DevicesAdapter(DefaultUserSessionsAdapter):  # type: ignore[misc]
    def end_sessions(self, sessions: Iterable[UserSession]) -> None:
        for session in sessions:
            session.end()
            close_login(session.session_key)
