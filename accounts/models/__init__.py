from accounts.models.friends import Audience, Block, Friendship, Reach
from accounts.models.notification import Notification
from accounts.models.presence import Lease
from accounts.models.sanction import Mark, Sanction
from accounts.models.user import User

__all__ = ["Audience", "Block", "Friendship", "Lease", "Mark", "Notification", "Reach", "Sanction", "User"]
