from django.urls import path

from jackaroo_site.friends import views

urlpatterns = [
    path("friends/", views.friends, name="friends"),
    path("friends/<int:user_id>/buttons/", views.buttons, name="friend_buttons"),
    path("friends/<int:user_id>/challenge/", views.challenge, name="challenge"),
    path("t/<str:code>/accept/", views.accept_challenge, name="challenge_accept"),
    path("t/<str:code>/decline/", views.decline_challenge, name="challenge_decline"),
    path("t/<str:code>/invite/", views.invitees, name="invitees"),
    path("t/<str:code>/invite/<int:user_id>/", views.invite, name="invite"),
]
