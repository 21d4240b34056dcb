from django.urls import path

from clubs.views import club, results

urlpatterns = [
    path("", club.index, name="clubs"),
    path("new/", club.new, name="new_club"),
    path("join/<str:key>/", club.invitation, name="club_invitation"),
    path("<str:code>/", club.home, name="club"),
    path("<str:code>/table/", club.open_table, name="club_table"),
    path("<str:code>/members/", club.roll, name="club_members"),
    path("<str:code>/settings/", club.edit, name="club_settings"),
    path("<str:code>/result/", results.enter, name="club_result"),
    path("<str:code>/games/", results.games, name="club_games"),
    path("<str:code>/games/<int:game_id>/", results.game, name="club_game"),
    path("<str:code>/act/", club.act, name="club_act"),
]
