"""Registered players."""

from allauth.account.models import EmailAddress

from accounts.models import User

PASSWORD = "four marbles home"


def new_user(name, *, verified=True, **fields):
    user = User.objects.create_user(name, password=PASSWORD, **fields)
    user.email = user.email or f"player{user.pk}@example.com"
    user.save(update_fields=["email"])
    EmailAddress.objects.create(user=user, email=user.email, primary=True, verified=verified)
    return user


def sign_up(visitor, name, email):
    """Through the real form, with a `Visitor`."""
    response = visitor.post("/accounts/signup/", username=name, email=email, password1=PASSWORD, password2=PASSWORD)
    assert response.status_code == 302, response.text
    return visitor


def sign_in(visitor, name):
    response = visitor.post("/accounts/login/", login=name, password=PASSWORD)
    assert response.status_code == 302, response.text
    return visitor
