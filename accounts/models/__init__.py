from accounts.models.friends import Audience, Block, FriendSettings, Friendship, Lease
from accounts.models.notifications import Notification, OutboxMessage, PushMute, PushSubscription, Topic
from accounts.models.sanction import Sanction, SanctionedEmail
from accounts.models.user import User

__all__ = [
    "Audience",
    "Block",
    "FriendSettings",
    "Friendship",
    "Lease",
    "Notification",
    "OutboxMessage",
    "PushMute",
    "PushSubscription",
    "Sanction",
    "SanctionedEmail",
    "Topic",
    "User",
]
