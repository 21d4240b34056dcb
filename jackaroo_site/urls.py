from django.urls import include, path

from jackaroo_site.lobby import views as lobby
from jackaroo_site.views import account, errors, home, installing, profile

urlpatterns = [
    path("", home.home, name="home"),
    path("lobby.json", lobby.wanted, name="lobby"),
    path("lobby/<str:key>/", lobby.join, {"as_rated": False}, name="lobby_join"),
    path("lobby/<str:key>/rated/", lobby.join, {"as_rated": True}, name="lobby_join_rated"),
    path("language/", account.choose, {"field": "language"}, name="set_language"),
    path("theme/", account.choose, {"field": "theme"}, name="set_theme"),
    path("sound/", account.choose, {"field": "sound"}, name="set_sound"),
    path("manifest.webmanifest", installing.manifest, name="manifest"),
    path("service-worker.js", installing.service_worker, name="service_worker"),
    path("offline/", installing.offline, name="offline"),
    path("robots.txt", home.robots, name="robots"),
    path("sitemap.xml", home.sitemap, name="sitemap"),
    path("accounts/", include("accounts.auth.urls")),
    path("settings/", account.edit_settings, name="settings"),
    path("settings/devices/<int:device>/sign-out/", account.sign_out_device, name="sign_out_device"),
    path("settings/data/", account.download_data, name="download_data"),
    path("settings/delete/", account.delete_account, name="delete_account"),
    path("privacy/", account.privacy, name="privacy"),
    path("history/", profile.history, name="history"),
    path("players/<str:username>/", profile.profile, name="profile"),
    path("", include("jackaroo_site.friends.urls")),
    path("", include("moderation.urls")),
    path("", include("accounts.urls")),
    path("", include("games.urls")),
    path("", include("leaderboard.urls")),
    path("", include("training.urls")),
    path("clubs/", include("clubs.urls")),
    path("tournaments/", include("tournaments.urls")),
]

handler400 = errors.bad_request
handler429 = errors.too_many_requests
handler500 = errors.server_error
