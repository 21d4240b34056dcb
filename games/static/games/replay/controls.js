/** The replay's buttons, slider and keys. */

/** @import { Moment } from "./moments.js" */
import { find, html, write } from "../../site/dom.js";
import { t } from "../../site/i18n.js";
import { allSeats } from "../table/words.js";
import { kills, moments, roundStarts, victimsOf } from "./moments.js";
import { replay } from "./replay.js";

const slider = /** @type {HTMLInputElement} */ (find("#scrub"));
const [speed, view] = /** @type {HTMLSelectElement[]} */ ([find("#speed"), find("#view")]);
const near = (/** @type {number} */ offset) => moments[replay.moment.version - 1 + offset];

/** @type {Record<string, () => Moment | undefined>} Where each button leads, if anywhere. */
const STEPS = {
  "last-kill": () => kills.filter(({ version }) => version < replay.moment.version).pop(),
  "step-back": () => near(-1),
  "step-on": () => near(1),
  "next-kill": () => kills.find(({ version }) => version > replay.moment.version),
};

/** @type {Record<string, () => void>} By the key's place, so that they work on an Arabic keyboard too. */
const KEYS = {
  Space: toggle,
  ArrowLeft: () => step("step-back"),
  ArrowRight: () => step("step-on"),
  PageUp: () => step("last-kill"),
  PageDown: () => step("next-kill"),
  Home: () => jump(1),
  End: () => jump(moments.length),
  Digit0: () => replay.watch(null),
  ...Object.fromEntries(allSeats().map((seat) => [`Digit${seat + 1}`, () => replay.watch(seat)])),
};

function toggle() {
  if (replay.playing) replay.pause();
  else replay.play();
}

/** @param {string} name */
function step(name) {
  const moment = STEPS[name]();
  if (!moment) return;
  replay.pause();
  replay.goTo(moment.version, { acted: name !== "step-back" });
}

/** @param {number} version */
function jump(version) {
  replay.pause();
  replay.goTo(version);
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
  const focus = /** @type {Element} */ (event.target);
  if (focus.matches("select, textarea, input:not(#scrub)")) return;
  if (event.code === "Space" && focus.matches("button")) return;
  if (!(event.code in KEYS)) return;
  event.preventDefault();
  KEYS[event.code]();
}

function showPosition() {
  const { version } = replay.moment;
  slider.value = String(version);
  slider.ariaValueText = t("Moment %(number)s of %(total)s", { number: version, total: moments.length });
  slider.style.setProperty("--part", String(partOf(version)));
  write(find("#counter"), `${version} / ${moments.length}`);
  // A button that is really disabled would drop the keyboard's focus.
  for (const [name, target] of Object.entries(STEPS)) find(`#${name}`).ariaDisabled = String(!target());
}

function showSettings() {
  find("#play").ariaLabel = replay.playing ? t("Pause") : t("Play the replay");
  find("#play").toggleAttribute("data-playing", replay.playing);
  speed.value = String(replay.speed);
  view.value = String(replay.seat ?? "");
  find("#view-face use").setAttribute("href", `#marble-${replay.seat ?? 0}`);
  find("#view-face").toggleAttribute("data-all", replay.seat === null);
}

/** @type {(version: number) => number} */
const partOf = (version) => (version - 1) / Math.max(1, moments.length - 1);

/**
 * @param {Moment} moment
 * @param {Record<string, string | number>} marks
 */
function tick(moment, marks) {
  const element = html("i", marks);
  element.style.setProperty("--part", String(partOf(moment.version)));
  return element;
}

find("#ticks").append(
  ...kills.map((moment) => tick(moment, { "data-seat": victimsOf(moment)[0].colour })),
  ...roundStarts.slice(1).map((moment) => tick(moment, { class: "round" })),
);
slider.max = String(moments.length);
slider.addEventListener("input", () => jump(slider.valueAsNumber));
speed.addEventListener("change", () => replay.playAt(Number(speed.value)));
view.addEventListener("change", () => replay.watch(view.value ? Number(view.value) : null));
for (const name of Object.keys(STEPS)) find(`#${name}`).addEventListener("click", () => step(name));
find("#play").addEventListener("click", toggle);
addEventListener("keydown", onKey);
document.addEventListener("visibilitychange", () => document.hidden && replay.pause());
replay.addEventListener("moment", showPosition);
replay.addEventListener("settings", showSettings);
showSettings();
