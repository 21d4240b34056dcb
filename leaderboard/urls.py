from django.urls import path

from leaderboard.views import ladders, queue

urlpatterns = [
    path("leaderboard/", ladders.leaderboard, name="leaderboard"),
    path("ranked/", queue.ranked, name="ranked"),
    path("ranked/join/", queue.join, name="ranked_join"),
    path("ranked/leave/", queue.leave, name="ranked_leave"),
    path("ranked/call/", queue.call_me, name="ranked_call"),
    path("ranked/bots/", queue.play_bots_meanwhile, name="ranked_bots"),
    path("ranked/invitations/<int:ticket_id>/accept/", queue.accept, name="ranked_accept"),
    path("ranked/invitations/<int:ticket_id>/decline/", queue.decline, name="ranked_decline"),
]
