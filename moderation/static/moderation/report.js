/** Sends a report without leaving the page. At a table, the form is about whomever its sheet was opened for. */

import { find, whenShown } from "../site/dom.js";
import { sendForm } from "../site/forms.js";

whenShown("form.report", (found) => {
  const form = /** @type {HTMLFormElement} */ (found);
  const reasons = /** @type {HTMLFieldSetElement} */ (find("fieldset", form));
  const status = find("[role=status]", form);
  const sheet = form.closest("dialog");

  sheet?.addEventListener("opening", () => {
    for (const name of ["player", "line"])
      find(`[name=${name}]`, form).setAttribute("value", sheet.dataset[name] ?? "");
    form.hidden = [form.dataset.me, "null"].includes(sheet.dataset.player);
    reasons.hidden = false;
    status.textContent = "";
  });

  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const sending = sendForm(form, event.submitter); // It reads the form before the buttons are disabled.
    reasons.disabled = true;
    const outcome = await sending;
    status.textContent = outcome.ok ? (await outcome.response.json()).message : (outcome.error ?? form.dataset.offline);
    reasons.hidden = outcome.ok;
    reasons.disabled = false;
  });
});
