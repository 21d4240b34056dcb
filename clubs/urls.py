from django.urls import path

from clubs.views import club, nights, results

urlpatterns = [
    path("", club.index, name="clubs"),
    path("new/", club.new, name="new_club"),
    path("join/<str:key>/", club.invitation, name="club_invitation"),
    path("tv/<str:key>/", nights.screen, name="club_screen"),
    path("<str:code>/", club.home, name="club"),
    path("<str:code>/table/", club.open_table, name="club_table"),
    path("<str:code>/members/", club.roll, name="club_members"),
    path("<str:code>/settings/", club.edit, name="club_settings"),
    path("<str:code>/result/", results.enter, name="club_result"),
    path("<str:code>/games/", results.games, name="club_games"),
    path("<str:code>/games/<int:game_id>/", results.game, name="club_game"),
    path("<str:code>/night/", nights.current, name="club_night_now"),
    path("<str:code>/night/plan/", nights.plan, name="club_night_plan"),
    path("<str:code>/nights/<str:key>/", nights.page, name="club_night"),
    path("<str:code>/nights/<str:key>/calendar.ics", nights.calendar, name="club_night_calendar"),
    path("<str:code>/nights/<str:key>/picture.png", nights.night_picture, name="club_night_picture"),
    path("<str:code>/months/<str:key>/", nights.month, name="club_month"),
    path("<str:code>/months/<str:key>/picture.png", nights.month_picture, name="club_month_picture"),
    path("<str:code>/act/", club.act, name="club_act"),
]
