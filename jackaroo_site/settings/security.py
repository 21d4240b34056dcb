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
if JACKAROO_URL.startswith("https:") and JACKAROO_PROXIES:  # Only a proxy can say that a request was secure.
    SECURE_SSL_REDIRECT = True
    SECURE_HSTS_SECONDS = 365 * 86_400
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = env.flag("JACKAROO_HSTS_WHOLE_DOMAIN")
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
