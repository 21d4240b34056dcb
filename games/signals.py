"""How the apps above hear of tables. Each is sent inside the transaction that makes the change."""

from django.dispatch import Signal

# `user` wants to play a rated game. A receiver stops them by raising a refusal.
about_to_play_rated = Signal()

# `match`: its seats and rules are fixed, and nothing is dealt yet.
match_starting = Signal()

# `match`: the cards have been dealt.
match_started = Signal()

# `match`, `player`, and `joined`, which is true if they have just sat down. Otherwise they have connected or gone.
seat_changed = Signal()

# `match`: it has ended, with or without a winner. A result and what follows from it commit together.
match_finished = Signal()

# `match` and `player`, whom its host is about to send away from a game in play.
player_removed = Signal()

# `match` and `findings`: the coach has reviewed it.
match_reviewed = Signal()

# `author`, `match` and `text` (empty for a ready-made phrase). A receiver stops it by raising a refusal.
about_to_chat = Signal()

# `match` and `user_id`. A receiver answers true to keep that user from the table: its pages, its socket and its seats.
bar_checked = Signal()

# `previous` and `match`: a table has been opened for a rematch.
rematch_opened = Signal()

# A moderator has voided finished matches, or restored them. `matches` says by id whether each now counts.
matches_recounted = Signal()
