/** A live table: the socket on one side, and the table, the chat and the result on the other. */

/** @import { GameEvent, MoveEvent, OwnTurn, TableState, View } from "./types" */
import "../../site/page.js";
import { isRetired, leaveFor, reloadPage } from "../../site/connection.js";
import { find } from "../../site/dom.js";
import { isolate, t } from "../../site/i18n.js";
import { wasReloaded } from "../kept-call.js";
import { Talk } from "../talk.js";
import { callAttention, setClock } from "./attention.js";
import { rankMark } from "./cards.js";
import { Chat } from "./chat.js";
import { listenToControls, showControls } from "./controls.js";
import { config } from "./geometry.js";
import { replaceLog } from "./log.js";
import { pieceAt } from "./marbles.js";
import { markLastMove } from "./marks.js";
import { showTrouble, tell } from "./notice.js";
import { showPeople } from "./people.js";
import { showPrompt } from "./prompt.js";
import { quip } from "./quips.js";
import { offerReactions, showReaction } from "./reactions.js";
import { answered, giveUp, request } from "./requests.js";
import "./menu.js";
import { fillResult } from "./result.js";
import { showScore } from "./score.js";
import { seedFor, witness } from "./seed.js";
import { openSheet } from "./sheets.js";
import { hear, send } from "./socket.js";
import { hasEnded, statusPrompt } from "./status.js";
import { Table } from "./table.js";

const SENDING_MS = 400; // A move that is taken sooner than this needs no word.
const OVERDUE_MS = 10_000;
const HINT_MS = 10_000;

const { code = "", ownSeat } = find("#score").dataset;
const hint = document.querySelector("#hint");
let online = false;
let trouble = "";
let fresh = true; // No view has come on this connection yet.
let resultSeen = false;
let dueAt = Infinity;
let hintTimer = 0;
let tapped = { version: -1, at: 0 }; // The latest move that was made here.
let toldUpTo = -1; // The player knows of every turn that was made for them, up to this version.
/** @type {{version: number, log: GameEvent[]} | null} The log as of a view that is still to be shown. */
let missed = null;

const table = new Table({
  onMove(version, move) {
    tapped = { version, at: performance.now() };
    tell("");
    send({ type: "play", version, move: move.id });
  },
  onShown,
  prompt: (view) => statusPrompt(view, request, config.policy),
});
const chat = new Chat(send);
const talk = new Talk(send, tell);
listenToControls(request);
offerReactions(request);
hint?.addEventListener("click", () =>
  config.policy.solo && !table.latest?.seats[0]?.took_hint ? openSheet("unrating") : askForHint(),
);
document.querySelector("#unrate")?.addEventListener("click", askForHint);

/**
 * @param {boolean} isOnline
 * @param {string} why
 */
function onStatus(isOnline, why) {
  if (online && !isOnline) {
    giveUp();
    chat.disconnected();
  }
  [fresh, online, trouble] = [true, isOnline, isOnline ? "" : why || t("Reconnecting…")];
  dueAt = Infinity;
  if (isOnline) talk.online();
  tick();
}

/** @param {any} message */
function onMessage(message) {
  if (talk.hear(message)) return;
  switch (message.type) {
    case "reaction":
      return showReaction(message);
    case "view":
      return onView(message);
    case "table":
      setTimes(message);
      addSeed(message, table.latest?.seat ?? null);
      return table.update(message);
    case "hint":
      stopWaitingForHint();
      return table.chooser.suggest(message.version, message.move);
    case "pong":
      answered(message.ref);
      if (message.revision > (table.latest?.revision ?? -1)) send({ type: "sync" });
      return;
    case "history":
      // The site has been upgraded since this page was loaded.
      if (!new URL(import.meta.url).pathname.startsWith(message.release)) return reloadPage();
      chat.replace(message.chat);
      if (message.commitment && table.latest && !hasEnded(table.latest)) {
        witness(code, message.commitment, table.latest.seat);
      }
      tellOfLostTurns(message.own, message.version);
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
  if (String(view.seat ?? "") !== ownSeat && (table.latest || !wasReloaded())) return reloadPage();
  if (view.status === "abandoned" && !view.fire.length && !view.hand_sizes.some(Boolean)) {
    return leaveFor(location.pathname, { replace: true }); // No card was dealt, so there is no result.
  }
  addSeed(view, view.seat);
  const gap = view.version > (table.latest?.version ?? -2) + 1;
  // Neither tapped here nor an only move, so the history must say who made it.
  const [last] = view.events;
  const wasMadeForUs =
    last?.type === "move" && last.seat === view.seat && table.latest?.moves.length !== 1 && !isOurs(last);
  setTimes(view);
  // A move made as the line went dead is sent again. If it did arrive, its version has passed and nothing happens.
  const { pending } = table;
  if (fresh && pending?.version === view.version) send({ type: "play", version: view.version, move: pending.move.id });
  table.push(view);
  if (fresh || gap || wasMadeForUs) send({ type: "history" });
  fresh = false;
}

/** @param {MoveEvent} event */
function isOurs({ card, board }) {
  return card === table.pending?.move.card && board === table.pending.move.board;
}

/** @param {TableState} state */
function setTimes({ clock, due_in }) {
  setClock(clock);
  dueAt = performance.now() + (due_in ?? Infinity) * 1000;
}

/**
 * @param {OwnTurn[]} turns
 * @param {number} version
 */
function tellOfLostTurns(turns, version) {
  const since = turns.filter((turn) => turn.version > toldUpTo);
  const lost = since.filter((turn) => turn.by === "clock" || turn.by === "stand_in");
  const last = lost[lost.length - 1];
  toldUpTo = version;
  if (!last || since.some((turn) => turn.version > last.version && turn.by === "player")) return;
  const card = isolate(rankMark(`${last.rank}S`));
  if (lost.some((turn) => turn.version === tapped.version + 1)) {
    tell(t("Your move did not arrive in time, so a bot played for you: %(card)s.", { card }));
  } else if (last.by === "clock") {
    tell(t("Your time ran out, so a bot played for you: %(card)s.", { card }));
  } else if (!table.latest?.seats[Number(ownSeat)]?.held) {
    tell(t("A bot played for you while you were away."));
  }
}

/** A worker thinks of it, so the answer comes well after the request was taken. */
function askForHint() {
  const asking = { type: "hint", version: table.shown?.version, unrated: config.policy.solo };
  if (hint?.hasAttribute("aria-busy") || !request(asking, null)) return;
  hint?.setAttribute("aria-busy", "true");
  hintTimer = setTimeout(() => {
    stopWaitingForHint();
    tell(t("The hint did not come. Try again."));
  }, HINT_MS);
}

function stopWaitingForHint() {
  clearTimeout(hintTimer);
  hint?.removeAttribute("aria-busy");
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
  stopWaitingForHint();
  table.rollBack();
  tell(message);
}

/** @param {View} view */
function onShown(view) {
  find("#table").dataset.status = view.status;
  if (!view.moves.length) stopWaitingForHint();
  showScore(view);
  showPeople(view);
  showControls(view);
  quip(view);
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
    const last = missed.log.filter((event) => event.type === "move" && event.legs.length).pop();
    markLastMove(/** @type {MoveEvent | undefined} */ (last) ?? null);
  }
  missed = null;
}

function tick() {
  if (isRetired()) return;
  const isOverdue = performance.now() > dueAt + OVERDUE_MS;
  showTrouble(trouble || (isOverdue ? t("The site is slow just now. Stay on this page: the game will go on.") : ""));
  const view = table.shown;
  if (!view) return;
  callAttention(view, Boolean(table.pending) || view !== table.latest);
  if (view.status === "waiting" || view.status === "starting") table.chooser.draw();
  showUnsent(view);
}

/**
 * Our move is drawn at once, but until the server has it, it is only a wish.
 * @param {View} view
 */
function showUnsent(view) {
  const isLate = !online || performance.now() - tapped.at > SENDING_MS;
  const move = isLate && view === table.latest ? table.pending?.move : undefined;
  const unsent = move?.legs.map((leg) => pieceAt(leg.colour, leg.to)?.element) ?? [];
  for (const marble of document.querySelectorAll(".marble")) {
    marble.classList.toggle(
      "unsent",
      unsent.some((element) => element === marble),
    );
  }
  if (!move) return;
  showPrompt(
    online
      ? { text: t("Sending your move…") }
      : { text: t("Not played yet: waiting for a connection."), warning: true },
  );
}

hear({ onMessage, onStatus });
setInterval(tick, 250);
// A phone's clocks stand still while it sleeps, so the time that is left must be asked for again.
document.addEventListener("visibilitychange", () => document.hidden || send({ type: "sync" }));
find("#unloaded").remove();
