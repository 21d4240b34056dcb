from typing import Any

from allauth.account import forms as account
from allauth.account.adapter import get_adapter
from allauth.account.models import EmailAddress
from allauth.mfa.adapter import get_adapter as get_two_factor_adapter
from allauth.mfa.base import forms as two_factor
from allauth.mfa.totp import forms as totp
from allauth.socialaccount import forms as social
from allauth.socialaccount.adapter import get_adapter as get_provider_adapter
from django import forms
from django.http import HttpRequest

from accounts import signals
from accounts.models import User
from accounts.selectors.mailboxes import must_confirm
from accounts.text import plain


def may_use_two_factor(user: User) -> bool:
    """Otherwise anyone could sign up with another's address and lock them out of it."""
    return not must_confirm(user)


class Forgiving(forms.Form):
    """Takes addresses and codes with Arabic-Indic digits, spaces and direction marks in them."""

    def full_clean(self) -> None:
        if self.is_bound:
            typed = {name: self.data[name] for name in self.data}
            self.data = typed | {name: "".join(plain(typed[name]).split()) for name in {"email", "code"} & set(typed)}
        super().full_clean()


class NewAccount(Forgiving):
    def validate_unique_email(self, email: str) -> str:
        """An address that some account has only asked to change to is still free."""
        holders = EmailAddress.objects.filter(email=email)
        if holders.filter(verified=True).exists() or holders.exclude(user__emailaddress__verified=True).exists():
            raise self.address_taken()
        return email

    def address_taken(self) -> Any:
        return get_adapter().validation_error("email_taken")

    def try_save(self, request: HttpRequest) -> Any:
        signals.entering.send(User, request=request, user=None)
        return super().try_save(request)  # type: ignore[misc]


class SignUpForm(NewAccount, account.SignupForm):  # type: ignore[misc]
    pass


class ProviderSignUpForm(NewAccount, social.SignupForm):  # type: ignore[misc]
    def address_taken(self) -> Any:
        return get_provider_adapter().validation_error("email_taken", self.sociallogin.provider.name)


class SignInForm(account.LoginForm):  # type: ignore[misc]
    def clean_login(self) -> str:
        """Every spelling becomes the one that is stored, so all of them share one count of wrong tries."""
        typed = self.cleaned_data["login"]
        if "@" in typed:
            return plain(typed)
        user = User.objects.named(typed).first()
        return user.username if user else plain(typed)


class ChangeEmailForm(Forgiving, account.AddEmailForm):  # type: ignore[misc]
    pass


class ResetPasswordForm(Forgiving, account.ResetPasswordForm):  # type: ignore[misc]
    def clean_email(self) -> str:
        """An address that an account has only asked to change to may be a stranger's, so it gets no link."""
        email = str(super().clean_email())
        self.users: list[User] = [user for user in self.users if user.email.lower() == email.lower()]
        return email


class HostsTokens(account.EmailAwarePasswordResetTokenGenerator):  # type: ignore[misc]
    """For a link that the host hands over. Unlike a mailed one, it proves nothing about the address."""

    key_salt = "accounts.reset_link"

    def check_token(self, user: User, token: str) -> bool:
        return bool(super().check_token(user, token) or was_mailed(user, token))


def was_mailed(user: User, token: str) -> bool:
    return bool(account.default_token_generator.check_token(user, token))


class ResetLinkForm(account.UserTokenForm):  # type: ignore[misc]
    token_generator = HostsTokens()


class MailedCodeForm(Forgiving, account.ConfirmReauthenticationCodeForm):  # type: ignore[misc]
    pass


class ActivateAppForm(Forgiving, totp.ActivateTOTPForm):  # type: ignore[misc]
    def clean_code(self) -> str:
        if not may_use_two_factor(self.user):
            raise get_two_factor_adapter().validation_error("unverified_email")
        return str(super().clean_code())


class SecondStepForm(Forgiving, two_factor.AuthenticateForm):  # type: ignore[misc]
    pass


class SecondStepAgainForm(Forgiving, two_factor.ReauthenticateForm):  # type: ignore[misc]
    pass
