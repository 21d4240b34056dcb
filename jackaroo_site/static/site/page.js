/** What every page does: install the service worker, send a form only once, and share a link. */

if ("serviceWorker" in navigator) {
  // After the page has all that it needs, so that nothing competes with it.
  addEventListener("load", () => navigator.serviceWorker.register("/service-worker.js").catch(() => {}));
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!(form instanceof HTMLFormElement && form.hasAttribute("data-once"))) return;
  if (form.ariaBusy === "true") event.preventDefault();
  form.ariaBusy = "true";
  setTimeout(() => form.removeAttribute("aria-busy"), 4000);
});

addEventListener("pageshow", () => {
  for (const form of document.querySelectorAll("form[aria-busy]")) form.removeAttribute("aria-busy");
});

if (document.querySelector("[data-retry]")) addEventListener("online", () => location.reload());

document.addEventListener("click", (event) => {
  const button = event.target instanceof Element && event.target.closest("[data-share]");
  if (button instanceof HTMLElement) share(button);
});

/** @param {HTMLElement} button */
async function share(button) {
  const url = button.dataset.share ?? "";
  if (navigator.share) return navigator.share({ url }).catch(() => {});
  const label = button.querySelector("span") ?? button;
  const words = label.textContent;
  try {
    await navigator.clipboard.writeText(url);
  } catch {
    // A site on the home network is not a secure context, and has no clipboard.
    prompt(words ?? "", url);
    return;
  }
  if (words === button.dataset.copied) return;
  label.textContent = button.dataset.copied ?? words;
  setTimeout(() => label.replaceChildren(words ?? ""), 2000);
}
