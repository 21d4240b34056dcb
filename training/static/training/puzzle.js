/** A puzzle on the real table. The server judges each try, and gives the answer only when the attempt is over. */

/** @import { Action, View } from "../games/table/types" */
import { gradeMark } from "../games/coach/grades.js";
import { openSheet, play, tell } from "../games/table/page.js";
import { Table } from "../games/table/table.js";
import { signed } from "../games/table/words.js";
import { embedded, find, html, write } from "../site/dom.js";
import { fetchInTime, sendForm } from "../site/forms.js";
import { isolate, t, tn } from "../site/i18n.js";

/**
 * @typedef {object} State The fields from `solved` on come once the attempt is over.
 * @property {number} tries_left
 * @property {number} rating
 * @property {number} change
 * @property {string | null} day On which it counts as the daily puzzle, if it does.
 * @property {boolean} [right] Of the try that has just been made.
 * @property {boolean} [solved]
 * @property {number} [answer]
 * @property {string} [theme]
 * @property {string} [reason]
 * @property {string} [analysis] Its address on the analysis board.
 * @property {string} [outcome] For a player's own mistake: whether it will come back.
 * @property {string} [marks] For the daily puzzle.
 * @property {number} [streak]
 */

/** @type {{view: View, state: State}} */
const task = embedded("task");
const { view } = task;
let { state } = task;
const { day } = state;
const form = /** @type {HTMLFormElement} */ (find("#puzzle"));
const remark = find("#remark");
let isResting = state.answer !== undefined; // Over, with the answer on show.
const table = new Table({
  onMove: (_version, move) => send(move.id),
  prompt: () => (isResting ? lastPrompt() : undefined),
});

/**
 * @param {"task" | "best" | "mistake"} tone
 * @param {string} head
 * @param {string} detail
 */
function say(tone, head, detail) {
  const words = html("p", {}, html("b", { "data-grade": tone }, head), html("small", {}, detail));
  remark.dataset.verdict = tone;
  remark.replaceChildren(tone === "task" ? "" : gradeMark(tone), words);
}

const triesLeft = () => tn("%(count)s try left.", "%(count)s tries left.", state.tries_left);

/** It was the daily puzzle when the page was opened, and its day has passed. */
const isLate = () => Boolean(day) && state.day !== day;
const lateWords = () => (isLate() ? t("There is a new daily puzzle, so this one does not count for your streak.") : "");
const goToToday = () => location.assign(form.dataset.daily ?? "");

/** The day may have changed, or the puzzle been tried on another page. */
async function catchUp() {
  const asked = state;
  const response = await fetchInTime(form.action, { headers: { Accept: "application/json" } });
  /** @type {State} */
  const now = await response.json();
  if (!response.ok || state !== asked || form.hasAttribute("aria-busy")) return;
  if (state.day && now.day !== state.day) goToToday();
  else if (now.tries_left !== state.tries_left || now.solved !== state.solved) location.reload();
}

/** @param {number | null} move Null gives up. */
async function send(move) {
  find("[name=move]", form).setAttribute("value", String(move ?? ""));
  find("[name=give_up]", form).setAttribute("value", move === null ? "on" : "");
  table.chooser.say({ text: t("Asking the coach…") });
  const outcome = await sendForm(form);
  /** @type {State | null} */
  const answer = outcome.ok ? await outcome.response.json().catch(() => null) : null;
  if (!answer) {
    tell((!outcome.ok && outcome.error) || t("That was not done: there is no connection just now."));
    return again();
  }
  state = answer;
  if (isLate()) write(find("#puzzle-title"), t("An earlier day’s puzzle"));
  if (state.answer === undefined) return missed();
  if (state.right) play("safe");
  conclude(Boolean(state.right));
}

function missed() {
  say("mistake", t("There is a better move"), triesLeft());
  /** @type {Action[]} */
  const actions = [
    { label: t("Try again"), run: again },
    { label: t("Show the answer"), run: giveUp, style: "" },
  ];
  table.chooser.say({ text: lateWords(), actions });
  find("#actions button").focus();
}

function giveUp() {
  if (!state.day || confirm(t("Show the answer? Today’s puzzle then counts as missed."))) send(null);
}

async function again() {
  say("task", t("Find the best move"), triesLeft());
  await table.rollBack();
  table.chooser.draw();
  find("#hand button").focus();
}

/** @param {boolean} isOnTheBoard The answer has just been played. */
async function conclude(isOnTheBoard) {
  const head = state.solved ? t("Solved!") : t("The answer:");
  say("best", `${head} ${state.theme}`, state.reason ?? "");
  isResting = true;
  Object.assign(find("#analyse"), { href: state.analysis, hidden: false });
  if (!isOnTheBoard) {
    await table.rollBack();
    table.chooser.suggest(view.version, state.answer ?? 0);
  }
  table.chooser.say(lastPrompt());
  find("#actions button").focus();
}

const lastPrompt = () => ({ text: state.outcome ?? (lateWords() || ratingWords()), actions: waysOn() });

function ratingWords() {
  const change = isolate(signed(state.change));
  if (state.solved && state.change < 0) return t("Puzzle rating %(change)s: only the first try counts.", { change });
  return state.change ? t("Puzzle rating %(change)s", { change }) : "";
}

/** @returns {Action[]} */
function waysOn() {
  const next = { label: t("Next puzzle"), run: () => location.assign(form.dataset.next ?? "") };
  if (isLate()) return [{ label: t("Today’s puzzle"), run: goToToday }];
  const isDaily = state.marks && document.querySelector("#daily-result");
  return isDaily
    ? [
        { label: t("Share my result"), run: showDaily },
        { ...next, style: "" },
      ]
    : [next];
}

function showDaily() {
  const streak = state.streak ? tn("%(count)s day in a row", "%(count)s days in a row", state.streak) : "";
  const share = find("#share-daily");
  write(find("#daily-marks"), state.marks ?? "");
  write(find("#daily-streak"), streak);
  share.dataset.text = [share.dataset.heading, state.marks, streak && `🔥 ${streak}`].filter(Boolean).join("\n");
  find("#daily-result").toggleAttribute("data-won", state.solved);
  openSheet("daily-result");
}

form.addEventListener("refresh", () => catchUp().catch(() => {}));
say("task", t("Find the best move"), triesLeft());
table.push(view);
if (isResting) setTimeout(conclude, 0, false);
