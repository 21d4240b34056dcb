from allauth.account import views as account
from allauth.mfa.recovery_codes.views import generate_recovery_codes
from allauth.mfa.totp.views import activate_totp, deactivate_totp
from allauth.socialaccount.views import connections
from django.urls import include, path, re_path
from django.views.generic import RedirectView

from accounts.auth import views
from accounts.auth.transactions import atomic_after_hashing, atomic_post

urlpatterns = [
    path("", RedirectView.as_view(pattern_name="settings")),
    path("signup/", views.SignUp.as_view(), name="account_signup"),
    path("3rdparty/signup/", views.ProviderSignUp.as_view(), name="socialaccount_signup"),
    path("password/reset/", views.ResetPassword.as_view(), name="account_reset_password"),
    re_path(
        r"^password/reset/key/(?P<uidb36>[0-9A-Za-z]+)-(?P<key>.+)/$",
        views.ChooseNewPassword.as_view(),
        name="account_reset_password_from_key",
    ),
    path("reauthenticate/code/", views.RequestCode.as_view(), name="account_request_reauthentication_code"),
    path("email/", atomic_post(views.ChangeEmail.as_view()), name="account_email"),
    # allauth's own views, with each change and the mail about it in one transaction.
    path("password/change/", atomic_after_hashing()(account.password_change), name="account_change_password"),
    path("password/set/", atomic_after_hashing()(account.password_set), name="account_set_password"),
    re_path(r"^confirm-email/(?P<key>[-:\w]+)/$", atomic_post(account.confirm_email), name="account_confirm_email"),
    path("2fa/totp/activate/", atomic_post(activate_totp), name="mfa_activate_totp"),
    path("2fa/totp/deactivate/", atomic_post(deactivate_totp), name="mfa_deactivate_totp"),
    path("2fa/recovery-codes/generate/", atomic_post(generate_recovery_codes), name="mfa_generate_recovery_codes"),
    path("3rdparty/", atomic_post(connections), name="socialaccount_connections"),
    path("", include("allauth.urls")),
]
