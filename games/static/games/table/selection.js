/**
 * Choosing a move by taps. These are pure functions over the server's list of legal moves: they know no rules,
 * only how to narrow the list until one move is left.
 */

/** @import { Leg, Move, Pick, Spot, View } from "./types" */
import { rankOf } from "./cards.js";
import { endOf, startOf } from "./geometry.js";

/**
 * @typedef {object} Offer What can be tapped next.
 * @property {Move[]} moves Those that still fit.
 * @property {Map<Spot, Leg>} marbles
 * @property {Map<Spot, Move[]>} targets
 * @property {Spot} [marble] The marble that moves, once that is known.
 */

/** @type {(move: Move, pick: Pick) => Leg} */
export const nextLeg = (move, pick) => move.legs[pick.legs?.length ?? 0];

/** @type {(move: Move, pick: Pick) => boolean} */
export const finishes = (move, pick) => move.kind !== "split" || move.legs.length === (pick.legs?.length ?? 0) + 1;

/** @param {View} view */
export const isForced = (view) => view.moves.length === 1 && !view.practice;

/** @type {(move: Move, view: View) => boolean} */
export const harms = (move, view) =>
  move.legs.some((leg) => leg.kills.some((victim) => victim.colour % 2 === (view.seat ?? 0) % 2));

/**
 * @param {View} view
 * @param {Pick} pick
 * @returns {Offer}
 */
export function offer(view, pick) {
  if (pick.asking) return { moves: [pick.asking], marbles: new Map(), targets: new Map() };
  const playable = view.moves
    .filter((move) => fitsCard(move, view, pick))
    .flatMap(inEveryOrder)
    .filter((move) => follows(move, pick.legs ?? []));
  const onBoard = playable.filter(
    (move) =>
      nextLeg(move, pick) && (!pick.target || (endOf(nextLeg(move, pick)) === pick.target && finishes(move, pick))),
  );
  const marbles = new Map(onBoard.map((move) => [startOf(nextLeg(move, pick)), nextLeg(move, pick)]));
  const marble = pick.marble ?? (pick.card && marbles.size === 1 ? [...marbles.keys()][0] : undefined);
  const moves = onBoard.filter((move) => !marble || startOf(nextLeg(move, pick)) === marble);

  /** @type {Map<Spot, Move[]>} */
  const targets = new Map();
  for (const move of pick.card || marble ? moves : []) {
    // The parts of a seven would crowd the board, so they wait until both the card and the marble are known.
    if (!finishes(move, pick) && !(pick.card && marble)) continue;
    const spot = endOf(nextLeg(move, pick));
    targets.set(spot, [...(targets.get(spot) ?? []), move]);
  }
  const offBoard = pick.card && !pick.marble && !pick.target ? playable.filter((move) => !move.legs.length) : [];
  return { moves: [...moves, ...offBoard], marbles, targets, marble };
}

/**
 * @param {View} view
 * @param {Pick} pick
 * @param {string} card
 * @returns {Pick | Move}
 */
export function tapCard(view, pick, card) {
  if (isForced(view) && view.moves[0].card === card) return view.moves[0];
  if (pick.card === card) return {};
  if (pick.card || !pick.marble) return { card };
  // The player started from a marble, and perhaps a target. They stand if this card fits them.
  if (pick.target && offer(view, { ...pick, card }).moves.length) return settle(view, { ...pick, card });
  const withMarble = { card, marble: pick.marble };
  return offer(view, withMarble).moves.length ? withMarble : { card };
}

/**
 * @param {View} view
 * @param {Pick} pick
 * @param {Spot} spot A marble or a target that is on offer.
 * @returns {Pick | Move}
 */
export function tapSpot(view, pick, spot) {
  const { marbles, targets, marble } = offer(view, pick);
  const reaching = targets.get(spot);
  // A cell can hold one marble that may move and be the target of another. Until one is chosen, it is the marble.
  if (reaching && (marble || !marbles.has(spot))) {
    if (finishes(reaching[0], pick)) return settle(view, { ...pick, target: spot });
    return { card: pick.card, legs: [...(pick.legs ?? []), nextLeg(reaching[0], pick)] };
  }
  if (pick.target) return settle(view, { ...pick, marble: spot });
  return { ...pick, marble: pick.marble === spot ? undefined : spot };
}

/**
 * One step back.
 * @param {Pick} pick
 * @returns {Pick}
 */
export function takeBack({ card, marble, target, legs, asking }) {
  if (asking || target) return { card, marble, legs };
  if (marble) return { card, legs };
  return legs?.length ? { card, legs: legs.slice(0, -1) } : {};
}

/**
 * The move, if only one fits; one that kills the player's own team asks first.
 * @param {View} view
 * @param {Pick} pick
 * @returns {Pick | Move}
 */
function settle(view, pick) {
  const { moves } = offer(view, pick);
  if (moves.length !== 1) return pick;
  return harms(moves[0], view) && !isForced(view) ? { ...pick, asking: moves[0] } : moves[0];
}

/**
 * Until a card is chosen, the first of each rank stands for all of that rank.
 * @param {Move} move
 * @param {View} view
 * @param {Pick} pick
 */
function fitsCard(move, view, pick) {
  return move.card === (pick.card ?? view.hand.find((card) => rankOf(card) === rankOf(move.card)));
}

/**
 * @param {Move} move
 * @returns {Move[]}
 */
function inEveryOrder(move) {
  return [move, ...(move.orders ?? []).map((order) => ({ ...move, legs: order.map((index) => move.legs[index]) }))];
}

/**
 * @param {Move} move
 * @param {Leg[]} legs
 */
function follows(move, legs) {
  return legs.every((leg, index) => move.legs[index]?.from === leg.from && move.legs[index].to === leg.to);
}
