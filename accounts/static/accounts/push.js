/** The offer to switch notifications on. The browser's own question comes only after a tap on it. */

import { find, whenShown, write } from "../site/dom.js";
import { sendForm } from "../site/forms.js";
import { recall, remember } from "../site/stored.js";

whenShown("#push", (found) => {
  const form = /** @type {HTMLFormElement} */ (found);
  const status = find("[role=status]", form);
  const isAlwaysShown = "always" in form.dataset;
  let isOn = "on" in form.dataset;

  function state() {
    // Only Safari on an iPhone or an iPad has `standalone`, and there push needs the home screen.
    if (!("PushManager" in window)) return "standalone" in navigator && !navigator.standalone ? "install" : "unable";
    if (window.Notification?.permission === "denied") return "denied";
    return isOn ? "on" : "off";
  }

  function draw() {
    for (const part of form.querySelectorAll("[data-when]")) {
      part.toggleAttribute("hidden", !part.getAttribute("data-when")?.split(" ").includes(state()));
    }
  }

  async function subscribe() {
    if ((await window.Notification?.requestPermission()) !== "granted") return false;
    const worker = await navigator.serviceWorker.ready;
    await (await worker.pushManager?.getSubscription())?.unsubscribe(); // It may have been made for an earlier key.
    const made = await worker.pushManager?.subscribe({ userVisibleOnly: true, applicationServerKey: form.dataset.key });
    const { endpoint = "", keys } = made?.toJSON?.() ?? {};
    for (const [name, value] of Object.entries({ endpoint, ...keys })) {
      find(`[name=${name}]`, form).setAttribute("value", value);
    }
    return true;
  }

  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const { submitter } = event;
    write(status, "");
    try {
      if (isOn || (await subscribe())) {
        const outcome = await sendForm(form, submitter);
        if (outcome.ok) isOn = !isOn;
        else write(status, outcome.error ?? form.dataset.failed ?? "");
      }
    } catch {
      write(status, form.dataset.failed ?? "");
    }
    draw();
  });

  document.querySelector("#push-never")?.addEventListener("click", () => {
    remember("push-declined", true);
    form.hidden = true;
  });

  function offer() {
    draw();
    form.hidden = !(isAlwaysShown || (["off", "install"].includes(state()) && !recall("push-declined", false)));
  }

  offer();
  // The server may hold a subscription that this browser has lost.
  if (state() === "on") {
    navigator.serviceWorker.ready.then(async (worker) => {
      isOn = Boolean(await worker.pushManager?.getSubscription());
      offer();
    });
  }
});
