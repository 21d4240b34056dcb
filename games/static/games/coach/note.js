/** What the coach says as the replay goes: a mark on each choice, and a note under the board when it stops at an error. */

/** @import { Review, Slip } from "./types" */
import { find, html } from "../../site/dom.js";
import { t } from "../../site/i18n.js";
import { draw, stage } from "../replay/drawing.js";
import { moments } from "../replay/moments.js";
import { replay } from "../replay/replay.js";
import { cardFace } from "../table/words.js";
import { costWords, gradeMark, gradeName, moveWithMarbles } from "./grades.js";
import { listed, moveOf } from "./report.js";

const [note, remark, toggle] = [find("#note"), find("#remark"), find("#show-better")];
let showsBetter = false;

/** @param {Review} review */
export function addNote(review) {
  const current = () => review.errors.find(({ version }) => version === replay.moment.version);
  const earlier = () =>
    listed(review)
      .filter(({ version }) => version < replay.moment.version)
      .pop();
  const later = () => listed(review).find(({ version }) => version > replay.moment.version);

  function show() {
    const error = replay.playing ? undefined : current();
    if (!error && note.contains(document.activeElement)) find("#timeline-graph .plot").focus();
    note.hidden = !error;
    if (!error) return;
    toggle.setAttribute("aria-pressed", String(showsBetter));
    remark.replaceChildren(...(showsBetter ? betterWords(error, review) : errorWords(error, review)));
    find("#try-again").setAttribute("href", `${note.dataset.tryAgain}?at=${error.version}`);
    find("#analyse-error").setAttribute("href", `${find("#analyse").dataset.address}?at=${error.version - 1}`);
    find("#last-error").ariaDisabled = String(!earlier());
    find("#next-error").ariaDisabled = String(!later());
  }

  function reset() {
    showsBetter = false;
    stage.board.markArrows();
    show();
  }

  replay.addEventListener("moment", () => {
    reset();
    markCaption(review, current());
  });
  replay.addEventListener("settings", () => (replay.playing ? reset() : show()));
  replay.addEventListener("drawn", () => {
    const error = current();
    if (error && showsBetter) drawBetter(error);
  });
  toggle.addEventListener("click", () => {
    showsBetter = !showsBetter;
    stage.board.markArrows();
    show();
    replay.watch(replay.seat); // Ends any animation, and draws the moment afresh.
  });
  find("#last-error").addEventListener("click", () => visit(earlier()));
  find("#next-error").addEventListener("click", () => visit(later()));
  addEventListener("keydown", ({ code, ctrlKey, metaKey, altKey, target }) => {
    if (ctrlKey || metaKey || altKey || document.querySelector("dialog[open]")) return;
    if (target instanceof HTMLSelectElement) return;
    if (code === "KeyN" || code === "KeyP") visit(code === "KeyN" ? later() : earlier());
    if (code === "KeyB" && !note.hidden) toggle.click();
  });
  show();
  markCaption(review, current());
}

/** @param {Slip | undefined} error */
function visit(error) {
  if (!error) return;
  replay.pause();
  replay.goTo(error.version, { acted: true });
}

/**
 * The board as it was when the move was chosen.
 * @param {Slip} error
 */
function drawBetter(error) {
  draw(moments[error.version - 2], replay.seat);
  stage.markCircuit([]);
  stage.board.markArrows([moveOf(error), error.grade], [error.better, "best"]);
}

/**
 * A reason is given while the move that it speaks of is on the board.
 * @param {Slip} error
 * @param {Review} review
 */
function errorWords({ grade, lost, version }, { reasons, faults }) {
  const why = faults.includes(version) ? reasons[version] : costWords(lost);
  return [
    gradeMark(grade),
    html("p", {}, html("b", { "data-grade": grade }, gradeName(grade)), html("small", {}, why)),
  ];
}

/**
 * @param {Slip} error
 * @param {Review} review
 */
function betterWords({ better, version }, { reasons, faults, marbles }) {
  const merit = faults.includes(version) ? "" : reasons[version];
  const head = merit ? "" : html("b", { "data-grade": "best" }, t("Better was"));
  const words = merit || moveWithMarbles(better, marbles[version][1]);
  return [cardFace(better.card), html("p", {}, head, html("small", {}, words))];
}

/**
 * @param {Review} review
 * @param {Slip | undefined} error
 */
function markCaption({ losses }, error) {
  const lost = losses[replay.moment.version];
  if (lost === undefined) return;
  const grade = error?.grade ?? (lost ? "good" : "best");
  const marks = { class: "mark", role: "img", "aria-label": gradeName(grade), title: gradeName(grade) };
  find("#caption .card").after(html("span", marks, gradeMark(grade)));
}
