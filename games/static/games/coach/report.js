/** The review's sheet: each player's accuracy, their errors, and luck against skill. */

/** @import { MoveEvent } from "../table/types" */
/** @import { Review, Slip } from "./types" */
import { button, find, html } from "../../site/dom.js";
import { t } from "../../site/i18n.js";
import { moments } from "../replay/moments.js";
import { replay } from "../replay/replay.js";
import { closeSheets } from "../table/page.js";
import { pairOf, speaker } from "../table/parts.js";
import { cardFace, nameOf, teamWords } from "../table/words.js";
import { GRADES, gradeMark, gradeName, moveWithMarbles, percent } from "./grades.js";
import { OURS } from "./graph.js";

const MOSTLY = 65; // Percent.
const list = find("#review-errors");
const ownSeat = find("#review").dataset.ownSeat;
/** Whose errors are listed. Null lists everybody's. */
let chosen = ownSeat ? Number(ownSeat) : null;

/** @param {number} seat */
const who = (seat) => speaker(seat, nameOf(moments[0], seat));

/** @param {{version: number}} error */
export const moveOf = ({ version }) => /** @type {MoveEvent} */ (moments[version - 1].events[0]);

/** @param {Review} review */
export const listed = ({ errors }) => errors.filter(({ seat }) => chosen === null || seat === chosen);

/** @param {Review} review */
export function showReport(review) {
  const seats = [OURS, 1 - OURS, OURS + 2, 3 - OURS].filter((seat) => review.players[seat]);
  find("#review-players").replaceChildren(...seats.map((seat) => html("li", {}, tile(review, seat))));
  showErrors(review);
  showLuck(review);
  find("#review-outdated").hidden = !review.outdated;
  replay.addEventListener("moment", markCurrent);
}

/**
 * @param {Review} review
 * @param {number} seat
 */
function tile(review, seat) {
  const { accuracy, grades } = review.players[seat];
  const made = button("", "", () => {
    chosen = chosen === seat ? null : seat;
    showErrors(review);
  });
  const counts = GRADES.map((grade) => {
    const marks = { role: "img", "aria-label": `${gradeName(grade)}: ${grades[grade]}`, "data-count": grades[grade] };
    return html("span", marks, gradeMark(grade), String(grades[grade]));
  });
  const figure = html("b", { dir: "ltr" }, accuracy === null ? "–" : percent(accuracy));
  made.append(who(seat), figure, html("span", { class: "meter" }), html("span", { class: "counts" }, ...counts));
  made.dataset.seat = String(seat);
  made.style.setProperty("--part", percent(accuracy ?? 0));
  return made;
}

/** @param {Review} review */
function showErrors(review) {
  for (const each of find("#review-players").querySelectorAll("button")) {
    each.ariaPressed = String(each.dataset.seat === String(chosen));
  }
  find("#review-whose").replaceChildren(chosen === null ? t("All players") : who(chosen));
  list.replaceChildren(...listed(review).map((error) => html("li", {}, line(review, error))));
  const praised = review.best_moves.filter(({ seat }) => chosen === null || seat === chosen);
  find("#review-praise").hidden = !praised.length;
  find("#review-best").replaceChildren(...praised.map((move) => html("li", {}, line(review, move))));
  markCurrent();
}

/**
 * @param {Review} review
 * @param {Pick<Slip, "version" | "seat"> & Partial<Slip>} error Or, with no grade, a best move.
 */
function line({ reasons, marbles }, error) {
  const move = moveOf(error);
  const grade = error.grade ?? "best";
  const why = reasons[error.version] ? html("small", { class: "why" }, reasons[error.version]) : "";
  const made = button("", "", () => {
    closeSheets();
    replay.pause();
    replay.goTo(error.version, { acted: true });
  });
  const head = html("span", { class: "head" }, html("b", {}, gradeName(grade)), chosen === null ? who(error.seat) : "");
  made.append(
    gradeMark(grade),
    cardFace(move.card),
    html("span", { class: "what" }, head, html("small", {}, moveWithMarbles(move, marbles[error.version][0])), why),
    error.lost ? html("span", { class: "lost", dir: "ltr" }, `−${Math.floor(error.lost)}`) : "",
  );
  Object.assign(made.dataset, { version: error.version, grade });
  return made;
}

function markCurrent() {
  for (const each of list.querySelectorAll("button")) {
    each.ariaCurrent = each.dataset.version === String(replay.moment.version) ? "step" : null;
  }
}

/** @param {Review} review */
function showLuck({ luck: { cards, choices, share } }) {
  const [lucky, skilful] = [cards, choices].map((points) => (points > 0 ? 0 : 1));
  const teams = { lucky: teamWords(lucky), skilful: teamWords(skilful) };
  let headline = t("The cards and the choices both mattered.");
  if (share >= MOSTLY) headline = t("It came down mostly to the cards.");
  if (share <= 100 - MOSTLY) headline = t("It came down mostly to the choices.");
  let story = t("Luck favoured %(lucky)s, but the better choices came from %(skilful)s.", teams);
  if (lucky === skilful) story = t("Luck favoured %(lucky)s, who also chose better.", teams);
  if (Math.abs(cards) < 1) story = t("Luck was even, and the better choices came from %(skilful)s.", teams);
  if (Math.abs(choices) < 1) story = t("Luck favoured %(lucky)s, and both sides chose equally well.", teams);
  const isEven = Math.max(Math.abs(cards), Math.abs(choices)) < 1;
  if (isEven) [headline, story] = [t("Neither side had the edge."), ""];
  find("#luck").hidden = isEven; // There is nothing to share out.
  find("#luck-words").replaceChildren(html("b", {}, headline), " ", story);

  /** @type {(id: string, team: number, points: number, part: number) => void} */
  const show = (id, team, points, part) => {
    find(`${id} b`).replaceChildren(percent(part));
    find(`${id} .favoured`).replaceChildren(Math.abs(points) < 1 ? "" : pairOf(team));
  };
  show("#luck-cards", lucky, cards, Math.round(share));
  show("#luck-choices", skilful, choices, 100 - Math.round(share));
  find("#luck").style.setProperty("--part", percent(share));
}
