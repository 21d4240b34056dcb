/** What the prompt says when the table is not simply waiting for a move. */

/** @import { Prompt, View } from "./types" */
import { t, tn } from "../../site/i18n.js";
import { secondsLeft } from "./attention.js";
import { resultWords } from "./score.js";
import { openSheet } from "./sheets.js";

/** @param {View} view */
export const hasEnded = ({ status }) => status === "finished" || status === "abandoned" || status === "void";

/**
 * @param {View} view
 * @param {(message: object) => void} send
 * @returns {Prompt | undefined}
 */
export function statusPrompt(view, send) {
  if (hasEnded(view)) {
    return { text: resultWords(view), actions: [{ label: t("The result"), run: () => openSheet("result") }] };
  }
  if (view.status !== "playing") return { text: startingWords(view) };
  if (view.paused) {
    if (view.seat === null || view.seat !== view.host) return { text: t("The host has paused the game.") };
    const resume = { label: t("Resume"), run: () => send({ type: "pause", paused: false }) };
    return { text: t("You have paused the game."), actions: [resume] };
  }
  const own = view.seat === null ? null : view.seats[view.seat];
  if (own?.abandoned) return { text: t("You have left this match. A bot is finishing it."), warning: true };
  if (own?.held) {
    const back = { label: t("I’m back"), run: () => send({ type: "return" }) };
    return { text: t("A bot is playing for you."), actions: [back], warning: true };
  }
  const room = document.querySelector("#room-link");
  if (room instanceof HTMLElement && view.seat === null && view.seats.some((occupant) => occupant?.bot)) {
    return { text: t("You are watching."), actions: [{ label: t("Take a bot’s seat"), run: () => room.click() }] };
  }
}

/** @param {View} view */
function startingWords({ status, kind }) {
  const seconds = Math.ceil(secondsLeft());
  if (seconds && status === "waiting") {
    return tn(
      "Waiting for players. Bots join in %(count)s second.",
      "Waiting for players. Bots join in %(count)s seconds.",
      seconds,
    );
  }
  if (seconds && kind === "ranked") return t("Waiting for all four to connect: %(seconds)s", { seconds });
  return t("Dealing…");
}
