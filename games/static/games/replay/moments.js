/** The match as a list of moments, made from what the server wrote into the page. */

/** @import { GameEvent, MoveEvent, View } from "../table/types" */
import { embedded } from "../../site/dom.js";

/**
 * A spectator's view of one version of the match, with every hand.
 * @typedef {View & {hands: string[][], round: number, lastMove: MoveEvent | null, events: {by?: string}[]}} Moment
 */

/**
 * @type {Pick<View, "status" | "winner" | "seats"> & {
 *   moments: Pick<View, "events" | "turn" | "board" | "colours" | "walls" | "protected">[],
 *   at: number, seat: number | null, bottom: number,
 * }}
 */
export const recorded = embedded("replay");

/** @type {Pick<Moment, "hands" | "fire" | "score" | "dealer" | "round" | "lastMove">} */
let running = { hands: [], fire: [], score: [0, 0], dealer: 0, round: 1, lastMove: null };

/** Version N is at index N - 1. */
export const moments = recorded.moments.map((fields, index) => {
  running = fields.events.reduce(after, running);
  const isLast = index === recorded.moments.length - 1;
  return /** @type {Moment} */ ({
    ...fields,
    ...running,
    version: index + 1,
    status: isLast ? recorded.status : "playing",
    winner: isLast ? recorded.winner : null,
    seats: recorded.seats,
    hand_sizes: running.hands.map((hand) => hand.length),
    struck: fields.events.some((event) => event.type === "move" && event.kind === "strike"),
    seat: null,
    hand: [],
    moves: [],
    dead: {},
    revision: 0,
    clock: null,
    rematch: [],
  });
});

/** @param {Moment} moment */
export const victimsOf = (moment) =>
  moment.events.flatMap((event) => (event.type === "move" ? event.legs.flatMap((leg) => leg.kills) : []));

export const kills = moments.filter((moment) => victimsOf(moment).length);
export const roundStarts = moments.filter((moment, index) => moment.round !== moments[index - 1]?.round);

/**
 * @param {typeof running} table
 * @param {GameEvent} event
 * @returns {typeof running}
 */
export function after(table, event) {
  if (event.type === "round") return { ...table, score: event.score };
  if (event.type === "deal") {
    const { hands, dealer, shuffled } = event;
    const round = table.score[0] + table.score[1] + 1;
    const lastMove = round === table.round ? table.lastMove : null;
    return { ...table, hands, dealer, round, lastMove, fire: shuffled ? [] : table.fire };
  }
  const spent = event.type === "fold" ? event.cards : [event.card];
  return {
    ...table,
    hands: table.hands.map((hand) => hand.filter((card) => !spent.includes(card))),
    fire: [...table.fire, ...spent],
    lastMove: event.type === "move" && event.legs.length ? event : table.lastMove,
  };
}
