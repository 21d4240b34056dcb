/** Times in the reader's own zone: those that a page shows, and the one that an organiser types. */

import { language } from "../site/i18n.js";

const format = new Intl.DateTimeFormat(`${language}-u-nu-latn-ca-gregory`, {
  weekday: "long",
  day: "numeric",
  month: "long",
  hour: "numeric",
  minute: "2-digit",
});

function showTimes() {
  for (const time of document.querySelectorAll("time[data-local]")) {
    time.textContent = format.format(new Date(time.getAttribute("datetime")?.replace(/\.\d+/, "") ?? ""));
  }
}

showTimes();
document.addEventListener("htmx:afterSwap", showTimes);
document.querySelector("[name=zone]")?.setAttribute("value", format.resolvedOptions().timeZone);
