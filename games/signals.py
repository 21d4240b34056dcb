from django.dispatch import Signal

# Sent with `match`, inside the transaction that ends it, so that a result and what follows from it commit together.
match_finished = Signal()
