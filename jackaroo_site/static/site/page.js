/** What every page does: install the service worker, fetch ahead, keep itself or a part of it fresh, and share a link. */

import "./forms.js";
import { html } from "./dom.js";

// After the page has all that it needs, so that nothing competes with it. WebKit can be there before a module has run.
function install() {
  navigator.serviceWorker?.register("/service-worker.js").catch(() => {});
  for (const file of document.getElementById("ahead")?.dataset.files?.split(" ") ?? []) {
    fetch(file)
      .then((response) => response.blob())
      .catch(() => {});
  }
}
if (document.readyState === "complete") install();
else addEventListener("load", install);

const ASLEEP_MS = 60_000;
let lookedAt = Date.now();
let isBeingFilled = false;

/** A page of facts that has been out of sight, or on a sleeping phone, is fetched again, unless that would lose typing. */
function catchUp() {
  if (document.hidden || !navigator.onLine) return;
  if (Date.now() - lookedAt > ASLEEP_MS && !isBeingFilled) location.reload();
  lookedAt = Date.now();
}

if (document.querySelector("[data-fresh]")) {
  setInterval(catchUp, 2000);
  document.addEventListener("visibilitychange", catchUp);
  addEventListener("input", () => {
    isBeingFilled = true;
  });
  // Safari's Back button brings a page back as it was left, whatever its headers say.
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
}

// htmx's own polling would go on in a tab that nobody is looking at.
for (const part of document.querySelectorAll("[data-refresh]")) {
  const refresh = () => document.hidden || part.dispatchEvent(new Event("refresh"));
  setInterval(refresh, 1000 * Number(part.getAttribute("data-refresh")));
  document.addEventListener("visibilitychange", refresh);
}

document.addEventListener("click", (event) => {
  const button = event.target instanceof Element && event.target.closest("[data-share]");
  if (button instanceof HTMLElement) share(button);
});

/**
 * The share sheet and the clipboard work only inside a tap, so nothing is awaited before them. A site on the home
 * network has neither, and a chat app's browser may refuse both: the link is then shown, to be copied by hand.
 * @param {HTMLElement} button
 */
async function share(button) {
  const { share: url = "", text } = button.dataset;
  const whole = text ? `${text}\n${url}` : url;
  try {
    if (navigator.share) return await navigator.share(text ? { text: whole } : { url });
    await navigator.clipboard.writeText(whole);
  } catch (error) {
    const wasPutAway = error instanceof DOMException && ["AbortError", "InvalidStateError"].includes(error.name);
    return wasPutAway || showLink(button, whole.replace(/\n/g, " "));
  }
  const label = button.querySelector("span") ?? button;
  const words = label.textContent;
  if (words === button.dataset.copied) return;
  label.textContent = button.dataset.copied ?? words;
  setTimeout(() => label.replaceChildren(words ?? ""), 2000);
}

/**
 * @param {HTMLElement} button
 * @param {string} url
 */
function showLink(button, url) {
  document.querySelector(".shared-link")?.remove();
  const field = html("input", { value: url, readonly: "", dir: "ltr" });
  const label = html("label", { class: "shared-link" }, button.dataset.byHand ?? "", field);
  // Not beside the button, which may be redrawn at any moment.
  (button.closest("dialog") ?? document.body).append(label);
  document.addEventListener(
    "pointerdown",
    ({ target }) => label.contains(/** @type {Node} */ (target)) || label.remove(),
  );
  field.focus();
  /** @type {HTMLInputElement} */ (field).setSelectionRange(0, url.length);
}
