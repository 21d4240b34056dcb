/** The match in words: a caption for this moment, and a list of every moment to choose from. */

/** @import { Moment } from "./moments.js" */
import { button, find, html, write } from "../../site/dom.js";
import { t } from "../../site/i18n.js";
import { closeSheets } from "../table/page.js";
import { speaker } from "../table/parts.js";
import { cardFace, eventWords, moveWords, nameOf, resultWords } from "../table/words.js";
import { moments, roundStarts, victimsOf } from "./moments.js";
import { replay } from "./replay.js";

const caption = find("#caption");
const list = find("#log-lines");
const scroller = find("#log .sheet-body");
/** @type {HTMLElement[]} Made when the list is first seen, since a long match has over a thousand. */
let lines = [];
/** @type {HTMLElement | undefined} */
let current;

/** @param {Moment} moment */
function describe(moment) {
  const [first, ...rest] = moment.events;
  const by = { clock: t("Time ran out"), stand_in: t("Bot playing") }[/** @type {string} */ (first.by)];
  const notes = moment.status === "playing" ? rest.map((event) => eventWords(event, moment)) : [resultWords(moment)];
  const aside = html("small", {}, [by, ...notes].filter(Boolean).join(" · "));
  if (first.type !== "move") {
    return [html("span", { class: "card back" }), html("span", {}, eventWords(first, moment), aside)];
  }
  const who = speaker(first.seat, nameOf(moment, first.seat));
  return [cardFace(first.card), html("span", {}, who, moveWords(first), aside)];
}

/**
 * @param {Moment} moment
 * @param {boolean} acted
 */
function choose(moment, acted) {
  closeSheets();
  replay.pause();
  replay.goTo(moment.version, { acted });
}

/** @param {Moment} moment */
function line(moment) {
  const made = button("", victimsOf(moment).length ? "deadly" : "", () => choose(moment, true));
  made.tabIndex = -1;
  made.append(...describe(moment), html("span", { class: "number" }, String(moment.version)));
  return made;
}

function followInList() {
  if (!list.offsetParent) return;
  if (!lines.length) {
    lines = moments.map(line);
    list.replaceChildren(...lines.map((each) => html("li", {}, each)));
  }
  const focused = list.contains(document.activeElement);
  current?.removeAttribute("aria-current");
  current?.setAttribute("tabindex", "-1");
  current = lines[replay.moment.version - 1];
  current.setAttribute("aria-current", "step");
  current.tabIndex = 0;
  // Not `scrollIntoView`, which would nudge the whole table too.
  const [box, pane] = [current.getBoundingClientRect(), scroller.getBoundingClientRect()];
  scroller.scrollTop += box.y + box.height / 2 - (pane.y + pane.height / 2);
  if (focused) current.focus({ preventScroll: true });
}

function showCaption() {
  const { moment } = replay;
  // Speech cannot keep up with a replay that is hurried.
  caption.ariaLive = replay.playing && replay.speed > 1 ? "off" : "polite";
  caption.replaceChildren(...describe(moment));
  if (roundStarts.length > 1) write(find("#round"), t("Round %(number)s", { number: moment.round }));
}

if (roundStarts.length > 1) {
  const start = (/** @type {Moment} */ moment) =>
    button(t("Round %(number)s", { number: moment.round }), "button", () => choose(moment, false));
  find("#rounds").append(...roundStarts.map(start));
}
list.addEventListener("keydown", (event) => {
  const offset = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (!offset) return;
  event.preventDefault();
  replay.pause();
  replay.goTo(replay.moment.version + offset);
});
replay.addEventListener("moment", showCaption);
replay.addEventListener("moment", followInList);
new ResizeObserver(followInList).observe(find("#log"));
