/** Reading the server's cards, cells and boards. Nothing here touches the page. */

/** @import { Cell, Leg, Spot } from "./table/types" */

/** @param {Cell} cell */
export const isSafe = (cell) => cell.startsWith("S");

/** @type {(colour: number, cell: Cell) => Spot} */
export const spotOf = (colour, cell) => (cell === "home" || isSafe(cell) ? `${cell}@${colour}` : cell);

/**
 * @param {string} position
 * @param {Leg[]} [legs] To count as made.
 * @returns {Cell[][]} For each colour, its marbles that are out of home.
 */
export function readBoard(position, legs = []) {
  const cells = position.split("/").map((group) => (group === "-" ? [] : group.split(",")));
  for (const leg of legs) {
    for (const { colour, cell } of [...leg.kills, { colour: leg.colour, cell: leg.from }]) {
      cells[colour] = cells[colour].filter((other) => other !== cell);
    }
    if (leg.to !== "home") cells[leg.colour].push(leg.to);
  }
  return cells;
}

/**
 * The legs that take these back.
 * @param {Leg[]} legs
 * @returns {Leg[]}
 */
export const undoing = (legs) =>
  [...legs]
    .reverse()
    .flatMap(({ colour, from, to, kills }) => [
      { colour, from: to, to: from, path: [], kills: [] },
      ...kills.map((victim) => ({ colour: victim.colour, from: "home", to: victim.cell, path: [], kills: [] })),
    ]);

/** @param {string} card */
export const rankOf = (card) => card.slice(0, -1);

/**
 * What the rules see of a card: its rank or, where its colour matters, "red J" or "red Q".
 * @param {string} card
 * @param {string[]} [coloured] The ranks whose colour matters.
 */
export const faceOf = (card, coloured = []) =>
  coloured.includes(rankOf(card)) && /[HD]$/.test(card) ? `red ${rankOf(card)}` : rankOf(card);

/** @param {Leg} leg */
export const startOf = (leg) => spotOf(leg.colour, leg.from);

/** @param {Leg} leg */
export const endOf = (leg) => spotOf(leg.colour, leg.to);
