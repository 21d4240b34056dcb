/** Forms marked `data-in-place` are sent without leaving the page, which may be a game in progress. */

import { closeMenus } from "./lists.js";
import { showFailure } from "./toasts.js";

/** @param {() => void} onSent */
export function sendFormsInPlace(onSent) {
  document.addEventListener(
    "submit",
    (event) => {
      const form = event.target;
      if (!(form instanceof HTMLFormElement)) return;
      const question = event.submitter?.dataset.confirm ?? form.dataset.confirm;
      if (question && !confirm(question)) {
        event.preventDefault();
        event.stopPropagation();
      } else if (form.hasAttribute("data-in-place")) {
        event.preventDefault();
        if (form.ariaBusy !== "true") send(form, event.submitter?.getAttribute("formaction")).then(onSent);
      }
    },
    { capture: true },
  );
}

/**
 * @param {HTMLFormElement} form
 * @param {string | null} [action]
 */
async function send(form, action) {
  form.ariaBusy = "true";
  closeMenus();
  const here = location.pathname + location.search;
  const body = new FormData(form);
  body.set("next", here);
  try {
    const response = await fetch(action ?? form.action, {
      method: "POST",
      body,
      headers: { Accept: "application/json" },
    });
    if (response.redirected && response.url !== location.origin + here) location.assign(response.url);
    else if (response.ok) form.closest(".toast")?.remove();
    else showFailure((await response.json()).error);
  } catch {
    showFailure();
  }
  form.removeAttribute("aria-busy");
}
