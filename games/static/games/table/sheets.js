/** Opening and closing the panels. One is open at a time; each hears `opening` first, to fill itself. */

import { find } from "../../site/dom.js";

/** @param {string} id */
export function openSheet(id) {
  const sheet = /** @type {HTMLDialogElement} */ (find(`#${id}`));
  closeSheets();
  sheet.dispatchEvent(new Event("opening"));
  sheet.showModal();
}

export function closeSheets() {
  for (const sheet of document.querySelectorAll("dialog")) sheet.close();
}

document.addEventListener("click", ({ target, clientX: x, clientY: y }) => {
  if (!(target instanceof Element)) return;
  const opens = target.closest("[data-opens]")?.getAttribute("data-opens");
  if (opens) openSheet(opens);
  else if (target.closest("[data-closes]")) closeSheets();
  else if (target instanceof HTMLDialogElement) {
    // A tap on the backdrop is reported as a tap on the dialog, outside its box.
    const box = target.getBoundingClientRect();
    if (x < box.left || x > box.right || y < box.top || y > box.bottom) target.close();
  }
});
