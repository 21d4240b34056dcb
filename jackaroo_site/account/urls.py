from django.urls import path

from jackaroo_site.account import views

urlpatterns = [
    path("settings/", views.edit_settings, name="settings"),
    path("settings/devices/<int:device>/sign-out/", views.sign_out_device, name="sign_out_device"),
    path("settings/data/", views.download_data, name="download_data"),
    path("settings/delete/", views.delete_account, name="delete_account"),
    path("privacy/", views.privacy, name="privacy"),
]
