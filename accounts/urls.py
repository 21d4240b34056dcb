from django.urls import path

from accounts.services import blocks, friends
from accounts.views import notifications
from accounts.views.friends import change, change_block, follow_link, is_blocked, reach, renew_link

urlpatterns = [
    path("friends/<int:user_id>/ask/", change, {"service": friends.ask}, name="friend_ask"),
    path("friends/<int:user_id>/accept/", change, {"service": friends.accept}, name="friend_accept"),
    path("friends/<int:user_id>/decline/", change, {"service": friends.drop_request}, name="friend_decline"),
    path("friends/<int:user_id>/remove/", change, {"service": friends.remove}, name="friend_remove"),
    path("friends/<int:user_id>/block/", change_block, {"service": blocks.block}, name="friend_block"),
    path("friends/<int:user_id>/unblock/", change_block, {"service": blocks.unblock}, name="friend_unblock"),
    path("friends/<int:user_id>/blocked/", is_blocked, name="friend_is_blocked"),
    path("friends/settings/", reach, name="friend_settings"),
    path("friends/link/renew/", renew_link, name="friend_link_renew"),
    path("f/<str:token>/", follow_link, name="friend_link"),
    path("notifications/", notifications.topics, name="push_topics"),
    path("notifications/device/", notifications.device, name="push_device"),
    path("notifications/subscribe/", notifications.subscribe, name="push_subscribe"),
    path("notifications/unsubscribe/", notifications.unsubscribe, name="push_unsubscribe"),
    path("inbox/", notifications.inbox, name="inbox"),
    path("inbox/<int:notification_id>/", notifications.toast, name="toast"),
    path("inbox/<int:notification_id>/dismiss/", notifications.dismiss, name="dismiss"),
]
