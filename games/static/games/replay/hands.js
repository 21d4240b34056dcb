/** The cards below the board: one seat's, as that player saw them, or all four. */

/** @import { Moment } from "./moments.js" */
import { find, html } from "../../site/dom.js";
import { cardFace } from "../table/cards.js";
import { SEATS, sideOf } from "../table/geometry.js";
import { handElement } from "../table/hand.js";
import { speaker } from "../table/log.js";
import { nameOf } from "../table/words.js";

const open = find("#open-hands");

/**
 * @param {Moment} moment
 * @param {number | null} seat Null opens every hand.
 * @param {string[][]} [hands] Part of the way to the moment.
 */
export function showHands(moment, seat, hands = moment.hands) {
  handElement.hidden = seat === null;
  open.hidden = seat !== null;
  handElement.replaceChildren(...(seat === null ? [] : faces(hands[seat])));
  open.replaceChildren(...(seat === null ? SEATS.map((each) => openHand(moment, each, hands[each])) : []));
}

/**
 * @param {Moment} moment
 * @param {number} seat
 * @param {string[]} cards
 */
function openHand(moment, seat, cards) {
  const marks = { "data-seat": seat, "data-side": sideOf(seat), "data-turn": moment.turn === seat ? "" : undefined };
  return html("li", marks, speaker(seat, nameOf(moment, seat)), html("span", { class: "cards" }, ...faces(cards)));
}

/** @param {string[]} cards */
const faces = (cards) => cards.map((card) => cardFace(card));
