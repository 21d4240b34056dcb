from django.urls import include, path

from jackaroo_site.views import appearance, errors, home, installing, profile

urlpatterns = [
    path("", home.home, name="home"),
    path("language/", appearance.choose_language, name="set_language"),
    path("theme/", appearance.choose_theme, name="set_theme"),
    path("sound/", appearance.choose_sound, name="set_sound"),
    path("manifest.webmanifest", installing.manifest, name="manifest"),
    path("service-worker.js", installing.service_worker, name="service_worker"),
    path("offline/", installing.offline, name="offline"),
    path("robots.txt", home.robots, name="robots"),
    path("sitemap.xml", home.sitemap, name="sitemap"),
    path("accounts/", include("accounts.auth.urls")),
    path("", include("jackaroo_site.account.urls")),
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
