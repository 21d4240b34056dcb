import secrets

from django.contrib.auth import login
from django.http import HttpRequest

from accounts.models import User
from accounts.nicknames import new_nickname


def create_guest() -> User:
    return User.objects.create_user(f"guest-{secrets.token_hex(6)}", nickname=new_nickname())


def user_or_new_guest(request: HttpRequest) -> User:
    """For the moment when a visitor sits down. Merely looking at a page never makes a user."""
    if isinstance(request.user, User):
        return request.user
    guest = create_guest()
    login(request, guest, backend="django.contrib.auth.backends.ModelBackend")
    return guest
