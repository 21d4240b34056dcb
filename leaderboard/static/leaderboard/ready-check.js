/** The question that comes before a ranked match, which must be noticed from another tab or another game. */

import { find, write } from "../site/dom.js";
import { soundIsOn } from "../site/preferences.js";

/** @typedef {{id: number, left: number, total: number, ready: number, accepted: boolean}} Check */

const CHIME = [523, 659, 784, 1047];
const STRAY_TAP_MS = 800; // A finger that was on its way to a card must not turn the match down.

const dialog = /** @type {HTMLDialogElement} */ (find("#ready-check"));
/** @type {Check | null} */
let check = null;
let endsAt = 0;
let calledAt = 0;
let title = "";

/** @param {(message: object) => boolean} send */
export function prepareReadyCheck(send) {
  find("#ready-accept").addEventListener("click", () => check && send({ type: "accept", check: check.id }));
  find("#ready-decline").addEventListener("click", () => {
    if (performance.now() - calledAt > STRAY_TAP_MS) send({ type: "leave" });
  });
  // A stray Escape must not cost a mark, nor a key meant for this play a card behind it.
  dialog.addEventListener("cancel", (event) => event.preventDefault());
  dialog.addEventListener("close", () => check && dialog.showModal());
  dialog.addEventListener("keydown", (event) => event.stopPropagation());
  setInterval(tick, 200);
}

/** @param {Check | null} next */
export function showReadyCheck(next) {
  const previous = check;
  check = next;
  if (!next) {
    if (previous) document.title = title;
    dialog.close();
    return;
  }
  if (!previous) title = document.title;
  if (next.id !== previous?.id) call();
  document.title = `● ${find("h2", dialog).textContent}`;
  endsAt = performance.now() + next.left * 1000;
  find("#ready-answers").hidden = next.accepted;
  find("#ready-waiting").hidden = !next.accepted;
  dialog.querySelectorAll(".ready-seats li").forEach((seat, index) => {
    seat.classList.toggle("ready", index < next.ready);
  });
  if (!dialog.open) dialog.showModal();
  tick();
}

function tick() {
  if (!check) return;
  const left = Math.max(0, (endsAt - performance.now()) / 1000);
  write(find("#ready-seconds"), String(Math.ceil(left)));
  find(".ready-left", dialog).setAttribute("stroke-dasharray", `${(100 * left) / check.total} 100`);
}

function call() {
  calledAt = performance.now();
  if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.([120, 80, 120]);
  if (!soundIsOn()) return;
  const audio = new AudioContext();
  CHIME.forEach((frequency, index) => {
    const start = audio.currentTime + index * 0.13;
    const note = new OscillatorNode(audio, { frequency, type: "triangle" });
    const volume = new GainNode(audio);
    volume.gain.setValueAtTime(0.25, start).exponentialRampToValueAtTime(0.001, start + 0.5);
    note.connect(volume).connect(audio.destination);
    note.start(start);
    note.stop(start + 0.5);
  });
  setTimeout(() => audio.close(), 2000);
}
