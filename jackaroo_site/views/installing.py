"""What a phone needs to install the site as an app."""

import json
import re

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.urls import reverse
from django.utils.translation import get_language, get_language_bidi
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

FELT = "#0b3433"


@require_safe
def manifest(request: HttpRequest) -> HttpResponse:
    icons = [
        {"src": static(f"site/art/icon-{size}.png"), "sizes": f"{size}x{size}", "type": "image/png", "purpose": purpose}
        for size in (192, 512)
        for purpose in ("any", "maskable")
    ]
    description = {
        "id": "/",
        "name": _("Jackaroo"),
        "description": _("Play Jackaroo with friends or bots. Free, with no adverts and nothing to install."),
        "lang": get_language(),
        "dir": "rtl" if get_language_bidi() else "ltr",
        "start_url": "/",
        "display": "standalone",
        "background_color": FELT,
        "theme_color": FELT,
        "icons": icons,
    }
    return JsonResponse(description, content_type="application/manifest+json")


@require_safe
@never_cache
def service_worker(request: HttpRequest) -> HttpResponse:
    """Its text names the release, so a browser installs it afresh after every upgrade."""
    worker, release, page = static("site/offline-worker.js"), static(""), reverse("offline")
    files = sorted(set(re.findall(rf'"({re.escape(release)}[^"]+\.(?:css|js|svg))"', _offline_page())))
    script = f'importScripts("{worker}");\nkeepOfflinePage("{release}", "{page}", {json.dumps(files)});\n'
    return HttpResponse(script, content_type="text/javascript")


@require_safe
def offline(request: HttpRequest) -> HttpResponse:
    return HttpResponse(_offline_page())


def _offline_page() -> str:
    """Rendered without the request: the browser keeps this page, so it must hold nothing personal."""
    return render_to_string("site/offline.html")
