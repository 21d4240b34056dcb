"""A page's table socket, with a hand on the wire."""

import json

from tests.support.site import eventually


class Line:
    """Passes messages on unchanged, until a test sets `outgoing` or calls `go_silent`."""

    def __init__(self, page):
        self.outgoing = lambda message: [message]  # What the server is sent, for each message from the page.
        self.heard = []
        self.connections = 0
        self._silenced = 0
        self._page = page
        page.route_web_socket("**/ws/t/**", self._connect)

    def go_silent(self):
        """The open connection carries nothing more, and neither end is told."""
        self._silenced = self.connections

    def send(self, message):
        self._server.send(json.dumps(message))

    def deliver(self, message):
        self._browser.send(json.dumps(message))

    def wait_until(self, look):
        """Messages pass only while Playwright is being called, so plain waiting would stop them."""
        return eventually(lambda: self._page.evaluate("true") and look())

    def errors(self):
        return [message["code"] for message in self.heard if message["type"] == "error"]

    def _connect(self, browser):
        self.connections = number = self.connections + 1
        self._browser = browser
        self._server = server = browser.connect_to_server()

        def up(text):
            for message in self.outgoing(json.loads(text)) if number > self._silenced else []:
                server.send(json.dumps(message))

        def down(text):
            if number > self._silenced:
                self.heard.append(json.loads(text))
                browser.send(text)

        browser.on_message(up)
        server.on_message(down)
