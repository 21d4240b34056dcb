import socket
from typing import Any

from daphne.server import Server as Daphne


class Server(Daphne):  # type: ignore[misc]
    """Daphne, on a socket that is already listening: a busy port is then known before anything else starts."""

    def __init__(self, application: Any, listener: socket.socket, **options: Any) -> None:
        super().__init__(application, endpoints=["adopted"], **options)
        self.endpoints: list[str] = []
        self._listener = listener
        self._on_ready, self.ready_callable = options["ready_callable"], self._adopt

    def _adopt(self) -> None:
        from twisted.internet import reactor  # Only once Daphne has chosen which reactor that is.

        reactor.adoptStreamPort(self._listener.fileno(), self._listener.family, self.http_factory)
        self._on_ready()
