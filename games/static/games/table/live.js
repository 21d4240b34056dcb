/** A live table: the socket on one side, and the table, the chat and the result on the other. */

/** @import { GameEvent, MoveEvent, Prompt, View } from "./types" */
import "../../site/page.js";
import { connect } from "../../site/connection.js";
import { find } from "../../site/dom.js";
import { t, tn } from "../../site/i18n.js";
import { attend, secondsLeft, setClock } from "./attention.js";
import { Chat } from "./chat.js";
import { config } from "./geometry.js";
import { replaceLog } from "./log.js";
import { markLastMove } from "./marks.js";
import { fillResult, resultWords, showScore } from "./score.js";
import { openSheet } from "./sheets.js";
import { Table } from "./table.js";

let fresh = true; // No view has come on this connection yet.
let resultSeen = false;
let noticeTimer = 0;
/** @type {{version: number, log: GameEvent[]} | null} The log as of a view that is still to be shown. */
let missed = null;

const table = new Table({
  onMove: (version, move) => send({ type: "play", version, move: move.id }),
  onShown,
  prompt,
});
const send = connect(config.socket, {
  onMessage,
  onStatus(online) {
    fresh = true;
    clearTimeout(noticeTimer);
    if (online) notify("");
    else if (find("#notice").hidden) notify(t("Reconnecting…"));
  },
});
const chat = new Chat(send);

/** @param {any} message */
function onMessage(message) {
  switch (message.type) {
    case "view":
      return onView(message);
    case "table":
      setClock(message.clock);
      return table.update(message);
    case "pong":
      if (message.revision > (table.latest?.revision ?? -1)) send({ type: "sync" });
      return;
    case "history":
      // The site has been upgraded since this page was loaded.
      if (!new URL(import.meta.url).pathname.startsWith(message.release)) return location.reload();
      chat.replace(message.chat);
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
  const gap = view.version > (table.latest?.version ?? -2) + 1;
  setClock(view.clock);
  // A move made as the line went dead is sent again. If it did arrive, its version has passed and nothing happens.
  const { pending } = table;
  if (fresh && pending?.version === view.version) send({ type: "play", version: view.version, move: pending.move.id });
  table.push(view);
  if (fresh || gap) send({ type: "history" });
  fresh = false;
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
  showScore(view);
  catchUp();
  tick();
  if (view.status !== "finished" && view.status !== "abandoned") return;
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

/**
 * @param {View} view
 * @returns {Prompt | undefined}
 */
function prompt(view) {
  if (view.status === "waiting") {
    const seconds = Math.ceil(secondsLeft());
    if (!seconds) return { text: t("Dealing…") };
    return {
      text: tn(
        "Waiting for players. Bots join in %(count)s second.",
        "Waiting for players. Bots join in %(count)s seconds.",
        seconds,
      ),
    };
  }
  if (view.status !== "playing") {
    return { text: resultWords(view), actions: [{ label: t("The result"), run: () => openSheet("result") }] };
  }
  if (view.seat !== null && view.seats[view.seat]?.held) {
    const back = { label: t("I’m back"), run: () => send({ type: "return" }) };
    return { text: t("A bot is playing for you."), actions: [back], warning: true };
  }
}

function tick() {
  const view = table.shown;
  if (!view) return;
  attend(view, Boolean(table.pending) || view !== table.latest);
  if (view.status === "waiting") table.chooser.draw();
}

/** @param {string} text */
function notify(text) {
  find("#notice").textContent = text;
  find("#notice").hidden = !text;
}

setInterval(tick, 250);
