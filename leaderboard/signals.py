from django.dispatch import Signal

# Sent inside the transaction that seats a ranked match, with `match`, `addresses` (each player's hashed network
# address, by user id) and `pairs` (the user ids of each two who chose one another).
match_made = Signal()
