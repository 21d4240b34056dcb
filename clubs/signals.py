"""How tournaments hear of clubs. Each is sent inside the transaction that makes the change, with the `club`."""

from django.dispatch import Signal

# And `user`, who has left, or been removed or barred.
member_left = Signal()

# Somebody has been barred. `member_left` is sent too.
member_barred = Signal()

# It is about to be deleted.
club_closing = Signal()

# And `starts_at`, the time of its next night, which is None if there is to be none.
night_planned = Signal()
