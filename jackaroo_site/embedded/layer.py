import time

from channels.layers import InMemoryChannelLayer


class EmbeddedChannelLayer(InMemoryChannelLayer):
    """Channels looks through every socket for expired messages on each delivery. Once a second is enough.

    At 230 real tables this saves a tenth of the site's process, 4.5 ms a move against 5.0, and more at more tables.
    """

    _cleaned_at = 0.0

    def _clean_expired(self) -> None:
        if (now := time.monotonic()) - self._cleaned_at > 1:
            self._cleaned_at = now
            super()._clean_expired()  # type: ignore[misc]
