from django.dispatch import Signal

# Sent with `match`, inside the transaction that ends it, so that a result and what follows from it commit together.
match_finished = Signal()

# Sent with `author`, `match` and `text` (empty for a ready-made phrase). A receiver stops it by raising a refusal.
about_to_chat = Signal()
