/** The fire pile, and cards flying to and from the middle of the table. */

import { find, html } from "../../site/dom.js";
import { t, tn } from "../../site/i18n.js";
import { cardFace } from "./cards.js";
import { animate, isStill } from "./motion.js";

const SHOWN = 3;
const pile = find("#fire");
/** @type {string[]} */
let burned = [];

/** @param {string[]} cards Oldest first. */
export function showFire(cards) {
  if (cards.join() === burned.join()) return;
  burned = cards;
  pile.replaceChildren(
    ...cards.slice(-SHOWN).map((card) => {
      const face = cardFace(card);
      face.style.setProperty("--tilt", `${tilt(cards.indexOf(card))}deg`);
      return face;
    }),
  );
  if (find("#pile").hasAttribute("open")) listPile();
}

/**
 * @param {string} card
 * @param {DOMRect} from
 * @param {number} [delay]
 */
export async function throwCard(card, from, delay = 0) {
  await fly(cardFace(card), from, pile.getBoundingClientRect(), { delay, turn: tilt(burned.length), duration: 240 });
  showFire([...burned, card]);
}

/**
 * @param {DOMRect} to
 * @param {number} delay
 */
export function dealCard(to, delay) {
  return fly(html("span", { class: "card back" }), pile.getBoundingClientRect(), to, {
    delay,
    turn: 180,
    duration: 260,
  });
}

/**
 * @param {HTMLElement} card
 * @param {DOMRect} from
 * @param {DOMRect} to
 * @param {{delay: number, turn: number, duration: number}} flight
 */
async function fly(card, from, to, { delay, turn, duration }) {
  if (isStill()) return;
  const width = pile.offsetWidth * 0.52;
  /** @type {(box: DOMRect, angle: number) => string} */
  const over = (box, angle) =>
    `translate(${box.x + (box.width - width) / 2}px, ${box.y + (box.height - width * 1.4) / 2}px) rotate(${angle}deg)`;
  card.classList.add("flying");
  card.setAttribute("aria-hidden", "true");
  card.style.setProperty("--width", `${width}px`);
  document.body.append(card);
  const frames = [
    { transform: over(from, 0), opacity: 0 },
    { opacity: 1, offset: 0.15 },
    { transform: over(to, turn) },
  ];
  await animate(card, frames, duration, { delay, easing: "ease-out" });
  card.remove();
}

/** @param {number} index */
const tilt = (index) => [-11, 7, -3, 13, -7, 3][index % 6];

function listPile() {
  find("#pile-summary").textContent = burned.length
    ? tn("%(count)s card, the latest first.", "%(count)s cards, the latest first.", burned.length)
    : t("No card has been played since the shuffle.");
  find("#pile-cards").replaceChildren(...[...burned].reverse().map((card) => html("li", {}, cardFace(card))));
}

find("#pile").addEventListener("opening", listPile);
