/** What every page with a table has: sheets, a notice, sounds, and a layout that fits the screen. */

/** @import { Note } from "../../site/audio.js" */
import "../../site/page.js";
import { chooseSound, playNotes, soundIsOn } from "../../site/audio.js";
import { find, html, whenShown, write } from "../../site/dom.js";

const TOLD_MS = 8000;
const KEYBOARD_HEIGHT = 100; // At least. A browser's own bars come and go by less.
const RECHECK_MS = 250;

// Sheets. One is open at a time, and each hears `opening` first, to fill itself. One that is marked `data-beside` takes
// only the board's place, and leaves the prompt and the hand in play. One that is `under` leaves the board in sight.

/** @param {string} id */
export function openSheet(id) {
  const sheet = /** @type {HTMLDialogElement} */ (find(`#${id}`));
  closeSheets();
  sheet.style.setProperty("--board-end", `${find("#board").getBoundingClientRect().bottom}px`);
  sheet.dispatchEvent(new Event("opening"));
  if (sheet.hasAttribute("data-beside")) sheet.show();
  else sheet.showModal();
  markCovered();
}

export function closeSheets() {
  for (const sheet of document.querySelectorAll("dialog")) sheet.close();
  markCovered();
}

/** Close the sheet that stands in the board's place, if one does. */
export function uncoverBoard() {
  covering()?.close();
  markCovered();
}

/** @returns {HTMLDialogElement | null} */
const covering = () => document.querySelector("dialog[data-beside][open]");
const markCovered = () => document.getElementById("table")?.toggleAttribute("data-covered", Boolean(covering()));

/** @param {MouseEvent} event */
function onClick({ target, clientX: x, clientY: y }) {
  if (!(target instanceof Element)) return;
  const opens = target.closest("[data-opens]")?.getAttribute("data-opens");
  if (opens && opens === covering()?.id) uncoverBoard();
  else if (opens) openSheet(opens);
  else if (target.closest("[data-closes]")) closeSheets();
  else if (target instanceof HTMLDialogElement) {
    // A tap on the backdrop is reported as a tap on the dialog, outside its box.
    const box = target.getBoundingClientRect();
    if (x < box.left || x > box.right || y < box.top || y > box.bottom) target.close();
  }
}

// Words over the bar, clear of the board

/** @param {string} trouble Why the game cannot go on. It stays until it is replaced, or cleared with "". */
export function showTrouble(trouble) {
  const notice = find("#notice");
  if (notice.dataset.trouble !== trouble) notify(notice, { trouble });
}

/** @param {string} news What has just been done or not done. It stays for long enough to be read. */
export function tell(news) {
  const notice = document.getElementById("notice");
  if (!notice) return;
  clearTimeout(Number(notice.dataset.timer));
  notify(notice, { news, timer: setTimeout(notify, TOLD_MS, notice, { news: "" }) });
}

/**
 * @param {HTMLElement} notice
 * @param {object} change
 */
function notify(notice, change) {
  const { news, trouble } = Object.assign(notice.dataset, change);
  write(notice, news || trouble || "");
  notice.hidden = !(news || trouble);
  notice.dataset.tone = news ? "news" : "trouble";
}

/**
 * @param {string} text
 * @param {number} duration
 */
export function banner(text, duration) {
  const words = html("span", {}, text);
  find("#banner").replaceChildren(words);
  setTimeout(() => words.remove(), duration);
}

// Sounds. Each is a few notes, so there is nothing to download.

/** @type {(pitches: number[], gap: number, length: number) => Note[]} */
const run = (pitches, gap, length) => pitches.map((pitch, index) => [pitch, pitch, index * gap, length, "triangle"]);

/** @satisfies {Record<string, Note[]>} */
const SOUNDS = {
  card: [[900, 240, 0, 0.05, "triangle", 0.1]],
  deal: [0, 1, 2, 3, 4, 5].map((index) => /** @type {Note} */ ([1500, 500, index * 0.07, 0.03, "triangle", 0.07])),
  burn: [[260, 90, 0, 0.22, "sawtooth", 0.04]],
  hop: [[620, 380, 0, 0.04, "sine", 0.14]],
  field: [
    [330, 660, 0, 0.12],
    [880, 880, 0.12, 0.16, "triangle"],
  ],
  kill: [
    [1400, 900, 0, 0.04, "square", 0.08],
    [220, 55, 0.02, 0.3, "triangle", 0.4],
  ],
  swap: [
    [400, 800, 0, 0.3, "sine", 0.1],
    [800, 400, 0, 0.3, "sine", 0.1],
  ],
  sweep: [[110, 880, 0, 0.5, "sawtooth", 0.07]],
  strike: [
    [520, 130, 0, 0.1, "square", 0.08],
    [520, 130, 0.12, 0.16, "square", 0.08],
  ],
  safe: run([784, 988, 1319], 0.07, 0.25),
  finish: run([784, 988, 1175, 1568], 0.09, 0.4),
  win: run([523, 659, 784, 1047, 784, 1047, 1319], 0.12, 0.4),
  lose: run([440, 392, 311, 294], 0.18, 0.4),
  turn: run([659, 988], 0.1, 0.28),
  tick: [[1250, 1250, 0, 0.06, "square", 0.05]],
  chat: [[880, 1175, 0, 0.09, "sine", 0.1]],
};

/**
 * @param {keyof typeof SOUNDS} name
 * @param {number} [delay] In milliseconds.
 */
export function play(name, delay = 0) {
  if (document.querySelector("#sound:checked")) playNotes(SOUNDS[name], delay);
}

// The layout

/**
 * Tell the style sheets how much room each box has. Container units would do this, but they came only with iOS 16.
 * @param {ResizeObserverEntry[]} entries
 */
function measure(entries) {
  for (const { target, contentRect } of entries) {
    const [box, { width, height }] = [/** @type {HTMLElement} */ (target), contentRect];
    let shape = "tall";
    if (width / height > 1.25) shape = "wide roomy";
    else if (width / height >= 1.15 || (innerWidth > innerHeight && width >= height && height <= 384)) shape = "wide";
    else if (width <= 480 && height < width + 52) shape = "tight";
    box.style.setProperty("--across", `${width}px`);
    box.style.setProperty("--down", `${height}px`);
    box.dataset.shape = shape;
  }
}

/**
 * The keyboard covers the page and does not shrink it, so no CSS unit knows of it. Only the visual viewport does.
 * @param {VisualViewport} seen
 * @param {AbortSignal} signal
 */
function keepAboveTheKeyboard(seen, signal) {
  const root = document.documentElement;
  const touch = matchMedia("(pointer: coarse)");
  let resting = { width: 0, height: 0 };
  let recheck = 0;

  function fit() {
    const height = seen.height * seen.scale; // A pinch shows less of the page, but leaves it all its room.
    const inField = Boolean(document.activeElement?.matches("textarea, input:not([type=checkbox], [type=radio])"));
    // Until the keyboard has gone, and not just until the field is left: nothing may move in the middle of a tap.
    const mayBeUp = touch.matches && !signal.aborted && (inField || root.hasAttribute("data-typing"));
    if (!mayBeUp || resting.width !== root.clientWidth)
      resting = { width: root.clientWidth, height: root.clientHeight };
    const typing = mayBeUp && height < resting.height - KEYBOARD_HEIGHT;

    root.toggleAttribute("data-typing", typing);
    root.style.setProperty("--seen-top", typing ? `${seen.offsetTop}px` : "");
    root.style.setProperty("--vh", typing || !CSS.supports("height", "1dvh") ? `${height / 100}px` : "");

    // iOS can report the offset late, and inside an app it can send no event at all.
    clearTimeout(recheck);
    if (mayBeUp) recheck = setTimeout(fit, RECHECK_MS);
  }

  requestAnimationFrame(fit); // Not now, which would lay the page out before the table is drawn.
  addEventListener("focusin", fit, { signal });
  for (const type of ["resize", "scroll"]) seen.addEventListener(type, fit, { signal });
}

whenShown("#table", (table, signal) => {
  table.addEventListener("click", onClick);
  table.addEventListener("close", markCovered, true);
  // Whoever reaches for a card needs the board back. The tap then goes on to the card.
  for (const part of table.querySelectorAll("#hand, #prompt")) part.addEventListener("click", uncoverBoard, true);
  addEventListener("keyup", ({ key }) => key === "Escape" && uncoverBoard(), { signal });

  const sound = /** @type {HTMLInputElement} */ (find("#sound"));
  sound.checked = soundIsOn();
  sound.addEventListener("change", () => {
    chooseSound(sound.checked);
    play("turn");
  });

  const boxes = new ResizeObserver(measure);
  for (const box of table.querySelectorAll("[data-shape]")) boxes.observe(box);
  signal.addEventListener("abort", () => boxes.disconnect());
  if (window.visualViewport) keepAboveTheKeyboard(window.visualViewport, signal);
});
