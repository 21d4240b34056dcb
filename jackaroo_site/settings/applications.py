from jackaroo_site.settings.host import SITE_DIR

INSTALLED_APPS = [
    "jackaroo_site",
    "jackaroo_site.devtools",
    "moderation",
    "games",
    "leaderboard",
    "training",
    "clubs",
    "tournaments",
    "accounts",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "allauth.socialaccount",
    "allauth.socialaccount.providers.apple",
    "allauth.socialaccount.providers.google",
    "allauth.usersessions",
    "django.contrib.admin.apps.SimpleAdminConfig",  # No app registers a model unasked.
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "django_htmx",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "jackaroo_site.content_policy.ContentPolicyMiddleware",
    "jackaroo_site.once.OnceMiddleware",
    "accounts.middleware.SessionMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "accounts.preferences.PreferencesMiddleware",
    "jackaroo_site.language.LanguageMiddleware",
    "jackaroo_site.operations.request_limits.BodyLimitMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "accounts.middleware.VisitorMiddleware",
    "moderation.middleware.SanctionMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "jackaroo_site.views.errors.RefusalMiddleware",
]
ROOT_URLCONF = "jackaroo_site.urls"
ASGI_APPLICATION = "jackaroo_site.asgi.application"
AUTH_USER_MODEL = "accounts.User"
FORM_RENDERER = "django.forms.renderers.TemplatesSetting"  # templates/django/forms/ lays out every form and field.
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [SITE_DIR.parent / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "django.templatetags.i18n",
                "django.templatetags.static",
                "jackaroo_site.templatetags.site",
                "accounts.templatetags.people",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]
