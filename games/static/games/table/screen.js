/** A table on the television. Nobody touches it: it follows the game, and then the rematch. */

/** @import { Prompt, View } from "./types" */
import { stayAwake } from "../../site/awake.js";
import { connect, reloadPage } from "../../site/connection.js";
import { isolate, t } from "../../site/i18n.js";
import { showTrouble } from "./page.js";
import { showClock, showReaction } from "./parts.js";
import { Table } from "./table.js";
import { config, nameOf, resultWords } from "./words.js";

const table = new Table({ onMove() {}, prompt });
let clockEndsAt = 0;

/**
 * @param {View} view
 * @returns {Prompt}
 */
function prompt(view) {
  if (view.status === "waiting" || view.status === "starting") return { text: t("Waiting for the players") };
  if (view.turn === null) return { text: resultWords(view) };
  if (view.paused) return { text: t("The game is paused.") };
  return { text: t("%(name)s’s turn", { name: isolate(nameOf(view, view.turn)) }) };
}

/** @param {any} message */
function onMessage(message) {
  if (message.type === "reaction") showReaction(message, table.board);
  if (message.type === "pong" && message.revision > (table.latest?.revision ?? -1)) send({ type: "sync" });
  if (message.type !== "view" && message.type !== "table") return;
  // A room's rules may have changed, and with them the board. After a result, the page is that of the rematch.
  if ((config().waiting && message.status !== "waiting") || message.rematch.length) return reloadPage();
  clockEndsAt = performance.now() + (message.clock?.left ?? 0) * 1000;
  if (message.type === "view") table.push(message);
  else table.update(message);
}

const send = connect(config().socket, {
  onMessage,
  onStatus: (online, why) => showTrouble(online ? "" : why || t("Reconnecting…")),
});
setInterval(() => showClock(table.shown, Math.max(0, clockEndsAt - performance.now()) / 1000), 250);
stayAwake(true);
