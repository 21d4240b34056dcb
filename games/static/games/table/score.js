/** The score in the top bar, and the result at the end. */

/** @import { View } from "./types" */
import { find, html, write } from "../../site/dom.js";
import { isolate, listOf, t } from "../../site/i18n.js";
import { speaker } from "./log.js";
import { marbleIcon } from "./marbles.js";
import { nameOf, teamWords } from "./words.js";

let drawn = "";

/** @param {View} view */
export function showScore({ seat, score }) {
  if (drawn === `${seat} ${score}`) return;
  drawn = `${seat} ${score}`;
  const ours = (seat ?? 0) % 2;
  /** @type {(team: number, words: string) => Node} */
  const label = (team, words) =>
    seat === null
      ? html(
          "span",
          { class: "pair", role: "img", "aria-label": teamWords(team) },
          marbleIcon(team),
          marbleIcon(team + 2),
        )
      : html("span", {}, words);
  const points = (/** @type {number} */ team) => html("b", {}, String(score[team]));
  find("#score").replaceChildren(label(ours, t("Us")), points(ours), "–", points(1 - ours), label(1 - ours, t("Them")));
}

/** @param {View} view */
export function resultWords({ seat, winner }) {
  if (winner === null) return t("The match was abandoned");
  if (seat === null) return t("Victory for %(team)s", { team: teamWords(winner) });
  return seat % 2 === winner ? t("You won!") : t("They won this one");
}

/** @param {View} view */
export function fillResult(view) {
  const { seat, winner, score, rematch } = view;
  find("#result").toggleAttribute("data-won", winner !== null && (seat === null || seat % 2 === winner));
  write(find("#result-title"), resultWords(view));
  const first = winner ?? 0;
  find("#teams").replaceChildren(
    ...[first, 1 - first].map((team) =>
      html(
        "li",
        { "data-won": team === winner ? "" : undefined },
        ...[team, team + 2].map((member) => speaker(member, nameOf(view, member))),
        html("b", {}, String(score[team])),
      ),
    ),
  );
  const names = rematch.filter((other) => other !== seat).map((other) => isolate(nameOf(view, other)));
  write(find("#rematch-note"), names.length ? t("Ready for a rematch: %(names)s", { names: listOf(names) }) : "");
}
