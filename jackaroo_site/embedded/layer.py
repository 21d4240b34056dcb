import time

from channels.layers import InMemoryChannelLayer


class EmbeddedChannelLayer(InMemoryChannelLayer):
    """Channels looks through every socket for expired messages on each delivery. Once a second is enough."""

    _cleaned_at = 0.0

    def _clean_expired(self) -> None:
        if (now := time.monotonic()) - self._cleaned_at > 1:
            self._cleaned_at = now
            super()._clean_expired()  # type: ignore[misc]
