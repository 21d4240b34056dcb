"""Where allauth's pages need more than a template of ours."""

from typing import Any

from allauth.account import views as account
from allauth.account.models import EmailAddress
from allauth.account.signals import email_confirmed
from allauth.socialaccount import views as social
from django.contrib import messages
from django.db import IntegrityError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from accounts.addresses import contact_of_the_host
from accounts.auth import emails
from accounts.auth.forms import was_mailed
from accounts.auth.transactions import atomic_after_hashing
from accounts.models import OutboxMessage


class OneWinner:
    """Of two sign-ups at once under one name, the database takes one. The other is told that the name is taken."""

    def form_valid(self: Any, form: Any) -> HttpResponse:
        response: HttpResponse
        try:
            with atomic_after_hashing():
                response = super().form_valid(form)  # type: ignore[misc]
        except IntegrityError:
            form.full_clean()
            if form.is_valid():
                raise
            response = self.form_invalid(form)
        return response


class NeedsMail:
    def dispatch(self: Any, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if emails.can_be_sent():
            return super().dispatch(request, *args, **kwargs)  # type: ignore[misc, no-any-return]
        return render(request, "accounts/ask_the_host.html", contact_of_the_host())


class SignUp(OneWinner, account.SignupView):  # type: ignore[misc]
    pass


class ProviderSignUp(OneWinner, social.SignupView):  # type: ignore[misc]
    pass


class ResetPassword(NeedsMail, account.PasswordResetView):  # type: ignore[misc]
    def get_success_url(self) -> str:
        """allauth would go to `next` at once, with no word of the mail."""
        return reverse("account_reset_password_done")


class ChooseNewPassword(account.PasswordResetFromKeyView):  # type: ignore[misc]
    @atomic_after_hashing()
    def form_valid(self, form: Any) -> HttpResponse:
        """A mailed link confirms the address. A change of address that was waiting may be an intruder's, and ends."""
        user = self.reset_user
        has_read_mail = was_mailed(user, self.key)
        response: HttpResponse = super().form_valid(form)
        unconfirmed = EmailAddress.objects.filter(user=user, verified=False)
        unconfirmed.exclude(email__iexact=user.email).delete()
        if has_read_mail and (address := unconfirmed.first()) and address.set_verified():
            address.set_as_primary()
            email_confirmed.send(EmailAddress, request=self.request, email_address=address)
        return response


class RequestCode(NeedsMail, account.RequestReauthenticationCodeView):  # type: ignore[misc]
    pass


class ChangeEmail(account.EmailView):  # type: ignore[misc]
    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        latest = self.request.user.outbox.filter(channel=OutboxMessage.Channel.MAIL).order_by("pk").last()
        return {**super().get_context_data(**kwargs), "latest_mail": latest}

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        """allauth says nothing when it holds a second mail back."""
        if not emails.can_be_sent():
            return redirect("account_email")
        response: HttpResponse = super().post(request, *args, **kwargs)
        if "action_send" in request.POST and not hasattr(request, "has_mailed"):
            messages.warning(request, _("Wait a minute before asking for another link."))
        return response
