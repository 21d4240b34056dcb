/** "Try again": the real table as one player saw it, with the coach's verdict on whatever is played. */

/** @import { Action, Move } from "../table/types" */
/** @import { Exercise, Verdict } from "./types" */
import { embedded, find, html } from "../../site/dom.js";
import { t } from "../../site/i18n.js";
import { Table } from "../table/table.js";
import { cardFace } from "../table/words.js";
import { costWords, gradeMark, gradeName, moveWithMarbles } from "./grades.js";

/** @type {Exercise} */
const { view, verdicts, marbles, grade, reason, reason_is_fault, next } = embedded("exercise");
const remark = find("#remark");
const moveThat = (/** @type {"best" | "played"} */ was) => view.moves.find(({ id }) => verdicts[id]?.[was]);
const table = new Table({ onMove: (_version, move) => judge(move) });

/**
 * @param {string} tone
 * @param {Node | string} mark
 * @param {string} head
 * @param {string} detail
 */
function say(tone, mark, head, detail) {
  remark.dataset.verdict = tone;
  remark.replaceChildren(mark, html("p", {}, html("b", { "data-grade": tone }, head), html("small", {}, detail)));
}

function setTask() {
  const played = moveThat("played");
  const detail = played
    ? t("In the match: %(move)s", { move: `${moveWithMarbles(played, marbles[played.id])} (${gradeName(grade)})` })
    : "";
  say("task", played ? cardFace(played.card) : "", t("Find a better move"), detail);
}

async function again() {
  setTask();
  await table.rollBack();
  find("#hand button").focus();
}

async function reveal() {
  await again();
  const best = moveThat("best");
  if (best) table.chooser.suggest(view.version, best.id);
}

/** @param {Move} move */
function judge(move) {
  const verdict = verdicts[move.id];
  const tone = verdict && (verdict.grade ?? (verdict.lost ? "good" : "best"));
  if (verdict && tone) say(tone, gradeMark(tone), gradeName(tone), detailOf(verdict));
  else say("task", "", t("The coach has no opinion of this move."), "");

  const onwards = next ? `?at=${next}` : String(find("#to-review").getAttribute("href"));
  /** @type {Action} */
  const leave = { label: next ? t("Next") : t("Back to the review"), run: () => location.replace(onwards) };
  /** @type {Action} */
  const retry = { label: t("Try again"), run: again };
  /** @type {Action} */
  const answer = { label: t("Show the best"), run: reveal, style: "" };
  /** @type {Action[]} */
  const actions = tone === "best" ? [leave, { ...retry, style: "" }] : [tone === "good" ? leave : retry, answer];
  table.chooser.say({ text: "", actions });
  find("#actions button").focus();
}

/** @param {Verdict} verdict */
function detailOf({ lost, played, best }) {
  if (reason && (reason_is_fault ? played : best)) return reason;
  if (played) return t("That is the move that was played.");
  if (!lost) return t("That is just what the coach would play.");
  return lost < 1 ? t("It is all but as good as the best.") : costWords(lost);
}

// Whoever sat here in the match, the reader does now.
const seats = view.seats.map((occupant, seat) => occupant && { ...occupant, bot: occupant.bot && seat !== view.seat });
setTask();
table.push({ ...view, seats });
