/** A live table: the socket on one side, and the table, the chat and the result on the other. */

/** @import { GameEvent, MoveEvent, TableState, View } from "./types" */
import "../../site/page.js";
import { find } from "../../site/dom.js";
import { t } from "../../site/i18n.js";
import { attend, setClock } from "./attention.js";
import { Chat } from "./chat.js";
import { listenToControls, showControls } from "./controls.js";
import { replaceLog } from "./log.js";
import { markLastMove } from "./marks.js";
import { showPeople } from "./people.js";
import { fillResult } from "./result.js";
import { showScore } from "./score.js";
import { seedFor, witness } from "./seed.js";
import { openSheet } from "./sheets.js";
import { hear, send } from "./socket.js";
import { hasEnded, statusPrompt } from "./status.js";
import { Table } from "./table.js";

const { code = "", ownSeat } = find("#score").dataset;
let fresh = true; // No view has come on this connection yet.
let resultSeen = false;
let noticeTimer = 0;
/** @type {{version: number, log: GameEvent[]} | null} The log as of a view that is still to be shown. */
let missed = null;

const table = new Table({
  onMove: (version, move) => send({ type: "play", version, move: move.id }),
  onShown,
  prompt: (view) => statusPrompt(view, tell),
});
const chat = new Chat(send);
listenToControls(tell);
document.querySelector("#hint")?.addEventListener("click", () => tell({ type: "hint", version: table.shown?.version }));

/** @param {boolean} online */
function onStatus(online) {
  fresh = true;
  clearTimeout(noticeTimer);
  if (online) notify("");
  else if (find("#notice").hidden) notify(t("Reconnecting…"));
}

/** @param {any} message */
function onMessage(message) {
  switch (message.type) {
    case "view":
      return onView(message);
    case "table":
      setClock(message.clock);
      addSeed(message, table.latest?.seat ?? null);
      return table.update(message);
    case "hint":
      return table.chooser.suggest(message.version, message.move);
    case "pong":
      if (message.revision > (table.latest?.revision ?? -1)) send({ type: "sync" });
      return;
    case "history":
      // The site has been upgraded since this page was loaded.
      if (!new URL(import.meta.url).pathname.startsWith(message.release)) return location.reload();
      chat.replace(message.chat);
      if (message.commitment && table.latest && !hasEnded(table.latest)) {
        witness(code, message.commitment, table.latest.seat);
      }
      missed = message;
      return catchUp();
    case "chat":
      return chat.add(message);
    case "error":
      return onRefusal(message);
  }
}

/** @param {View} view */
function onView(view) {
  // The menu and the result were made for one seat. A page that is wrong even after a reload does not try for ever.
  if (String(view.seat ?? "") !== ownSeat && (table.latest || !wasReloaded())) return location.reload();
  addSeed(view, view.seat);
  const gap = view.version > (table.latest?.version ?? -2) + 1;
  setClock(view.clock);
  // A move made as the line went dead is sent again. If it did arrive, its version has passed and nothing happens.
  const { pending } = table;
  if (fresh && pending?.version === view.version) send({ type: "play", version: view.version, move: pending.move.id });
  table.push(view);
  if (fresh || gap) send({ type: "history" });
  fresh = false;
}

/**
 * @param {TableState} state
 * @param {number | null} seat
 */
function addSeed({ status, commitment }, seat) {
  const seed = status === "starting" && commitment && seat !== null && seedFor(code, commitment, seat);
  if (seed) send({ type: "seed", seed });
}

/** @param {{code: string, message: string}} refusal */
function onRefusal({ code, message }) {
  if (code === "stale") return send({ type: "sync" }); // The view that overtook our move puts the table right.
  if (!table.pending && chat.waiting) return chat.refused(message);
  table.rollBack();
  notify(message);
  noticeTimer = setTimeout(notify, 3000, "");
}

/** @param {View} view */
function onShown(view) {
  find("#table").dataset.status = view.status;
  showScore(view);
  showPeople(view);
  showControls(view);
  catchUp();
  tick();
  if (!hasEnded(view)) return;
  fillResult(view);
  if (!resultSeen) openSheet("result");
  resultSeen = true;
}

function catchUp() {
  const view = table.shown;
  if (!missed || !view || view.version < missed.version) return;
  if (view.version === missed.version && view.status === "playing") {
    replaceLog(missed.log, view);
    const last = missed.log.findLast((event) => event.type === "move" && event.legs.length);
    markLastMove(/** @type {MoveEvent | undefined} */ (last) ?? null);
  }
  missed = null;
}

/** @param {object} message Something that the player asked for, and must not be left waiting on. */
function tell(message) {
  if (!send(message)) notify(t("There is no connection just now."));
}

function wasReloaded() {
  const [visit] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  return visit?.type === "reload";
}

function tick() {
  const view = table.shown;
  if (!view) return;
  attend(view, Boolean(table.pending) || view !== table.latest);
  if (view.status === "waiting" || view.status === "starting") table.chooser.draw();
}

/** @param {string} text */
function notify(text) {
  find("#notice").textContent = text;
  find("#notice").hidden = !text;
}

hear({ onMessage, onStatus });
setInterval(tick, 250);
