"""Of two sign-ups at once under one name, the database takes one. The other is told that the name is taken."""

from typing import Any

from allauth.account import views as account
from allauth.socialaccount import views as social
from django.db import IntegrityError
from django.http import HttpResponse


class OneWinner:
    def form_valid(self: Any, form: Any) -> HttpResponse:
        response: HttpResponse
        try:
            response = super().form_valid(form)  # type: ignore[misc]
        except IntegrityError:
            form.full_clean()
            if form.is_valid():
                raise
            response = self.form_invalid(form)
        return response


class SignUp(OneWinner, account.SignupView):  # type: ignore[misc]
    pass


class ProviderSignUp(OneWinner, social.SignupView):  # type: ignore[misc]
    pass
