/** The score and the marbles safe in the top bar, and the result in words. */

/** @import { View } from "./types" */
import { find, html } from "../../site/dom.js";
import { t } from "../../site/i18n.js";
import { IS_DUEL, SEATS, seatsOf } from "./geometry.js";
import { marbleIcon } from "./marbles.js";
import { isSafe, readBoard } from "./notation.js";
import { teamWords } from "./words.js";

let drawn = "";

/** @param {View} view */
export function showScore({ seat, score, board }) {
  const safe = readBoard(board).map((cells) => cells.filter(isSafe).length);
  if (drawn === `${seat} ${score} ${safe}`) return;
  drawn = `${seat} ${score} ${safe}`;
  const ours = (seat ?? 0) % 2;
  /** @type {(team: number, words: string) => Node} */
  const label = (team, words) =>
    seat === null
      ? html("span", { class: "pair", role: "img", "aria-label": teamWords(team) }, ...seatsOf(team).map(marbleIcon))
      : html("span", {}, words);
  const points = (/** @type {number} */ team) => html("b", {}, String(score[team]));
  const [us, them] = IS_DUEL ? [t("You"), t("Rival")] : [t("Us"), t("Them")];
  const line = html("span", {}, label(ours, us), points(ours), "–", points(1 - ours), label(1 - ours, them));
  find("#score").replaceChildren(line, safeTally(safe, ours));
}

/**
 * A dot for each marble, lit once it is safe.
 * @param {number[]} safe By colour.
 * @param {number} ours
 */
function safeTally(safe, ours) {
  const [first, second] = [ours, 1 - ours].map((team) => {
    const lit = seatsOf(team).flatMap((colour) => Array(safe[colour]).fill(colour));
    const dots = Array.from({ length: 2 * SEATS.length }, (_, place) => html("i", { "data-seat": lit[place] }));
    return { count: lit.length, row: html("span", {}, html("span", {}, String(lit.length)), ...dots) };
  });
  const words = t("Marbles safe: %(ours)s against %(theirs)s", { ours: first.count, theirs: second.count });
  return html("span", { class: "safe-tally", role: "img", "aria-label": words, title: words }, first.row, second.row);
}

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
  if (IS_DUEL) return seat === winner ? t("You won the duel!") : t("You lost this one");
  return seat % 2 === winner ? t("You won!") : t("They won this one");
}
