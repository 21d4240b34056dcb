"""A push service on loopback, which checks each signature and decrypts each message."""

import json
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import http_ece
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from django.utils.http import urlsafe_base64_encode
from py_vapid import Vapid


class Service(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url, self.status, self.requests = f"http://127.0.0.1:{self.server_port}", 201, []
        self.key, self.secret = ec.generate_private_key(ec.SECP256R1()), os.urandom(16)
        point = self.key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        self.device = {
            "endpoint": f"{self.url}/a",
            "p256dh": urlsafe_base64_encode(point),
            "auth": urlsafe_base64_encode(self.secret),
        }
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def take(self):
        """All that has come since this was last called."""
        requests, self.requests = self.requests, []
        assert all(Vapid.verify(signed) for signed, _body in requests)
        return [
            json.loads(http_ece.decrypt(body, private_key=self.key, auth_secret=self.secret)) for _, body in requests
        ]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.requests.append(
            (self.headers["Authorization"], self.rfile.read(int(self.headers["Content-Length"])))
        )
        self.send_response(self.server.status)
        self.send_header("Location", "/elsewhere")
        self.send_header("Retry-After", "60")
        self.end_headers()

    def log_message(self, *args):
        pass
