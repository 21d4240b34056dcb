import hmac
from urllib.parse import urlsplit

from jackaroo_site import environment as env
from jackaroo_site.settings.host import DATA_DIR, JACKAROO_PROXIES, JACKAROO_URL
from jackaroo_site.settings.signing_in import PROVIDER_ORIGINS

DEBUG = env.flag("JACKAROO_DEBUG")
SECRET_KEY = env.secret_key("JACKAROO_SECRET_KEY", DATA_DIR / "secret_key")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *env.hosts("JACKAROO_HOSTS")]
if JACKAROO_URL:
    ALLOWED_HOSTS.append(urlsplit(JACKAROO_URL).hostname or env.refuse("JACKAROO_URL", "must name a host"))
    CSRF_TRUSTED_ORIGINS = [JACKAROO_URL]
if JACKAROO_PROXIES:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = JACKAROO_URL.startswith("https:")
_whole_domain = env.flag("JACKAROO_HSTS_WHOLE_DOMAIN")
if JACKAROO_URL.startswith("https:") and JACKAROO_PROXIES:  # Only a proxy can say that a request was secure.
    SECURE_SSL_REDIRECT = True
    # A browser would refuse plain HTTP on every port of this machine, to every program, for a year.
    SECURE_HSTS_SECONDS = 0 if env.is_this_machine(urlsplit(JACKAROO_URL).hostname or "") else 365 * 86_400
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = _whole_domain
# These two urge JACKAROO_HSTS_WHOLE_DOMAIN, which is hard to undo.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
# Cookies know no ports, so Django's usual names would be shared with any other Django site on the host.
SESSION_COOKIE_NAME, CSRF_COOKIE_NAME = "jackaroo_session", "jackaroo_csrf"
MESSAGE_STORAGE = "accounts.middleware.MessageStorage"
SESSION_COOKIE_AGE = 365 * 86_400  # The cookie is all that a guest has.
CSRF_FAILURE_VIEW = "jackaroo_site.views.errors.expired_form"
DATA_UPLOAD_MAX_MEMORY_SIZE = 64 * 1024
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'none'"],
        **{f"{kind}-src": ["'self'"] for kind in ("script", "style", "img", "font", "connect", "manifest", "worker")},
        "form-action": ["'self'", *PROVIDER_ORIGINS],  # It also binds where a form is redirected to.
        "base-uri": ["'none'"],
        "frame-ancestors": ["'none'"],
    }
}


# The servers that help a call to connect. With none, players reach each other directly or not at all.
JACKAROO_RELAY = env.host_and_port("JACKAROO_RELAY")
JACKAROO_STUN = env.host_and_port("JACKAROO_STUN")
JACKAROO_RELAY_ONLY = env.flag("JACKAROO_RELAY_ONLY")
JACKAROO_RELAY_SECRET = env.text("JACKAROO_RELAY_SECRET", hmac.new(SECRET_KEY.encode(), b"relay", "sha256").hexdigest())
