/**
 * The service worker shows notifications, and keeps the offline page and nothing else. Pages always come from the network, and name
 * their scripts by release, so there is nothing that could go stale.
 *
 * @param {string} release The address under which this release's static files lie.
 * @param {string} page
 * @param {string[]} files What the page needs to look like itself.
 */
// biome-ignore lint/correctness/noUnusedVariables: called by /service-worker.js, which imports this file.
function keepOfflinePage(release, page, files) {
  const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));

  worker.addEventListener("install", (event) => {
    event.waitUntil(caches.open(release).then((cache) => cache.addAll([page, ...files])));
    worker.skipWaiting();
  });

  worker.addEventListener("activate", (event) => {
    const old = caches.keys().then((names) => names.filter((name) => name !== release));
    event.waitUntil(old.then((names) => Promise.all(names.map((name) => caches.delete(name)))));
  });

  worker.addEventListener("push", (event) => {
    const { title, body, url, lang } = event.data?.json() ?? {};
    const icon = `${release}site/art/icon-192.png`;
    // Without `renotify`, one that replaces another of its tag makes no sound.
    const options = { body, lang, icon, tag: url, renotify: true };
    event.waitUntil(worker.registration.showNotification(title, options));
  });

  /** A browser or its push service may replace a subscription or drop it, and the site's key may change. */
  async function mendSubscription() {
    const { registration } = worker;
    if (self.Notification?.permission !== "granted") return;
    const known = await (await fetch("/notifications/device/")).json();
    if (!known.key) return;
    const held = await registration.pushManager?.getSubscription();
    const heldKey = btoa(String.fromCharCode(...new Uint8Array(held?.options?.applicationServerKey ?? [])));
    const isForOurKey = heldKey.replace(/\+/g, "-").replace(/\//g, "_").replace(/=/g, "") === known.key;
    const isKnown = held?.endpoint === known.endpoint;
    if (isForOurKey && isKnown && !known.gone) return;
    if (isKnown || !isForOurKey) await held?.unsubscribe();
    const made = await registration.pushManager?.subscribe({ userVisibleOnly: true, applicationServerKey: known.key });
    const { endpoint = "", keys } = made?.toJSON?.() ?? {};
    const body = new URLSearchParams({ endpoint, ...keys, csrfmiddlewaretoken: known.token });
    await fetch("/notifications/subscribe/", { method: "POST", body });
  }

  worker.addEventListener("pushsubscriptionchange", (event) => event.waitUntil(mendSubscription()));

  // That event can come with no network, or not at all, so a visit checks too.
  let checkedAt = 0;
  worker.addEventListener("fetch", (event) => {
    const { mode, method } = event.request;
    if (mode !== "navigate" || method !== "GET" || Date.now() - checkedAt < 3_600_000) return;
    checkedAt = Date.now();
    event.waitUntil(mendSubscription().catch(() => {}));
  });

  worker.addEventListener("notificationclick", (event) => {
    event.notification.close();
    event.waitUntil(worker.clients.openWindow(event.notification.tag));
  });

  worker.addEventListener("fetch", (event) => {
    const { request } = event;
    const path = new URL(request.url).pathname;
    const fallback = request.mode === "navigate" ? page : files.find((file) => file === path);
    if (!fallback) return;
    const kept = async (answer = Response.error()) => (await caches.match(fallback, { ignoreVary: true })) ?? answer;
    // A proxy answers 502 or 504 for a site that is down.
    const orKept = (/** @type {Response} */ answer) => ([502, 504].includes(answer.status) ? kept(answer) : answer);
    event.respondWith(fetch(request).then(orKept, () => kept()));
  });
}
