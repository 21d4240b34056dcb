/** Keeps the lobby as the server has it: all of it on the home page, and elsewhere the offers of the same game. */

import { connect } from "./connection.js";
import { find, whenShown } from "./dom.js";

const STRAY_TAP_MS = 500; // A finger that was on its way to something else must not start a game.

whenShown("#lobby", (lobby, signal) => {
  const list = find("ul", lobby);
  const addresses = () =>
    [...list.querySelectorAll("button")].map((button) => button.getAttribute("formaction")).join();
  let changedAt = -Infinity;
  let dismissed = "";

  /** @param {{type: string, html: string}} message */
  function onMessage({ type, html }) {
    if (type !== "lobby") return;
    const before = addresses();
    const focused = list.contains(document.activeElement) && document.activeElement?.getAttribute("formaction");
    list.replaceChildren(...new DOMParser().parseFromString(html, "text/html").body.children);
    if (addresses() !== before) changedAt = performance.now();
    lobby.hidden = !html || addresses() === dismissed;
    for (const button of list.querySelectorAll("button")) {
      if (button.getAttribute("formaction") === focused) button.focus({ preventScroll: true });
    }
  }

  lobby.querySelector(".lobby-close")?.addEventListener("click", () => {
    dismissed = addresses();
    lobby.hidden = true;
  });
  list.addEventListener("click", (event) => performance.now() - changedAt < STRAY_TAP_MS && event.preventDefault());
  connect(
    lobby.dataset.socket ?? "",
    { onMessage, onStatus() {} },
    { explains: false, pingMs: 25_000, retryMs: [1000, 3000, 8000, 15_000], signal },
  );
});
