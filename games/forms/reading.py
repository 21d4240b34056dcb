from typing import TypeVar

from django import forms

from accounts.refusals import BadMessage

F = TypeVar("F", bound=forms.Form)


def checked(form: F) -> F:
    """For a form of buttons and switches, where there is nothing typed to keep."""
    if not form.is_valid():
        raise BadMessage(" ".join(str(error) for errors in form.errors.values() for error in errors))
    return form
