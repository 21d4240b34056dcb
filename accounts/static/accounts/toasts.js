/** Short notices at the top of any page. What they say is also in the inbox, so they may go unanswered. */

import { button, find, html, svg } from "../site/dom.js";

const SHOWN_MS = 15_000;
const TICK_MS = 500;

const tray = find("#toasts");
/** @type {Set<number>} */
const withdrawn = new Set();

/** @param {number} id */
export async function showNotification(id) {
  const response = await fetch(`${tray.dataset.inbox}${id}/`).catch(() => null);
  if (response?.status !== 200 || response.redirected) return;
  const drawn = new DOMParser().parseFromString(await response.text(), "text/html");
  if (!withdrawn.has(id)) show(html("div", { class: "toast", "data-notification": id }, ...drawn.body.children));
}

/** @param {string} [message] */
export function showFailure(message = tray.dataset.failed ?? "") {
  show(html("div", { class: "toast failure" }, html("p", { class: "news" }, message)));
}

/** @param {number[]} ids */
export function withdrawToasts(ids) {
  for (const id of ids) {
    withdrawn.add(id);
    tray.querySelector(`[data-notification="${id}"]`)?.remove();
  }
}

/** @param {HTMLElement} toast */
function show(toast) {
  const close = button("", "dismiss", () => toast.remove());
  close.ariaLabel = tray.dataset.close ?? "";
  close.append(svg("svg", { class: "icon", "aria-hidden": "true" }, svg("use", { href: "#i-close" })));
  toast.append(close);
  tray.prepend(toast);

  // Its time runs only while it can be seen, and is not being reached for.
  let left = SHOWN_MS;
  const timer = setInterval(() => {
    if (!document.hidden && toast.offsetParent && !toast.matches(":hover, :focus-within")) left -= TICK_MS;
    if (left <= 0) toast.remove();
    if (!toast.isConnected) clearInterval(timer);
  }, TICK_MS);
}
