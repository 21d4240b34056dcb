/** Cards, moves, places and reasons as the page shows them and as a screen reader hears them. */

/** @import { Cell, Config, GameEvent, Play, Rating, TableState, View } from "./types" */
import { embedded, html, svg } from "../../site/dom.js";
import { isolate, language, listOf, t, tn } from "../../site/i18n.js";
import { faceOf, isSafe, rankOf, readBoard } from "../notation.js";

/** @returns {Config} What the server says of the table on show. */
export const config = () => embedded("config");

/** Those in play. */
export const allSeats = () => config().sides.map((_, seat) => seat);
export const isDuel = () => config().sides.length === 2;

/** @param {number} team */
export const seatsOf = (team) => allSeats().filter((seat) => seat % 2 === team);

/** @type {(from: number, to: number) => number} */
const stepsBetween = (from, to) => (to - from + config().track.length) % config().track.length;

/** @type {(colour: number, cell: Cell) => number} */
export const stepsFromBase = (colour, cell) =>
  stepsBetween((config().track.length / allSeats().length) * colour, Number(cell));

/** @type {(colour: number, cell: Cell) => number} */
export const stepsToGate = (colour, cell) => stepsBetween(Number(cell), config().gates[colour]);

const COURT = ["K", "Q", "J"];

/**
 * @param {string} card
 * @param {string} [tag]
 */
export function cardFace(card, tag = "span") {
  const suit = rankOf(card) === "X" ? "X" : card.slice(-1);
  return html(
    tag,
    {
      class: "card",
      "data-card": card,
      "data-suit": suit,
      role: tag === "span" ? "img" : undefined,
      "aria-label": tag === "span" ? cardName(card) : undefined,
    },
    html("span", { class: "rank", "aria-hidden": "true" }, rankMark(card)),
    COURT.includes(rankOf(card)) ? emblem("court", rankOf(card)) : "",
    emblem("suit", suit),
    tag === "span" ? "" : html("span", { class: "unseen" }, cardName(card)),
  );
}

/** @type {(style: string, name: string) => SVGElement} */
const emblem = (style, name) => svg("svg", { class: style, "aria-hidden": "true" }, svg("use", { href: `#i-${name}` }));

/** @param {string} card */
export const rankMark = (card) => (rankOf(card) === "X" ? "★" : rankOf(card));

/** @param {string} card */
export function cardName(card) {
  if (rankOf(card) === "X") return t("Joker");
  /** @type {Record<string, string>} */
  const ranks = { A: t("Ace"), K: t("King"), Q: t("Queen"), J: t("Jack") };
  /** @type {Record<string, string>} */
  const suits = { S: t("spades"), H: t("hearts"), D: t("diamonds"), C: t("clubs") };
  return t("%(rank)s of %(suit)s", { rank: ranks[rankOf(card)] ?? rankOf(card), suit: suits[card.slice(-1)] });
}

/** @param {string} card */
export const faceHere = (card) => faceOf(card, config().longPowers[`red ${rankOf(card)}`] ? [rankOf(card)] : []);

/** @param {string} card */
export const powerWords = (card) => config().longPowers[faceHere(card)].join(" · ");

/** @param {number} colour */
export const colourName = (colour) => [t("blue"), t("red"), t("green"), t("yellow")][colour];

/**
 * @param {TableState & {seat: number | null}} view
 * @param {number} seat
 */
export function nameOf(view, seat) {
  return seat === view.seat ? t("You") : (view.seats[seat]?.name[language] ?? t("Empty seat"));
}

/** @param {Play} move */
export function kindWords({ kind, legs }) {
  const steps = legs[0]?.path.length;
  return {
    field: () => t("Field a marble"),
    forward: () => t("Forward %(steps)s", { steps }),
    back: () => t("Back %(steps)s", { steps }),
    swap: () => t("Swap with %(colour)s", { colour: colourName(legs[1].colour) }),
    split: () => t("Split %(parts)s", { parts: legs.map((leg) => leg.path.length).join(" + ") }),
    sweep: () => t("Sweep"),
    push: () => t("Push %(colour)s", { colour: colourName(legs[0].colour) }),
    strike: () => t("Strike"),
    burn: () => t("Burn"),
  }[kind]();
}

/** @param {Play} move */
export function moveWords(move) {
  const killed = move.legs.flatMap((leg) => leg.kills.map((victim) => victim.colour));
  const victims = [...new Set(killed)].map((colour) => {
    const count = killed.filter((other) => other === colour).length;
    const name = colourName(colour);
    return count === 1
      ? name
      : tn("%(count)s %(colour)s marble", "%(count)s %(colour)s marbles", count, { colour: name });
  });
  return [
    kindWords(move),
    victims.length && t("kills %(colours)s", { colours: listOf(victims) }),
    move.legs.some((leg) => isSafe(leg.to) && !isSafe(leg.from)) && t("into the safe zone"),
  ]
    .filter(Boolean)
    .join(t(", "));
}

/**
 * Enough to tell a move from every other without seeing the board.
 * @param {Play} move
 */
export function fullMoveWords(move) {
  const legs = move.legs.map(({ colour, from, to }) =>
    t("%(colour)s: %(from)s, then %(to)s", {
      colour: colourName(colour),
      from: placeWords(colour, from),
      to: placeWords(colour, to),
    }),
  );
  return [moveWords(move), ...legs].join(". ");
}

/**
 * @param {number} colour
 * @param {Cell} cell
 */
export function placeWords(colour, cell) {
  if (cell === "home") return t("at home");
  if (isSafe(cell)) return t("in safe cell %(depth)s", { depth: cell[1] });
  if (!stepsFromBase(colour, cell)) return t("on its base");
  const steps = stepsToGate(colour, cell);
  return steps ? tn("%(count)s step from its gate", "%(count)s steps from its gate", steps) : t("on its gate");
}

/**
 * @param {GameEvent} event
 * @param {View} view
 */
export function eventWords(event, view) {
  switch (event.type) {
    case "move":
      return `${isolate(nameOf(view, event.seat))}: ${cardName(event.card)}. ${moveWords(event)}.`;
    case "fold":
      return `${isolate(nameOf(view, event.seat))}: ${foldWords()}.`;
    case "deal":
      return event.shuffled ? t("The cards are shuffled and dealt.") : t("A new deal.");
    case "round":
      return roundWords(event.team, view);
  }
}

export const foldWords = () => (config().twoFields ? t("Folded: no Ace, King or 2") : t("Folded: no Ace or King"));

/**
 * @param {number} team
 * @param {View} view
 */
export function roundWords(team, view) {
  if (view.seat === null) return t("The round goes to %(team)s", { team: teamWords(team) });
  if (isDuel()) return view.seat === team ? t("You won the round!") : t("Your opponent won the round");
  return view.seat % 2 === team ? t("We won the round!") : t("They won the round");
}

/** @param {number} team */
export const teamWords = (team) => listOf(seatsOf(team).map(colourName));

/** @param {Rating} rating */
export const ratingWords = ({ rating, provisional }) => `${Math.round(rating)}${provisional ? "?" : ""}`;

/** @param {number} change */
export const signed = (change) => `${change < 0 ? "−" : "+"}${Math.abs(Math.round(change))}`;

/** @param {string} reason */
export function reasonWords(reason) {
  /** @type {Record<string, string>} */
  const words = {
    struck: t("You were struck, so you must burn a card."),
    wall: t("The wall is in the way."),
    protected_base: t("A marble on its own base is in the way."),
    own_marble: t("A marble cannot pass its own colour."),
    own_team: isDuel() ? t("Your own marble is in the way.") : t("Your own team is in the way."),
    red_jack: t("A red Jack does not swap here, and no marble can go forward 11."),
    black_queen: t("Only a red Queen strikes here. This one needs a marble on the track."),
    gate_blocked: t("A marble on your gate blocks the way in."),
    passes_two: t("That would pass two marbles, and a move may pass only one."),
    safe_zone_blocked: t("A marble in the safe zone is in the way."),
    base_taken: t("Your own marble is on the base."),
    too_many_steps: t("Too many steps for the safe zone."),
    swap_protected: t("A marble on its base or at the front of a wall cannot swap."),
    nothing_to_swap: t("There is no marble that can be swapped."),
    home_empty: t("No marble is left at home."),
    no_marble_out: t("You need a marble on the track for this card."),
  };
  return words[reason] ?? t("This card has no move.");
}

/** @param {View} view Gives a line for each colour. */
export function positionWords(view) {
  return allSeats().map((colour) => {
    const places = listOf(readBoard(view.board)[colour].map((cell) => placeWords(colour, cell))) || t("all at home");
    return `${isolate(nameOf(view, colour))} (${colourName(colour)}): ${places}`;
  });
}

/** @param {View} view */
export const hasEnded = ({ status }) => status === "finished" || status === "abandoned" || status === "void";

/**
 * The team that went through without playing, if one did.
 * @param {View} view
 */
export const walkoverOf = ({ seats }) => [0, 1].find((team) => seats[team]?.has_walkover) ?? null;

/** @param {View} view */
export function resultWords(view) {
  const { seat, winner, status } = view;
  const through = walkoverOf(view);
  if (through !== null) {
    if (seat === null) return t("A walkover for %(team)s", { team: teamWords(through) });
    return seat % 2 === through ? t("You win by walkover") : t("You lost by walkover");
  }
  if (status === "void") return t("The match was called off");
  if (winner === null) return t("The match was abandoned");
  if (seat === null) return t("Victory for %(team)s", { team: teamWords(winner) });
  if (isDuel()) return seat === winner ? t("You won the duel!") : t("You lost this one");
  return seat % 2 === winner ? t("You won!") : t("They won this one");
}

/** @param {View} view */
export const isVoided = ({ seats }) => seats.some((occupant) => occupant?.rating?.taken_back === "voided");

/** @param {View} view */
export const hasLeft = ({ seat, seats, winner }) => winner !== null && seat !== null && Boolean(seats[seat]?.abandoned);

/** @param {View} view */
export function outcomeWords(view) {
  if (isVoided(view)) return t("This result was cancelled");
  return hasLeft(view) ? t("You left this match") : resultWords(view);
}
