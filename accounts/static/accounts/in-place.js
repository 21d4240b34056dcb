/** Forms marked `data-in-place` are sent without leaving the page, which may be a game in progress. */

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

  // A list is not drawn again under an open menu, which a tap elsewhere or Escape closes.
  let postponed = false;
  document.addEventListener("htmx:beforeSwap", (event) => {
    if (!(event.target instanceof Element && event.target.querySelector(".more[open]"))) return;
    event.preventDefault();
    postponed = true;
  });
  document.addEventListener(
    "toggle",
    () => {
      if (!postponed || document.querySelector(".more[open]")) return;
      postponed = false;
      onSent();
    },
    { capture: true },
  );
  document.addEventListener("click", (event) => closeMenus(event.target));
  document.addEventListener("keydown", (event) => event.key === "Escape" && closeMenus(null));
}

/** @param {EventTarget | null} spared */
function closeMenus(spared) {
  for (const menu of document.querySelectorAll(".more[open]")) {
    if (!(spared instanceof Node && menu.contains(spared))) menu.removeAttribute("open");
  }
}

/**
 * @param {HTMLFormElement} form
 * @param {string | null} [action]
 */
async function send(form, action) {
  form.ariaBusy = "true";
  closeMenus(null);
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
