/** The tutorial: the real table, fed with views that the engine worked out when the page was made. */

/** @import { Lesson, Prompt } from "./types" */
import { find } from "../../site/dom.js";
import { t } from "../../site/i18n.js";
import { openSheet, play } from "./page.js";
import { Table } from "./table.js";
import { config } from "./words.js";

const progress = /** @type {HTMLProgressElement} */ (find("#lesson-progress"));
// The address keeps the lesson, for a reload and for a change of language.
const asked = Number(new URLSearchParams(location.search).get("lesson"));
let index = config().lessons[asked - 1] ? asked - 1 : 0;
let version = 0;
/** @type {Lesson["outcomes"][number] | null} */
let outcome = null;

const table = new Table({
  onMove(_version, move) {
    outcome = config().lessons[index].outcomes[move.id];
    table.push({ ...outcome.view, version: ++version });
  },
  onShown() {
    if (!outcome) return;
    if (outcome.right) {
      find("#lesson-text").textContent = config().lessons[index].praise;
      progress.value = index + 1;
    }
    find("#actions button").focus();
  },
  prompt,
});

/** @returns {Prompt | undefined} */
function prompt() {
  if (!outcome) return;
  if (!outcome.right)
    return { text: t("That is legal, but not what we are after."), actions: [{ label: t("Try again"), run: begin }] };
  return { text: t("Well done!"), actions: [{ label: t("Next"), run: next }] };
}

function begin() {
  const lesson = config().lessons[index];
  outcome = null;
  progress.value = index;
  history.replaceState(null, "", index ? `?lesson=${index + 1}` : location.pathname);
  for (const way of document.querySelectorAll("#menu [name=next]"))
    way.setAttribute("value", location.pathname + location.search);
  find("#lesson-title").textContent = lesson.title;
  find("#lesson-text").textContent = lesson.task;
  version += 2; // A gap, so that the table jumps to the new position.
  table.push({ ...lesson.view, version, practice: true });
}

function next() {
  if (index + 1 < config().lessons.length) {
    index++;
    return begin();
  }
  play("win");
  table.stage.confetti(0);
  openSheet("graduation");
}

begin();
