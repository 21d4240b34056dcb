/** Sending the picture of a night, a month or a champion. */

import { find } from "../site/dom.js";

/**
 * The share sheet opens only inside a tap, so the picture is fetched first.
 * @param {HTMLElement} button
 */
async function offerPicture(button) {
  const response = await fetch(find(".cup-picture img").getAttribute("src") ?? "");
  const files = [new File([await response.blob()], "jackaroo.png", { type: "image/png" })];
  button.hidden = !(response.ok && navigator.canShare?.({ files }));
  button.addEventListener("click", () => navigator.share?.({ files }).catch(() => {}));
}

offerPicture(find("#send-cup")).catch(() => {});
