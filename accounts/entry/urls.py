from django.urls import include, path
from django.views.generic import RedirectView

from accounts.entry import views

urlpatterns = [
    path("", RedirectView.as_view(pattern_name="settings")),
    path("signup/", views.SignUp.as_view(), name="account_signup"),
    path("3rdparty/signup/", views.ProviderSignUp.as_view(), name="socialaccount_signup"),
    path("", include("allauth.urls")),
]
