/** What some tables offer besides moves: the host's pause, and in ranked play the stakes and resigning. */

/** @import { View } from "./types" */
import { find, write } from "../../site/dom.js";
import { isolate, t } from "../../site/i18n.js";
import { banner } from "./show.js";
import { hasEnded } from "./status.js";
import { signed } from "./words.js";

let stakesSeen = false;

/**
 * Each of these buttons names its message in the page.
 * @param {(message: object, control: Element) => void} send
 */
export function listenToControls(send) {
  for (const control of document.querySelectorAll("[data-sends]")) {
    control.addEventListener("click", () => send(JSON.parse(control.getAttribute("data-sends") ?? ""), control));
  }
}

/** @param {View} view */
export function showControls(view) {
  const { seat, seats, status } = view;
  const [own, partner] = seat === null ? [] : [seats[seat], seats[(seat + 2) % 4]];
  const playing = status === "playing";
  find("#table").toggleAttribute("data-paused", Boolean(view.paused));
  show("#paused", view.paused);
  show("[data-if-guests-type]", view.guests_may_type);
  show("#chat-sign-in", !(own && view.guests_may_type));
  show("#pause", playing && own && seat === view.host && !view.paused);
  show("#leave", !hasEnded(view) && !own?.abandoned);
  show("#go-home", !own || hasEnded(view) || own.abandoned);
  const isAlone = seats.every((occupant) => occupant === own || !occupant?.player);
  const meanwhile = document.querySelector("#meanwhile");
  const waits = playing && (isAlone || !view.clock);
  if (meanwhile) write(meanwhile, waits ? t("The game waits for you.") : t("A bot plays for you meanwhile."));
  show("#leave-note", status !== "waiting");
  const canResign = playing && own && !own.abandoned;
  show("#resign-opener", canResign);
  const hasPartner = Boolean(partner && !partner.bot && !partner.abandoned);
  show("#resign-asking", hasPartner && !partner?.offers_resignation);
  show("#resign-alone", hasPartner && !partner?.offers_resignation);
  show("#resign-now", !hasPartner || partner?.offers_resignation);
  show("#own-offer", canResign && own.offers_resignation);
  show("#partner-offer", canResign && partner?.offers_resignation);

  const rating = hasEnded(view) || own?.took_hint ? null : own?.rating;
  const stakes = rating?.win
    ? t("Win: %(win)s · Lose: %(loss)s", {
        win: isolate(signed(rating.win)),
        loss: isolate(signed(-Math.abs(rating.loss))),
      })
    : "";
  let why = stakes && own?.rating?.damped ? t("You two have met often this week, so less is at stake.") : "";
  if (rating?.damped && !rating.win) why = t("You two have met so often this week that this duel is unrated.");
  if (own?.took_hint) why = t("With a hint, a win counts for nothing. A loss still counts.");
  write(find("#stakes"), `${stakes} ${why}`.trim());
  if (rating && !stakesSeen) banner(stakes || why, 4000);
  stakesSeen ||= Boolean(rating);
}

/**
 * @param {string} selector Of something that only some kinds of table have.
 * @param {unknown} wanted
 */
function show(selector, wanted) {
  document.querySelector(selector)?.toggleAttribute("hidden", !wanted);
}
