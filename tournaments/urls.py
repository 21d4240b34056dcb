from django.urls import include, path

from tournaments.views import actions, pages

in_one = [
    path("", pages.detail, name="tournament"),
    path("next/", pages.onward, name="tournament_onward"),
    path("state.json", pages.state, name="tournament_state"),
    path("results.csv", pages.spreadsheet, name="tournament_csv"),
    path("results.xlsx", pages.workbook, name="tournament_workbook"),
    path("calendar.ics", pages.calendar, name="tournament_calendar"),
    path("picture.png", pages.picture, name="tournament_picture"),
    path("join/", actions.join, name="tournament_join"),
    path("start/", actions.start, name="tournament_start"),
    path("act/", actions.act, name="tournament_act"),
    path("matches/<int:fixture_id>/", actions.match_page, name="tournament_match"),
    path("screen/", actions.show_on_screen, name="tournament_on_screen"),
]

urlpatterns = [
    path("", pages.index, name="tournaments"),
    path("new/", actions.new, name="new_tournament"),
    path("tv/<str:key>/", pages.screen, name="tournament_screen"),
    path("<str:code>/", include(in_one)),
]
