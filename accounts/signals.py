"""Where other apps take part in an account's life."""

from django.dispatch import Signal

# `guest`, `user`: inside the transaction that then deletes the guest. Move over whatever is worth keeping.
guest_merging = Signal()

# `user`: inside the transaction that then deletes an account, or a guest who never came back.
account_deleting = Signal()

# `user`: return `{"section": data}` for "download all my data". Dates may be left as they are.
data_requested = Signal()

# `name`: raise a `ValidationError` to refuse a username.
name_proposed = Signal()

# `request`, and `user`, which is None for a sign-up or a new guest: raise a `Refusal` to turn the visitor away.
entering = Signal()

# `user`: a registered player's country has been saved.
profile_changed = Signal()

# `user`, `name`: a guest is about to take this name. Raise a `Refusal` if somebody near them has it.
name_wanted = Signal()

# `user`: a guest has chosen the name that others see.
name_chosen = Signal()
