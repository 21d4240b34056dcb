"""django-allauth. docs/accounts.md explains the choices."""

from pathlib import Path
from typing import Any

from jackaroo_site import environment as env
from jackaroo_site.settings.host import JACKAROO_PROXIES

AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
PASSWORD_HASHERS = ["accounts.auth.hashers.Argon2PasswordHasher", "accounts.auth.hashers.PBKDF2PasswordHasher"]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
PASSWORD_RESET_TIMEOUT = 3 * 3600

ACCOUNT_ADAPTER = "accounts.auth.adapters.AccountAdapter"
ACCOUNT_LOGIN_METHODS = {"username", "email"}
ACCOUNT_SIGNUP_FIELDS = ["username*", "email*", "password1*", "password2*"]
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_CHANGE_EMAIL = True
ACCOUNT_EMAIL_NOTIFICATIONS = True
ACCOUNT_LOGIN_ON_PASSWORD_RESET = True
ACCOUNT_REAUTHENTICATION_REQUIRED = True
ACCOUNT_EMAIL_CONFIRMATION_AUTHENTICATED_REDIRECT_URL = "home"
# Short of "strict", allauth lets anyone reserve another's address by merely asking to change to it. Our sign-up form
# decides which addresses are taken.
ACCOUNT_PREVENT_ENUMERATION = "strict"
ACCOUNT_FORMS = {
    "signup": "accounts.auth.forms.SignUpForm",
    "login": "accounts.auth.forms.SignInForm",
    "add_email": "accounts.auth.forms.ChangeEmailForm",
    "reset_password": "accounts.auth.forms.ResetPasswordForm",
    "user_token": "accounts.auth.forms.ResetLinkForm",
    "confirm_reauthentication_code": "accounts.auth.forms.MailedCodeForm",
}

# A campus or a mobile network is one address, so the tight limits are those on one account or mailbox.
ALLAUTH_TRUSTED_PROXY_COUNT = JACKAROO_PROXIES
ACCOUNT_RATE_LIMITS = {
    "signup": "120/m/ip,1000/h/ip",
    "login": "240/m/ip",
    "login_failed": "120/m/ip,8/5m/key",
    "reset_password": "60/m/ip,5/h/key",
    "reset_password_from_key": "60/m/ip",
    "confirm_email": "1/m/key",
    "manage_email": "10/m/user,30/d/user",
    "export": "5/h/user",
}

USERSESSIONS_ADAPTER = "accounts.auth.adapters.DevicesAdapter"

MFA_ADAPTER = "accounts.auth.adapters.TwoFactorAdapter"
MFA_TOTP_ISSUER = "Jackaroo"
MFA_TOTP_TOLERANCE = 1  # A code that was read just before it changed still works.
# Otherwise nobody with two-factor could change their address. `ActivateAppForm` asks for a verified one instead.
MFA_ALLOW_UNVERIFIED_EMAIL = True
MFA_FORMS = {
    "activate_totp": "accounts.auth.forms.ActivateAppForm",
    "authenticate": "accounts.auth.forms.SecondStepForm",
    "reauthenticate": "accounts.auth.forms.SecondStepAgainForm",
}

SOCIALACCOUNT_ADAPTER = "accounts.auth.adapters.ProviderAdapter"
SOCIALACCOUNT_AUTO_SIGNUP = False  # A name is public, so its owner sees it first.
SOCIALACCOUNT_FORMS = {"signup": "accounts.auth.forms.ProviderSignUpForm"}
SOCIALACCOUNT_PROVIDERS: dict[str, dict[str, Any]] = {}
PROVIDER_ORIGINS = []


def _all_or_none(prefix: str, *names: str) -> list[str]:
    values = [env.text(prefix + name) for name in names]
    if any(values) and not all(values):
        env.refuse(prefix + names[values.index("")], f"must be set along with the other {prefix}* variables")
    return values if all(values) else []


if _google := _all_or_none("JACKAROO_GOOGLE_", "CLIENT_ID", "SECRET"):
    _app: dict[str, Any] = {"client_id": _google[0], "secret": _google[1]}
    SOCIALACCOUNT_PROVIDERS["google"] = {"APP": _app, "SCOPE": ["profile", "email"], "OAUTH_PKCE_ENABLED": True}
    PROVIDER_ORIGINS.append("https://accounts.google.com")

if _apple := _all_or_none("JACKAROO_APPLE_", "CLIENT_ID", "KEY_ID", "TEAM_ID", "KEY_FILE"):
    try:
        _key = Path(_apple[3]).read_text(encoding="ascii")
    except (OSError, ValueError):
        env.refuse("JACKAROO_APPLE_KEY_FILE", "must be the path of the .p8 file that Apple gave you")
    _app = {"client_id": _apple[0], "secret": _apple[1], "key": _apple[2], "settings": {"certificate_key": _key}}
    SOCIALACCOUNT_PROVIDERS["apple"] = {"APP": _app}
    PROVIDER_ORIGINS.append("https://appleid.apple.com")
