/** Turning touches, clicks and keys into three things: a card, a spot on the board, or a step back. */

/** @import { Marble, Point, Spot } from "./types" */
import { find } from "../../site/dom.js";
import { distance, PITCH, pointOf, spotOf } from "./geometry.js";
import { handElement } from "./hand.js";
import { pieces, placeOf } from "./marbles.js";
import { openSheet } from "./sheets.js";

// Holes are smaller than fingers, so a tap goes to the nearest thing on offer, unless it is right on a marble.
const REACH = 2.4 * PITCH;
const NEAR_A_MARBLE = 1.3 * PITCH;
const ON_A_MARBLE = 0.45 * PITCH;
const HOLD_MS = 500;

/**
 * @typedef {object} Handlers
 * @property {(card: string) => void} card
 * @property {(spot: Spot) => void} spot
 * @property {(marble: Marble | null) => void} count
 * @property {() => void} back
 */

/** @param {Handlers} on */
export function listen(on) {
  const board = find("#board");
  let pressedAt = 0;

  handElement.addEventListener("click", (event) => {
    const card = closest(event, "[data-card]")?.getAttribute("data-card");
    if (!card) return;
    on.card(card);
    if (event.detail === 0) focusNext();
  });
  find("#back").addEventListener("click", on.back);

  board.addEventListener("contextmenu", (event) => event.preventDefault());
  board.addEventListener("pointerdown", (event) => {
    pressedAt = event.timeStamp;
    on.count(nearestMarble(pointAt(event), NEAR_A_MARBLE) ?? null);
  });
  board.addEventListener("click", (event) => {
    if (closest(event, ".fire")) return;
    const pressed = event.timeStamp - pressedAt;
    pressedAt = 0;
    // A screen reader clicks an element with no finger on it.
    const named = pressed === event.timeStamp && closest(event, ".offer")?.getAttribute("data-spot");
    if (named) return on.spot(named);
    // Holding a marble only counts from it, so that looking at a victim does not take it.
    if (pressed > HOLD_MS && nearestMarble(pointAt(event), ON_A_MARBLE)) return;
    const spot = offeredAt(pointAt(event));
    if (spot) on.spot(spot);
  });
  document.addEventListener("keydown", (event) => onKey(event, on));
}

/**
 * Keys go by position, so that they work on an Arabic keyboard too.
 * @param {KeyboardEvent} event
 * @param {Handlers} on
 */
function onKey(event, on) {
  if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
  if (closest(event, "input, select, .docked")) return;
  const digit = /^(?:Digit|Numpad)([1-5])$/.exec(event.code)?.[1];
  const card = digit && handElement.children[Number(digit) - 1];
  const spot = closest(event, ".offer")?.getAttribute("data-spot");
  if (card instanceof HTMLElement) {
    card.focus();
    card.click();
  } else if (spot && (event.key === "Enter" || event.key === " ")) {
    on.spot(spot);
    focusNext();
  } else if (event.key === "Escape") {
    on.back();
    focusNext();
  } else if (event.key.startsWith("Arrow")) {
    const forward = document.dir === "rtl" ? "ArrowLeft" : "ArrowRight";
    step(event.key === forward || event.key === "ArrowDown" ? 1 : -1);
  } else if (event.code === "KeyM") {
    openSheet("choices");
  } else {
    return;
  }
  event.preventDefault();
}

/** After a key, go to whatever comes next. A dangerous button is never landed on first if there is another way. */
function focusNext() {
  const next = [".offer.target", "#actions .primary", "#actions button", "#hand [data-wanted]", ".offer.source"];
  const choosing = !find("#back").hidden;
  const found = next.map((selector) => document.querySelector(selector)).find(Boolean);
  const element =
    (choosing && found) || (handElement.contains(document.activeElement) ? null : handElement.firstElementChild);
  /** @type {HTMLElement | null} */ (element)?.focus();
}

/** @param {number} direction */
function step(direction) {
  const inHand = handElement.contains(document.activeElement) || find("#back").hidden;
  const selector = inHand && !document.activeElement?.matches(".offer") ? "#hand .card" : ".offer, #actions button";
  const ring = /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);
  const index = ring.indexOf(/** @type {HTMLElement} */ (document.activeElement));
  ring[(index + direction + ring.length) % ring.length]?.focus();
}

/**
 * @param {Point} point
 * @returns {Spot | undefined}
 */
function offeredAt(point) {
  const offered = [...document.querySelectorAll(".offer")].map((mark) => mark.getAttribute("data-spot") ?? "");
  const touched = nearestMarble(point, ON_A_MARBLE);
  if (touched) return offered.find((spot) => spot === spotOf(touched.colour, touched.cell));
  /** @param {Spot} spot */
  const away = (spot) => {
    const [cell, colour = 0] = spot.split("@");
    const slots = cell === "home" ? [0, 1, 2, 3] : [0];
    return Math.min(...slots.map((slot) => distance(point, pointOf(Number(colour), cell, slot))));
  };
  return offered.filter((spot) => away(spot) <= REACH).sort((a, b) => away(a) - away(b))[0];
}

/**
 * @param {Point} point
 * @param {number} within
 */
function nearestMarble(point, within) {
  const near = pieces.filter((piece) => distance(point, placeOf(piece)) <= within);
  return near.sort((a, b) => distance(point, placeOf(a)) - distance(point, placeOf(b)))[0];
}

/**
 * @param {MouseEvent} event
 * @returns {Point}
 */
function pointAt({ clientX, clientY }) {
  const box = find("#board").getBoundingClientRect();
  return [((clientX - box.x) / box.width - 0.5) * 960, ((clientY - box.y) / box.height - 0.5) * 960];
}

/** @type {(event: Event, selector: string) => Element | null} */
const closest = ({ target }, selector) => (target instanceof Element ? target.closest(selector) : null);
