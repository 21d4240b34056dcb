/** The sheet that ends a match: who won, the score, and what it did to each rating. */

/** @import { Company } from "./company.js" */
/** @import { View } from "./types" */
import { button, find, html, write } from "../../site/dom.js";
import { fetchInTime } from "../../site/forms.js";
import { isolate, listOf, t } from "../../site/i18n.js";
import { portrait } from "./company.js";
import { openSheet } from "./page.js";
import {
  config,
  hasLeft,
  isDuel,
  isVoided,
  nameOf,
  outcomeWords,
  ratingWords,
  seatsOf,
  signed,
  walkoverOf,
} from "./words.js";

export class Result {
  #wasOpened = false;
  #hasHighlights = false;

  /** @param {Company} company */
  constructor(company) {
    this.company = company;
  }

  /** @param {View} view */
  show(view) {
    const { seat, seats, winner, score, rematch } = view;
    const through = winner ?? walkoverOf(view);
    const counts = !(isVoided(view) || hasLeft(view));
    find("#result").toggleAttribute("data-won", counts && through !== null && (seat === null || seat % 2 === through));
    write(find("#result-title"), outcomeWords(view));
    write(find("#result-note"), endingWords(view));
    const first = through ?? 0;
    find("#teams").replaceChildren(
      ...[first, 1 - first].map((team) =>
        html(
          "li",
          { "data-won": team === through && !isVoided(view) ? "" : undefined },
          ...seatsOf(team).map((member) => row(view, member, this.company)),
          html("b", {}, String(score[team])),
        ),
      ),
    );
    const names = rematch.filter((other) => other !== seat).map((other) => isolate(nameOf(view, other)));
    write(find("#rematch-note"), names.length ? t("Ready for a rematch: %(names)s", { names: listOf(names) }) : "");
    const wasDealt = view.fire.length > 0 || view.hand_sizes.some(Boolean);
    for (const link of document.querySelectorAll("[data-once-dealt]")) link.toggleAttribute("hidden", !wasDealt);
    const next = document.querySelector("#next-rival");
    const hasClimbed = Boolean(next) && winner === 0 && !seats[0]?.took_hint;
    next?.toggleAttribute("hidden", !hasClimbed);
    document.querySelector("#same-rival")?.toggleAttribute("hidden", hasClimbed);
    find("#picture-opener").hidden = winner === null;
    if (winner !== null) this.#addHighlights();
    if (winner !== null && seat !== null && !this.#wasOpened) addAccuracy(seat, find("#own-accuracy"));
    if (!this.#wasOpened) openSheet("result");
    this.#wasOpened = true;
  }

  /** They and the picture are extras, so the result does not wait for them. */
  async #addHighlights() {
    if (this.#hasHighlights) return;
    this.#hasHighlights = true;
    const [list, sheet, opener] = ["#highlights", "#picture", "#picture-opener"].map((part) => find(part));
    try {
      const [response] = await Promise.all([fetchInTime(list.dataset.from ?? ""), import("../picture.js")]);
      /** @type {{highlights: string[], picture: string}} */
      const { highlights, picture } = await response.json();
      list.replaceChildren(...highlights.map((line) => html("li", {}, line)));
      sheet.dataset.picture = picture;
      opener.removeAttribute("disabled");
    } catch {
      this.#hasHighlights = false;
    }
  }
}

/**
 * The coach reviews a match when the site has time, which is usually within seconds.
 * @param {number} seat
 * @param {HTMLElement} line
 */
async function addAccuracy(seat, line) {
  for (let wait = 2000; wait < 30_000 && line.isConnected; wait *= 1.5) {
    const answer = await fetchInTime(line.dataset.address ?? "")
      .then((response) => response.json())
      .catch(() => null);
    const accuracy = answer?.accuracy?.[seat];
    if (typeof accuracy === "number")
      write(line, t("Your accuracy: %(percent)s", { percent: isolate(`${Math.round(accuracy)}%`) }));
    if (answer?.accuracy) return;
    await new Promise((resolve) => setTimeout(resolve, wait));
  }
}

/** @param {View} view */
function endingWords(view) {
  const { status, resigned, seat, seats, winner } = view;
  if (status === "void" && config().policy.rated) return t("Nobody’s rating has changed.");
  if (status === "void") return seats.some((occupant) => occupant?.abandoned) ? t("Not everybody came in time.") : "";
  if (isVoided(view)) return t("A moderator cancelled it, so it counts for nobody’s rating.");
  if (hasLeft(view)) return t("Leaving counts as a loss, whoever wins.");
  if (seat !== null && seats[seat]?.rating?.taken_back) return t("The points that you lost here were given back.");
  if (seats[0]?.took_hint && winner === 0) return t("Won with a hint, so it does not count.");
  if (seat !== null && seats[seat]?.rating?.unearned)
    return t("It was given up in the first deal, so the win earns no points.");
  if (!resigned) return "";
  if (isDuel()) {
    if (seats.some((occupant) => occupant?.abandoned)) return t("The duel goes to the player who stayed.");
    if (seat === null) return t("The loser resigned.");
    return seat === winner ? t("Your opponent resigned.") : t("You resigned.");
  }
  return seat !== null && seat % 2 !== winner ? t("Your team resigned.") : t("The losing team resigned.");
}

/**
 * @param {View} view
 * @param {number} seat
 * @param {Company} company
 */
function row(view, seat, company) {
  const occupant = view.seats[seat];
  const made = occupant?.player
    ? button("", "member", () => company.open({ ...occupant, seat }))
    : html("span", { class: "member" });
  const name = html(
    "span",
    { class: "called" },
    html("bdi", { translate: occupant?.player && seat !== view.seat ? "no" : undefined }, nameOf(view, seat)),
  );
  if (occupant?.abandoned) name.append(html("small", {}, t("Left the match")));
  made.append(portrait(seat, occupant?.avatar), name);
  if (occupant?.rating) {
    const { change = 0, rating: before } = occupant.rating;
    const rating = html(
      "span",
      { class: "rating", dir: "ltr" },
      ratingWords({ ...occupant.rating, rating: before + change }),
    );
    if (change) rating.append(" ", html("em", { class: change < 0 ? "loss" : "gain" }, signed(change)));
    made.append(rating);
  }
  return made;
}
