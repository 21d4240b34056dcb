/** All of the coach that the replay loads unasked: its button. The rest arrives when the review is first opened. */

import { find } from "../../site/dom.js";
import { openSheet } from "../table/page.js";

const sheet = find("#review");
let isLoading = false;

async function load() {
  if (isLoading) return;
  isLoading = true;
  const link = Object.assign(document.createElement("link"), { rel: "stylesheet", href: sheet.dataset.styles });
  const styled = new Promise((resolve, reject) => Object.assign(link, { onload: resolve, onerror: reject }));
  document.head.append(link);
  try {
    const [coach] = await Promise.all([import("./coach.js"), styled]);
    coach.start();
  } catch {
    // A browser remembers that a module failed to load, so only a fresh page can try again.
    find("#review-status").textContent = sheet.dataset.offline ?? "";
    find("#review-retry").hidden = false;
    find("#review-retry").addEventListener("click", () => location.reload());
  }
}

/** Whether the address should bring the review back. */
export const isReviewing = () => isLoading;

sheet.addEventListener("opening", load);
const query = new URLSearchParams(location.search);
// A link to one moment shows that moment, with nothing over it.
if (query.has("review") && query.has("at")) load();
else if (query.has("review")) openSheet("review");
