"""The inbox, and switching Web Push on and off: for a device, and by topic."""

from typing import Any

from cryptography.hazmat.primitives.asymmetric import ec
from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.middleware.csrf import get_token
from django.shortcuts import redirect, render
from django.utils.http import urlsafe_base64_decode
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from accounts.access import UserRequest, player_of, post_action, registered_required
from accounts.models import PushSubscription, Topic, User
from accounts.refusals import checked, is_by_htmx
from accounts.selectors import notifications as selectors
from accounts.services import notifications, push


@require_safe
@never_cache
@registered_required
def inbox(request: UserRequest) -> HttpResponse:
    entries = selectors.inbox(request.user.pk)
    if entries:
        notifications.mark_read(request.user.pk, up_to=max(entry.notification.pk for entry in entries))
    template = "friends/inbox_list.html" if is_by_htmx(request) else "friends/inbox.html"
    return render(request, template, {"entries": entries})


@require_safe
@never_cache
@registered_required
def toast(request: UserRequest, notification_id: int) -> HttpResponse:
    """Nothing, if it has been withdrawn since the page heard of it."""
    entries = selectors.inbox(request.user.pk, pk=notification_id)
    return render(request, "friends/entry.html", {"entry": entries[0]}) if entries else HttpResponse(status=204)


@post_action
def dismiss(request: UserRequest, notification_id: int) -> None:
    notifications.discard(request.user.notifications.filter(pk=notification_id))


class SubscriptionForm(forms.Form):
    endpoint = forms.CharField(max_length=1000)
    p256dh = forms.RegexField(r"^[A-Za-z0-9_-]{87}=?\Z")
    auth = forms.RegexField(r"^[A-Za-z0-9_-]{22}(==)?\Z")

    def clean(self) -> dict[str, Any]:
        if not push.is_known_service(self.cleaned_data.get("endpoint", "")):
            raise forms.ValidationError(_("This browser’s push service is not one that we send to."))
        try:
            point = urlsafe_base64_decode(self.cleaned_data.get("p256dh", ""))
            ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), point)
        except ValueError as error:
            raise forms.ValidationError(_("That message could not be understood.")) from error
        return self.cleaned_data


@require_safe
@never_cache
def device(request: HttpRequest) -> HttpResponse:
    """What the service worker needs to mend this login's subscription. Empty unless its player switched push on."""
    if not (kept := request.session.get(push.IN_SESSION)):
        return JsonResponse({})
    is_gone = not PushSubscription.objects.filter(session=request.session.session_key).exists()
    facts = {"endpoint": kept["device"]["endpoint"], "gone": is_gone, "key": push.public_key()}
    return JsonResponse(facts | {"token": get_token(request)})


@require_POST
def subscribe(request: HttpRequest) -> HttpResponse:
    user, device = player_of(request), checked(SubscriptionForm(request.POST)).cleaned_data
    push.subscribe(request, user, device | {"language": get_language()})
    return HttpResponse(status=204)


@require_POST
def unsubscribe(request: HttpRequest) -> HttpResponse:
    player_of(request)
    push.unsubscribe(request)
    return HttpResponse(status=204)


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def topics(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        push.set_topics(player_of(request), set(Topic.values) - set(request.POST.getlist("topics")))
        messages.success(request, _("Saved."))
        return redirect("push_topics")
    muted = set(request.user.push_mutes.values_list("topic", flat=True)) if isinstance(request.user, User) else set()
    return render(request, "accounts/push.html", {"topics": [(topic, topic not in muted) for topic in Topic]})
