from django.urls import include, path

from games.views import room, room_actions, starting

in_a_room = [
    path("", room.room, name="room"),
    path("sit/", room_actions.sit, name="room_sit"),
    path("bot/", room_actions.add_bot, name="room_add_bot"),
    path("move/", room_actions.move, name="room_move"),
    path("remove/", room_actions.remove, name="room_remove"),
    path("readmit/", room_actions.readmit, name="room_readmit"),
    path("spectators/", room_actions.spectators, name="room_spectators"),
    path("code/", room_actions.renew_code, name="room_renew_code"),
    path("start/", room_actions.start, name="room_start"),
    path("options/", room_actions.options, name="room_options"),
    path("rules/save/", room_actions.save_rules, name="room_save_rules"),
    path("rules/use/", room_actions.use_rules, name="room_use_rules"),
    path("rules/delete/", room_actions.delete_rules, name="room_delete_rules"),
]

urlpatterns = [
    path("play/friends/", starting.play_friends, name="play_friends"),
    path("join/", room.join, name="join"),
    path("t/<str:code>/room/", include(in_a_room)),
]
