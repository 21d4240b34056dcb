/** What the line between the board and the hand says at each step of choosing a move. */

/** @import { Action, Choice, Move, Offer, Pick, Prompt, View } from "./types" */
import { isolate, t, tn } from "../../site/i18n.js";
import { finishes, harms, isForced } from "./selection.js";
import { kindWords, moveWords, nameOf, powerWords, rankMark, reasonWords } from "./words.js";

/**
 * When it is somebody else's turn.
 * @param {View} view
 * @param {Pick} pick
 * @returns {Prompt}
 */
export function waitingPrompt(view, pick) {
  if (pick.card) return { text: powerWords(pick.card) };
  if (view.turn === null) return { text: "" };
  const name = isolate(nameOf(view, view.turn));
  if (view.seat === null) return { text: t("You are watching. It is %(name)s’s turn.", { name }) };
  if (!view.hand.length) return { text: t("You are back in at the next deal.") };
  return { text: t("%(name)s’s turn", { name }) };
}

/**
 * @param {View} view
 * @param {Pick} pick
 * @param {Offer} offer
 * @param {(button: number) => void} press
 * @returns {Prompt}
 */
export function turnPrompt(view, pick, offer, press) {
  const { moves, buttons } = offer;
  const actions = buttons.map((choice, index) => ({ ...labelOf(choice, view, pick, offer), run: () => press(index) }));
  const only = buttons.length === 1 && "id" in buttons[0] && buttons[0] !== pick.other ? buttons[0] : null;
  if (only && harms(only, view)) return { text: harmWords(only, view), actions, warning: true };
  if (pick.card && pick.card in view.dead && !pick.asking) {
    const byChance = view.struck && view.moves.length < view.hand.length && moves.length > 0;
    return { text: byChance ? t("You were struck, and lose this card.") : reasonWords(view.dead[pick.card]), actions };
  }
  if (only) return { text: onlyWords(only, view, pick, offer), actions };
  if (!pick.card && !pick.marble) return { text: openingWords(view) };
  if (pick.target && !offer.marble) return { text: t("Which marble?") };
  if (pick.target && !buttons.length) return { text: t("Now choose a card.") };
  if (pick.target || buttons.length > 1) return { text: t("Which move?"), actions };
  if (pick.card) return { text: boardWords(view, pick, offer), actions };
  return { text: offer.targets.size ? t("Tap where it goes, or choose a card.") : t("Now choose a card."), actions };
}

/**
 * What goes with the one button on show.
 * @param {Move} move
 * @param {View} view
 * @param {Pick} pick
 * @param {Offer} offer
 */
function onlyWords(move, view, pick, offer) {
  if (offer.moves.length > 1) return boardWords(view, pick, offer);
  if (pick.asking && !pick.target) return t("Try this: %(move)s", { move: moveWords(move) });
  if (isForced(view)) return t("Your only move: %(move)s", { move: moveWords(move) });
  return move.kind === "strike" ? t("The next player must burn a card.") : moveWords(move);
}

/**
 * @param {Choice} choice
 * @param {View} view
 * @param {Pick} pick
 * @param {Offer} offer
 * @returns {Omit<Action, "run">}
 */
function labelOf(choice, view, pick, { buttons }) {
  if (choice === pick.other) {
    if ("id" in choice) return { label: moveWords(choice) };
    if (choice.target && !choice.asking) return { label: t("Go there"), style: "" };
    return { label: t("Kill that marble"), style: "" };
  }
  const move = "id" in choice ? choice : /** @type {Move} */ (choice.asking);
  if (buttons.length === 1) {
    if (harms(move, view)) return { label: t("Yes, kill it"), style: "danger" };
    if (view.turn !== view.seat) return { label: t("Set this move") };
    return { label: move.legs.length || pick.asking ? t("Play") : kindWords(move) };
  }
  // With no card in hand, several can do the same thing.
  const words = pick.card || move.kind !== "field" ? kindWords(move) : t("Field");
  const label = pick.card ? words : `${isolate(rankMark(move.card))}: ${words}`;
  return { label, style: move === choice ? "primary" : "" };
}

/** @param {View} view */
function openingWords(view) {
  if (view.struck) return reasonWords("struck");
  if (view.moves[0].kind === "burn") return t("No card can move. Choose one to burn.");
  if (view.seat !== null && view.colours[view.seat] !== view.seat) return t("Your turn, with your partner’s marbles.");
  return t("Your turn: choose a card or a marble.");
}

/**
 * @param {View} view
 * @param {Pick} pick
 * @param {Offer} offer
 */
function boardWords(view, pick, { moves, marble }) {
  if (pick.legs?.length) {
    const left = moves[0].legs.slice(pick.legs.length).reduce((steps, leg) => steps + leg.path.length, 0);
    if (moves.every((move) => finishes(move, pick))) {
      return tn("%(count)s step is left for another marble.", "%(count)s steps are left for another marble.", left);
    }
    return tn("%(count)s step is left to share.", "%(count)s steps are left to share.", left);
  }
  if (moves.some((move) => move.kind === "split")) {
    if (!marble) return t("Move all 7, or tap a marble to split it.");
    const many = moves.some((move) => move.legs.length > 2);
    return many ? t("Tap a number, then share out the rest.") : t("Tap a number. The rest goes to another marble.");
  }
  if (moves.every((move) => move.kind === "swap")) {
    return marble ? t("Tap the marble to swap with.") : t("Tap your marble, then the one to swap with.");
  }
  return view.turn === view.seat ? t("Tap where to go.") : t("Tap where to go, to set it for your turn.");
}

/**
 * @param {Move} move
 * @param {View} view
 */
function harmWords(move, view) {
  const own = move.legs.some((leg) => leg.kills.some((victim) => victim.colour === view.seat));
  return own ? t("This kills your own marble!") : t("This kills your partner’s marble!");
}
