/** Bringing the table to a moment: at once, or by acting out what led to it. */

/** @import { Moment } from "./moments.js" */
import { find, html } from "../../site/dom.js";
import { speaker } from "../table/parts.js";
import { Stage } from "../table/stage.js";
import { allSeats, cardFace, nameOf, positionWords } from "../table/words.js";
import { after, recorded } from "./moments.js";

export const stage = new Stage();

/**
 * @param {Moment} moment
 * @param {number | null} seat Whose view it is.
 */
export function draw(moment, seat) {
  stage.draw(moment, seat ?? recorded.bottom);
  stage.board.markWalls(moment);
  stage.markCircuit(moment.lastMove ? [moment.lastMove] : []);
  showHands(moment, seat);
  find("#marble-places").replaceChildren(...positionWords(moment).map((words) => html("li", {}, words)));
  find("#table").dataset.version = String(moment.version);
}

/**
 * @param {Moment} from
 * @param {Moment} to The moment that follows it.
 * @param {number | null} seat
 */
export async function act(from, to, seat) {
  draw(from, seat);
  stage.markCircuit([]);
  /** @type {Parameters<typeof after>[0]} */
  let table = from;
  for (const event of to.events) {
    if (stage.motion.isSkipping) return;
    table = after(table, event);
    if (event.type === "deal" && table.round !== from.round) stage.board.markWalls(null);
    // A watched seat's card flies from its place in the hand, so it must stay there until the move takes it.
    if (seat === null || event.type === "deal") showHands(from, seat, table.hands);
    await stage.actOut(event, event.type === "deal" ? { ...to, seat } : to);
  }
}

/**
 * @param {Moment} moment
 * @param {number | null} seat Null opens every hand.
 * @param {string[][]} [hands] Part of the way to the moment.
 */
function showHands(moment, seat, hands = moment.hands) {
  const faces = (/** @type {number} */ each) => hands[each].map((card) => cardFace(card));
  const open = (seat === null ? allSeats() : []).map((each) => {
    const turn = moment.turn === each ? "" : undefined;
    const marks = { "data-seat": each, "data-side": stage.board.sideOf(each), "data-turn": turn };
    return html("li", marks, speaker(each, nameOf(moment, each)), html("span", { class: "cards" }, ...faces(each)));
  });
  find("#hand").hidden = seat === null;
  find("#hand").replaceChildren(...(seat === null ? [] : faces(seat)));
  find("#open-hands").hidden = seat !== null;
  find("#open-hands").replaceChildren(...open);
}
