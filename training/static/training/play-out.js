/** A position played out against the bots. The address holds the moves so far, and the server answers with theirs. */

/** @import { View } from "../games/table/types" */
import { tell } from "../games/table/page.js";
import { Table } from "../games/table/table.js";
import { roundWords } from "../games/table/words.js";
import { embedded, find } from "../site/dom.js";
import { fetchInTime } from "../site/forms.js";
import { t } from "../site/i18n.js";

/** @typedef {{moves: number[], views: View[]}} Game The views are those since the player's last move. */

const BOT_PAUSE_MS = 450;
/** @type {number[]} */
let moves = [];
/** @type {View[]} */
let waiting = [];
let timer = 0;
const table = new Table({ onMove: (_version, move) => send(move.id), onShown, prompt });

/** @param {number[]} made */
function addressOf(made) {
  const address = new URL(location.href);
  address.searchParams.set("moves", made.join("-"));
  return address.href;
}

/** @param {Game} game */
function take(game) {
  ({ moves, views: waiting } = game);
  history.replaceState(null, "", addressOf(moves));
  showNext();
}

function showNext() {
  const view = waiting.shift();
  if (view) table.push(view);
}

function onShown() {
  clearTimeout(timer);
  timer = setTimeout(showNext, BOT_PAUSE_MS);
}

/** @param {number} move */
async function send(move) {
  let error = t("That was not done: there is no connection just now.");
  try {
    const response = await fetchInTime(addressOf([...moves, move]), { headers: { Accept: "application/json" } });
    const answer = await response.json();
    if (response.ok) return take(answer);
    error = answer.error;
  } catch {
    // The move is taken back below.
  }
  tell(error);
  await table.rollBack();
}

/** @param {View} view */
function prompt(view) {
  if (view.winner === null) return undefined;
  const back = find("#to-analysis").getAttribute("href") ?? "";
  return {
    text: roundWords(view.winner, view),
    actions: [
      { label: t("Play again"), run: () => location.assign(find("#table").dataset.again ?? "") },
      { label: t("Analyse"), run: () => location.assign(back), style: /** @type {const} */ ("") },
    ],
  };
}

take(embedded("game"));
