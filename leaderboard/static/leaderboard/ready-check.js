/** The question that comes before a ranked match, which must be noticed from another tab or another game. */

import { playNotes, soundIsOn } from "../site/audio.js";
import { find, write } from "../site/dom.js";
import { t } from "../site/i18n.js";

/** @typedef {{id: number, left: number, total: number, ready: number, players: number, accepted: boolean, call: boolean}} Check */

const CHIME = [523, 659, 784, 1047];
const STRAY_TAP_MS = 800; // A finger that was on its way to a card must not turn the match down.
const ANSWER_MS = 4000;

const dialog = /** @type {HTMLDialogElement} */ (find("#ready-check"));
const answers = find("#ready-answers");
/** @type {Check | null} */
let check = null;
let endsAt = 0;
let calledAt = 0;
let title = "";
let line = { online: true, trouble: "" };
/** @type {number | null} When an answer that the server has not yet confirmed is taken for lost. */
let lostAt = null;

/** @param {(message: object) => boolean} send */
export function prepareReadyCheck(send) {
  /** @param {object} message */
  function answer(message) {
    if (isPending()) return;
    lostAt = performance.now() + (send(message) ? ANSWER_MS : 0);
    draw();
  }

  find("#ready-accept").addEventListener("click", () => check && answer({ type: "accept", check: check.id }));
  find("#ready-decline").addEventListener("click", () => {
    if (performance.now() - calledAt > STRAY_TAP_MS) answer({ type: "leave" });
  });
  // A stray Escape must not cost a mark, nor a key meant for this play a card behind it.
  dialog.addEventListener("cancel", (event) => event.preventDefault());
  dialog.addEventListener("keydown", (event) => event.stopPropagation());
  setInterval(draw, 200);
}

/** @param {Check | null} next */
export function showReadyCheck(next) {
  const isNew = next?.id !== check?.id;
  if (isNew || next?.accepted) lostAt = null;
  if (isNew && next) call();
  check = next;
  endsAt = performance.now() + (next?.left ?? 0) * 1000;
  draw();
}

/**
 * @param {boolean} online
 * @param {string} trouble
 */
export function showConnection(online, trouble) {
  line = { online, trouble };
  if (!online && isPending()) lostAt = performance.now();
  draw();
}

const isPending = () => lostAt !== null && performance.now() < lostAt;

function draw() {
  const left = Math.max(0, (endsAt - performance.now()) / 1000);
  // With no connection, nothing would come to say that it is over.
  if (!check || (left === 0 && !line.online)) return close();
  if (!title) {
    title = document.title;
    document.title = `● ${t("Your match is ready")}`;
  }
  const { accepted, players, ready, total } = check;
  write(find("#ready-seconds"), String(Math.ceil(left)));
  find(".ready-left", dialog).setAttribute("stroke-dasharray", `${(100 * left) / total} 100`);
  dialog.querySelectorAll(".ready-seats li").forEach((seat, index) => {
    seat.classList.toggle("ready", index < ready);
    seat.toggleAttribute("hidden", index >= players);
  });
  write(find("#ready-title"), players === 2 ? t("Your duel is ready") : t("Your match is ready"));
  answers.hidden = accepted;
  answers.setAttribute("aria-busy", String(isPending()));
  find("#ready-waiting").hidden = !accepted;
  find("#ready-call").hidden = !check.call;
  find("#ready-warning").hidden = check.call;
  write(find("#ready-note"), noteWords());
  if (!dialog.open) dialog.showModal();
}

function noteWords() {
  if (isPending()) return t("Sending your answer…");
  const lost = lostAt === null ? "" : t("Your answer has not reached the site. Tap it again.");
  return `${lost} ${line.online ? "" : line.trouble || t("Reconnecting…")}`.trim();
}

function close() {
  if (title) document.title = title;
  title = "";
  if (dialog.open) dialog.close();
}

function call() {
  calledAt = performance.now();
  if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.([120, 80, 120]);
  if (soundIsOn()) playNotes(CHIME.map((pitch, index) => [pitch, pitch, index * 0.13, 0.5, "triangle", 0.25]));
}
