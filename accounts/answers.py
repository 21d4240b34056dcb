"""Answering a request that a page made in place, where a whole page or a redirect would be of no use."""

from django.http import HttpRequest, HttpResponse, JsonResponse

from accounts.refusals import Refusal


def is_by_script(request: HttpRequest) -> bool:
    return request.headers.get("Accept") == "application/json"


def as_json(refusal: Refusal) -> HttpResponse:
    return JsonResponse({"error": str(refusal.message), "code": refusal.code}, status=refusal.status)


def as_text(refusal: Refusal) -> HttpResponse:
    """For htmx."""
    return HttpResponse(str(refusal.message), "text/plain; charset=utf-8", status=refusal.status)
