/** The picture to share. The share sheet opens only inside a tap, so the picture is fetched first and sent by a second. */

import { find, whenShown, write } from "../site/dom.js";
import { fetchInTime } from "../site/forms.js";
import { t } from "../site/i18n.js";

whenShown("#picture", (sheet) => {
  const [image, status, send, save] = ["img", "[role=status]", "#send-picture", "#save-picture"].map((part) =>
    find(part, sheet),
  );
  /** @type {File | null} */
  let file = null;

  async function load() {
    const address = sheet.dataset.picture ?? "";
    if (file) return;
    write(status, t("Drawing the picture…"));
    try {
      const response = await fetchInTime(address);
      if (!response.ok) throw new Error(String(response.status));
      file = new File([await response.blob()], "jackaroo.png", { type: "image/png" });
    } catch {
      return write(status, t("The picture did not come. Close this, and try again in a moment."));
    }
    image.setAttribute("src", address);
    save.setAttribute("href", address);
    write(status, "");
    [image.hidden, save.hidden, send.hidden] = [false, false, !navigator.canShare?.({ files: [file] })];
  }

  send.addEventListener("click", async () => {
    try {
      if (file) await navigator.share?.({ files: [file], text: find("#picture-link").dataset.share });
    } catch (error) {
      const wasPutAway = error instanceof DOMException && error.name === "AbortError";
      if (!wasPutAway) write(status, t("This browser would not send it. Save it, or send the link."));
    }
  });

  sheet.addEventListener("opening", load);
  if (sheet.hasAttribute("open")) load();
});
