from django.urls import path

from training import views
from training.analysis import views as analysis

urlpatterns = [
    path("train/", views.train, name="train"),
    path("train/play/", views.play_solo, name="play_solo"),
    path("train/accuracy/", views.show_accuracy, name="show_accuracy"),
    path("train/mistakes/", views.next_mistake, name="next_mistake"),
    path("train/mistakes/<int:pk>/", views.mistake, name="mistake"),
    path("analysis/", analysis.board, name="analysis"),
    path("analysis.json", analysis.moves, name="analysis_moves"),
    path("analysis/answer.json", analysis.answer, name="analysis_answer"),
    path("analysis/play/", analysis.play, name="analysis_play"),
    path("analysis/picture.png", analysis.picture, name="analysis_picture"),
    path("t/<str:code>/analysis/", analysis.moment, name="analyse_moment"),
    path("puzzles/", views.puzzles, name="puzzles"),
    path("puzzles/daily/", views.daily_puzzle, name="daily_puzzle"),
    path("puzzles/next/", views.next_puzzle, name="next_puzzle"),
    path("puzzles/<str:key>/", views.puzzle, name="puzzle"),
]
