from typing import Any

from channels.auth import AuthMiddleware
from channels.routing import ProtocolTypeRouter, URLRouter
from channels.security.websocket import AllowedHostsOriginValidator
from channels.sessions import CookieMiddleware, SessionMiddleware
from django.conf import settings
from django.contrib.staticfiles.handlers import ASGIStaticFilesHandler
from django.core.asgi import get_asgi_application

from jackaroo_site.assets import PathSend, StaticFiles, build

django_pages = get_asgi_application()

# These import models, so Django must be set up.
from accounts.middleware import UsualLoginMiddleware  # noqa: E402
from jackaroo_site.once import SeenThrough  # noqa: E402
from jackaroo_site.operations.connection_limiter import ConnectionLimiter  # noqa: E402
from jackaroo_site.operations.probes import HealthMiddleware  # noqa: E402
from jackaroo_site.operations.request_limits import RequestLimiter  # noqa: E402
from jackaroo_site.routing import socket_routes  # noqa: E402

pages: Any = RequestLimiter(SeenThrough(django_pages))
if settings.DEBUG:
    pages = ASGIStaticFilesHandler(pages)
else:
    pages = PathSend(StaticFiles(pages, root=build(), prefix=settings.STATIC_URL, immutable_file_test="."))

signed_in: Any = UsualLoginMiddleware(SessionMiddleware(AuthMiddleware(URLRouter(socket_routes))))
sockets = AllowedHostsOriginValidator(ConnectionLimiter(CookieMiddleware(signed_in)))
application = HealthMiddleware(ProtocolTypeRouter({"http": pages, "websocket": sockets}))
