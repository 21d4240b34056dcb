"""Where mail and push may go."""

from email.utils import parseaddr
from urllib.parse import urlsplit

import environ

from jackaroo_site import environment as env
from jackaroo_site.settings.host import JACKAROO_PROXIES, JACKAROO_URL

_PORTS = {"smtp": 25, "smtp+tls": 587, "smtps": 587, "smtp+ssl": 465}
_url = env.url("EMAIL_URL", *_PORTS, "consolemail")

JACKAROO_SENDS_MAIL = _url.startswith("smtp")
_host = urlsplit(JACKAROO_URL).hostname or "localhost"
_names = {_host, *env.hosts("JACKAROO_HOSTS")} - {"localhost", "127.0.0.1", "::1", "[::1]"}
# A printed link signs in whoever reads the log, so this is for a site that only its own machine can reach.
JACKAROO_PRINTS_MAIL = not (JACKAROO_SENDS_MAIL or JACKAROO_PROXIES or _names)
EMAIL_TIMEOUT = 8
if JACKAROO_SENDS_MAIL:
    _server = environ.Env.email_url_config(_url)
    EMAIL_HOST = _server["EMAIL_HOST"] or env.refuse("EMAIL_URL", "must name a host")
    EMAIL_PORT = _server["EMAIL_PORT"] or _PORTS[urlsplit(_url).scheme]
    EMAIL_HOST_USER = _server["EMAIL_HOST_USER"] or ""
    EMAIL_HOST_PASSWORD = _server["EMAIL_HOST_PASSWORD"] or ""
    EMAIL_USE_TLS = _server.get("EMAIL_USE_TLS", False)
    EMAIL_USE_SSL = _server.get("EMAIL_USE_SSL", False)
else:
    EMAIL_BACKEND = "accounts.auth.emails.ReadableBackend"

DEFAULT_FROM_EMAIL = env.text("JACKAROO_MAIL_FROM", f"Jackaroo <no-reply@{_host}>")
if "@" not in parseaddr(DEFAULT_FROM_EMAIL)[1]:
    env.refuse("JACKAROO_MAIL_FROM", "must be an e-mail address, such as Jackaroo <no-reply@example.com>")

# The push services of Chrome, Chromium, Firefox, Safari and Edge.
JACKAROO_PUSH_SERVICES = (
    r"https://(fcm\.googleapis\.com|jmt17\.google\.com|updates\.push\.services\.mozilla\.com"
    r"|[a-z0-9-]+\.push\.apple\.com|[a-z0-9-]+\.notify\.windows\.com)"
)
