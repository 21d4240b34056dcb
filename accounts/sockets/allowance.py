import time

BURST = 60
PER_SECOND = 10
PATIENCE = 200  # Refusals in one flood before the socket is closed.


class Allowance:
    """How many more messages a socket may send just now: a token bucket."""

    def __init__(self) -> None:
        self._tokens = float(BURST)
        self._counted_at = time.monotonic()
        self._refused = 0

    def spend(self) -> bool:
        now = time.monotonic()
        self.earn((now - self._counted_at) * PER_SECOND)
        self._counted_at = now
        if self._tokens < 1:
            self._refused += 1
            return False
        self._tokens -= 1
        return True

    def earn(self, tokens: float = 1) -> None:
        self._tokens = min(BURST, self._tokens + tokens)
        if self._tokens == BURST:
            self._refused = 0

    @property
    def exhausted(self) -> bool:
        return self._refused > PATIENCE
