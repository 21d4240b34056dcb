from django.dispatch import Signal

# Sent inside the transaction that seats a ranked match, with `match` and `addresses` (each player's hashed network
# address, by user id).
match_made = Signal()
