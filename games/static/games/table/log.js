/** The move log, and the same moves spoken to a screen reader. */

/** @import { GameEvent, View } from "./types" */
import { find, html } from "../../site/dom.js";
import { cardFace } from "./cards.js";
import { marbleIcon } from "./marbles.js";
import { eventWords, foldWords, moveWords, nameOf } from "./words.js";

const LONGEST = 120;
const RECENT = 4;
const lines = find("#log-lines");
const announcer = find("#announcer");

/** @param {string} text */
export function announce(text) {
  announcer.append(html("p", {}, text));
  while (announcer.childElementCount > 6) announcer.firstElementChild?.remove();
}

/**
 * @param {GameEvent} event
 * @param {View} view
 */
export function logEvent(event, view) {
  announce(eventWords(event, view));
  lines.prepend(line(event, view));
  while (lines.childElementCount > LONGEST) lines.lastElementChild?.remove();
  showRecent();
}

/**
 * @param {GameEvent[]} events Oldest first.
 * @param {View} view
 */
export function replaceLog(events, view) {
  lines.replaceChildren(
    ...events
      .slice(-LONGEST)
      .map((event) => line(event, view))
      .reverse(),
  );
  showRecent();
}

/** The top of the log again, for screens with room to spare beside the board. */
function showRecent() {
  const latest = [...lines.children].slice(0, RECENT).map((item) => item.cloneNode(true));
  document.querySelector("#recent")?.replaceChildren(...latest);
}

/**
 * A player's marble and name.
 * @param {number | null} seat
 * @param {string} name
 */
export function speaker(seat, name) {
  return html("span", { class: "speaker" }, seat === null ? "" : marbleIcon(seat), html("bdi", {}, name));
}

/**
 * @param {GameEvent} event
 * @param {View} view
 */
function line(event, view) {
  if (event.type === "deal" || event.type === "round") return html("li", { class: "summary" }, eventWords(event, view));
  const who = speaker(event.seat, nameOf(view, event.seat));
  if (event.type === "fold")
    return html("li", {}, html("span", { class: "card back" }), html("span", {}, who, foldWords()));
  return html("li", {}, cardFace(event.card), html("span", {}, who, moveWords(event)));
}
