/** Sends a report without leaving the page. At a table, the form is about whomever its sheet was opened for. */

import { find } from "../site/dom.js";

const form = /** @type {HTMLFormElement} */ (find("form.report"));
const reasons = /** @type {HTMLFieldSetElement} */ (find("fieldset", form));
const status = find("[role=status]", form);
const sheet = form.closest("dialog");

sheet?.addEventListener("opening", () => {
  for (const name of ["player", "line"]) find(`[name=${name}]`, form).setAttribute("value", sheet.dataset[name] ?? "");
  form.hidden = [form.dataset.me, "null"].includes(sheet.dataset.player);
  reasons.hidden = false;
  status.textContent = "";
});

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const request = {
    method: "POST",
    body: new FormData(form, event.submitter),
    headers: { Accept: "application/json" },
  };
  reasons.disabled = true;
  try {
    const answer = await (await fetch(form.action, request)).json();
    status.textContent = answer.message ?? answer.error;
    reasons.hidden = !answer.error;
  } catch {
    status.textContent = form.dataset.offline ?? "";
  }
  reasons.disabled = false;
});
