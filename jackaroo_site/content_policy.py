"""The content policy, with the parts of it that depend on the request."""

from contextlib import suppress

from csp.middleware import CSPMiddleware, PolicyParts
from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponseBase


class ContentPolicyMiddleware(CSPMiddleware):
    """Names the site's own sockets. Older Safaris do not count them as `'self'`, and would open none."""

    def get_policy_parts(
        self, request: HttpRequest, response: HttpResponseBase, report_only: bool = False
    ) -> PolicyParts:
        parts = super().get_policy_parts(request, response, report_only)
        with suppress(DisallowedHost):
            host = request.get_host()
            if not report_only and not host.startswith("["):  # A policy has no way to write an IPv6 address.
                parts.update = {"connect-src": [f"ws://{host}", f"wss://{host}"], **(parts.update or {})}
        return parts
