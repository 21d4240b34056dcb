from django.urls import URLPattern, URLResolver, include, path

from games.views import finished, learning, room, room_actions, screen, starting, table

in_a_room = [
    path("", room.room, name="room"),
    path("sit/", room_actions.sit, name="room_sit"),
    path("bot/", room_actions.add_bot, name="room_add_bot"),
    path("move/", room_actions.move, name="room_move"),
    path("remove/", room_actions.remove, name="room_remove"),
    path("readmit/", room_actions.readmit, name="room_readmit"),
    path("spectators/", room_actions.spectators, name="room_spectators"),
    path("open/", room_actions.open_to, name="room_open_to"),
    path("talk/", room_actions.talk, name="room_talk"),
    path("name/", room_actions.choose_name, name="room_name"),
    path("code/", room_actions.renew_code, name="room_renew_code"),
    path("start/", room_actions.start, name="room_start"),
    path("options/", room_actions.options, name="room_options"),
    path("rules/save/", room_actions.save_rules, name="room_save_rules"),
    path("rules/use/", room_actions.use_rules, name="room_use_rules"),
    path("rules/delete/", room_actions.delete_rules, name="room_delete_rules"),
]

at_a_table: list[URLPattern | URLResolver] = [
    path("", table.table, name="table"),
    path("room/", include(in_a_room)),
    path("leave/", starting.leave, name="leave"),
    path("sign-up/", starting.sign_up, name="table_sign_up"),
    path("rematch/", starting.rematch, name="rematch"),
    path("screen/", screen.show_table, name="show_on_screen"),
    path("record.json", table.record, name="record"),
    path("replay/", finished.replay, name="replay"),
    path("review.json", finished.review, name="review"),
    path("accuracy.json", finished.accuracy, name="accuracy"),
    path("try-again/", finished.try_again, name="try_again"),
    path("highlights.json", finished.highlights, name="highlights"),
    path("picture.png", finished.picture, name="picture"),
    path("verify/", finished.verify, name="verify"),
]

urlpatterns = [
    path("play/bots/", starting.play_bots, name="play_bots"),
    path("play/now/", starting.play_now, name="play_now"),
    path("play/friends/", starting.play_friends, name="play_friends"),
    path("join/", room.join, name="join"),
    path("tv/", screen.tune_in, name="tune_in"),
    path("tv/<str:key>/", screen.screen, name="screen"),
    path("t/<str:code>/", include(at_a_table)),
    path("verify/", finished.verify_file, name="verify_file"),
    path("rules/", learning.rules, name="rules"),
    path("learn/", learning.learn, name="tutorial"),
    path("learn/duel/", learning.learn_duel, name="duel_tutorial"),
]
