/**
 * Choosing a move, as a pure state machine over the server's legal moves. It knows no rules and draws nothing.
 *
 * The state is a `Pick`. `offer` says what a state shows, and `step` what a tap makes of it. A move is played only by a
 * tap on its own button or on a target that stands for it alone. A tap that may have been meant to look or to count
 * never plays: it shows the move, with a button.
 */

/** @import { Choice, Leg, Move, Offer, Pick, Spot, Tap, View } from "./types" */
import { endOf, faceOf, startOf } from "../notation.js";

const MOST_BUTTONS = 3;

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
 * The state in which a view begins. A card that was lifted while waiting stays lifted, so that one can think ahead.
 * @param {View} view
 * @param {Pick} before
 * @returns {Pick}
 */
export function begin(view, before) {
  const card = isForced(view) ? view.moves[0].card : view.hand.find((held) => held === before.card);
  return card ? { card, unasked: true } : {};
}

/**
 * A move that was set out of turn, as this view lists it: the same card and steps, and just the same kills.
 * @param {Move} plan
 * @param {View} view
 */
export function stillStands(plan, view) {
  /** @param {Move} move */
  const gist = ({ card, kind, legs }) => {
    const steps = legs.map(({ colour, from, to }) => `${colour} ${from} ${to}`);
    const kills = legs.flatMap((leg) => leg.kills.map(({ colour, cell }) => `${colour} ${cell}`));
    return `${card} ${kind} ${steps.sort()} kills ${kills.sort()}`;
  };
  return view.moves.find((move) => gist(move) === gist(plan));
}

/**
 * @param {View} view
 * @param {Pick} pick
 * @returns {Offer}
 */
export function offer(view, pick) {
  const narrowed = narrow(view, pick);
  return { ...narrowed, buttons: buttonsFor(view, pick, narrowed) };
}

/**
 * @param {View} view
 * @param {Pick} pick
 * @param {Tap} tap
 * @returns {Choice}
 */
export function step(view, pick, tap) {
  if ("card" in tap) return tapCard(view, pick, tap.card);
  if ("spot" in tap) return tapSpot(view, pick, tap.spot, Boolean(tap.unsure));
  if ("button" in tap) return offer(view, pick).buttons[tap.button] ?? pick;
  const { card, marble, legs, unasked } = pick;
  if (pick.asking || pick.target) return { card, marble, legs, unasked };
  if (marble) return { card, legs, unasked };
  return legs?.length ? { card, unasked, legs: legs.slice(0, -1) } : {};
}

/**
 * @param {View} view
 * @param {Pick} pick
 * @returns {Omit<Offer, "buttons">}
 */
function narrow(view, pick) {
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
  const offBoard = pick.card && !pick.target ? playable.filter((move) => !move.legs.length) : [];
  return { moves: [...moves, ...offBoard], marbles, targets, marble };
}

/**
 * @param {View} view
 * @param {Pick} pick
 * @param {Omit<Offer, "buttons">} offered
 * @returns {Choice[]}
 */
function buttonsFor(view, pick, { moves, marble }) {
  /** @param {Move} move */
  const carefully = (move) => (harms(move, view) ? { ...pick, other: undefined, asking: move } : move);
  if (pick.asking) return moves;
  const other = pick.other ? [pick.other] : [];
  const offBoard = moves.filter((move) => !move.legs.length);
  if (!(pick.card || pick.target)) return other;
  if (moves.length === 1 && finishes(moves[0], pick) && !(pick.other && harms(moves[0], view))) {
    return [...other, moves[0]]; // The prompt spells this one out, with any warning.
  }
  if (pick.target) return marble && moves.length <= MOST_BUTTONS ? moves.map(carefully) : [];
  return [...other, ...offBoard];
}

/**
 * A card is tapped to be looked at, so only an only move is made by it, and only while that move is on show.
 * @param {View} view
 * @param {Pick} pick
 * @param {string} card
 * @returns {Choice}
 */
function tapCard(view, pick, card) {
  if (pick.card === card) return isForced(view) && view.moves[0].card === card ? view.moves[0] : {};
  if (pick.card || !pick.marble) return { card };
  // The player started from a marble, and perhaps a target. They stand if this card fits them.
  const { marble, target } = pick;
  const fitting = [
    { card, marble, target },
    { card, marble },
  ];
  return fitting.find((next) => narrow(view, next).targets.size) ?? { card };
}

/**
 * @param {View} view
 * @param {Pick} pick
 * @param {Spot} spot Any marble, or a target.
 * @param {boolean} unsure The finger came down well off it, or beside a marble.
 * @returns {Choice}
 */
function tapSpot(view, pick, spot, unsure) {
  const { card, marble, legs, unasked, target } = pick;
  // The place is chosen, and this tap says which marble goes there.
  if (target && !marble && narrow(view, pick).marbles.has(spot)) {
    return settle(view, { card, legs, unasked, target, marble: spot }, !unasked);
  }
  const open = { card, marble, legs, unasked };
  const { marbles, targets } = narrow(view, open);
  const reaching = targets.get(spot);
  const mayBeCounting = (unasked || !card) && (unsure || reaching?.some((move) => landsOnAMarble(move, open)));
  const wasShown = !(target || pick.asking);
  if (!marbles.has(spot)) return reaching ? goTo(view, open, spot, wasShown && !mayBeCounting) : open;
  // A marble that may move is chosen. If the tap could also mean landing on it, a button offers that.
  if (marble === spot) return { card, legs, unasked };
  return { card, legs, unasked, marble: spot, other: reaching && goTo(view, open, spot, true) };
}

/**
 * @param {View} view
 * @param {Pick} pick
 * @param {Spot} spot A target.
 * @param {boolean} mayPlay
 * @returns {Choice}
 */
function goTo(view, pick, spot, mayPlay) {
  const [move] = narrow(view, pick).targets.get(spot) ?? [];
  if (finishes(move, pick)) return settle(view, { ...pick, target: spot }, mayPlay);
  return { card: pick.card, unasked: !mayPlay, legs: [...(pick.legs ?? []), nextLeg(move, pick)] };
}

/**
 * The move, if only one fits and it kills none of the player's own team. Otherwise the state that asks.
 * @param {View} view
 * @param {Pick} pick
 * @param {boolean} mayPlay
 * @returns {Choice}
 */
function settle(view, pick, mayPlay) {
  const { moves } = narrow(view, pick);
  if (moves.length !== 1) return pick;
  return mayPlay && !harms(moves[0], view) ? moves[0] : { ...pick, asking: moves[0] };
}

/** @type {(move: Move, pick: Pick) => boolean} */
const landsOnAMarble = (move, pick) =>
  move.kind === "swap" || nextLeg(move, pick).kills.some((victim) => victim.cell === nextLeg(move, pick).to);

/**
 * Until a card is chosen, the first of each face stands for all that play alike.
 * @param {Move} move
 * @param {View} view
 * @param {Pick} pick
 */
function fitsCard(move, view, pick) {
  const face = faceOf(move.card, view.coloured);
  return move.card === (pick.card ?? view.hand.find((card) => faceOf(card, view.coloured) === face));
}

/**
 * @param {Move} move
 * @returns {Move[]}
 */
function inEveryOrder(move) {
  if (!move.orders) return [move];
  return [move, ...move.orders.map((order) => ({ ...move, legs: order.map((index) => move.legs[index]) }))];
}

/**
 * @param {Move} move
 * @param {Leg[]} legs
 */
function follows(move, legs) {
  return legs.every((leg, index) => move.legs[index]?.from === leg.from && move.legs[index].to === leg.to);
}
