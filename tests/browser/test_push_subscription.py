"""The real service worker, with a stand-in for the browser's push service."""

from accounts.models import PushSubscription
from tests.support.push import Service
from tests.support.site import eventually

STAND_IN = """({p256dh, auth}) => {
  Object.defineProperty(Notification, "permission", {value: "granted"});
  let made = 0;
  self.held = null;
  const subscribe = async ({applicationServerKey: key}) => {
    const endpoint = `https://fcm.googleapis.com/fcm/send/${++made}`;
    const bytes = Uint8Array.from(atob(key.replace(/-/g, "+").replace(/_/g, "/")), (char) => char.charCodeAt(0));
    const [toJSON, unsubscribe] = [() => ({endpoint, keys: {p256dh, auth}}), async () => { self.held = null; }];
    return self.held ??= {endpoint, options: {applicationServerKey: bytes.buffer}, toJSON, unsubscribe};
  };
  Object.defineProperty(registration, "pushManager", {value: {subscribe, getSubscription: async () => self.held}});
}"""
CHANGE = """() => new Promise((waitUntil) =>
  dispatchEvent(Object.assign(new Event("pushsubscriptionchange"), {waitUntil})))"""


def endpoints():
    return [endpoint.rpartition("/")[2] for endpoint in PushSubscription.objects.values_list("endpoint", flat=True)]


def drop_subscriptions():
    PushSubscription.objects.all().delete()


def test_a_subscription_that_the_browser_or_the_server_has_lost_is_made_again(site, new_page):
    page = new_page(site, service_workers="allow")
    with page.context.expect_event("serviceworker") as started:
        page.goto("/")
    page.evaluate("navigator.serviceWorker.ready.then(() => true)")
    worker = started.value
    with Service() as service:
        device = service.device | {"endpoint": "https://fcm.googleapis.com/fcm/send/0"}
        service.shutdown()
    worker.evaluate(STAND_IN, device)

    def post(path, **fields):
        [token] = [cookie["value"] for cookie in page.context.cookies() if cookie["name"] == "jackaroo_csrf"]
        assert page.request.post(path, form=fields | {"csrfmiddlewaretoken": token}).ok

    post("/play/friends/")
    post("/notifications/subscribe/", **device)
    page.goto("/rules/")
    eventually(lambda: site.run(endpoints) == ["1"])
    worker.evaluate(CHANGE)
    assert site.run(endpoints) == ["1"]
    site.run(drop_subscriptions)
    worker.evaluate(CHANGE)
    assert site.run(endpoints) == ["2"]
    post("/notifications/unsubscribe/")
    worker.evaluate(CHANGE)
    assert site.run(endpoints) == []
