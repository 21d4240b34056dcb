/** The line between the board and the hand, which always says what to do next. */

/** @import { Action, Move, Pick, Prompt, View } from "./types" */
/** @import { Offer } from "./selection.js" */
import { button, find, write } from "../../site/dom.js";
import { isolate, t, tn } from "../../site/i18n.js";
import { powerWords } from "./hand.js";
import { finishes, harms, isForced } from "./selection.js";
import { kindWords, moveWords, nameOf, reasonWords } from "./words.js";

/** @type {Action[]} */
let current = [];

/**
 * @param {Prompt} prompt
 * @param {boolean} [canGoBack]
 */
export function showPrompt({ text, actions = [], warning = false }, canGoBack = false) {
  write(find("#prompt-text"), text);
  find("#prompt").toggleAttribute("data-warning", warning);
  find("#back").hidden = !canGoBack;
  // Buttons that read the same stay in place, so that a finger on its way down still finds them.
  const same = actions.length === current.length && actions.every(({ label }, index) => label === current[index].label);
  current = actions;
  if (same) return;
  find("#actions").replaceChildren(
    ...actions.map(({ label, style = "primary" }, index) =>
      button(label, `button ${style}`, () => current[index].run()),
    ),
  );
}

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
 * @param {(move: Move) => void} play
 * @returns {Prompt}
 */
export function turnPrompt(view, pick, offer, play) {
  /** @type {(move: Move, label?: string) => Action} */
  const action = (move, label) =>
    harms(move, view)
      ? { label: t("Yes, kill it"), style: "danger", run: () => play(move) }
      : { label: label ?? kindWords(move), run: () => play(move) };
  const { moves } = offer;

  if (pick.card && pick.card in view.dead && !pick.asking) {
    const byChance = view.struck && view.moves.length < view.hand.length && moves.length > 0;
    const text = byChance ? t("You were struck, and lose this card.") : reasonWords(view.dead[pick.card]);
    return { text, actions: moves.map((burn) => action(burn)) };
  }
  if (pick.asking) {
    const warning = harms(pick.asking, view);
    const text = warning ? harmWords(pick.asking, view) : t("Try this: %(move)s", { move: moveWords(pick.asking) });
    return { text, actions: [action(pick.asking, t("Play"))], warning };
  }
  if (!pick.card && !pick.marble) return { text: openingWords(view) };
  if (isForced(view)) {
    return {
      text: t("Your only move: %(move)s", { move: moveWords(moves[0]) }),
      actions: [action(moves[0], t("Play"))],
    };
  }
  if (!pick.card) {
    return {
      text: offer.targets.size && !pick.target ? t("Tap where it goes, or choose a card.") : t("Now choose a card."),
    };
  }

  const whole = moves.filter((move) => finishes(move, pick));
  const harmful = whole.filter((move) => harms(move, view));
  if (harmful.length === 1 && (moves.length === 1 || pick.marble)) {
    const text =
      moves.length === 1 ? harmWords(harmful[0], view) : `${kindWords(harmful[0])}: ${harmWords(harmful[0], view)}`;
    return { text, actions: [action(harmful[0])], warning: true };
  }
  if (moves.length === 1 && whole.length) {
    const [move] = moves;
    if (move.kind === "strike") return { text: t("The next player must burn a card."), actions: [action(move)] };
    return { text: moveWords(move), actions: [action(move, t("Play"))] };
  }
  if (pick.target) {
    // The same marble can reach one cell in two ways only with a Joker, and then the ways have different names.
    const named = moves.filter((move) =>
      moves.every((other) => other === move || kindWords(other) !== kindWords(move)),
    );
    return {
      text: offer.marble ? t("Which move?") : t("Which marble?"),
      actions: named.slice(0, 2).map((move) => action(move)),
    };
  }
  const offBoard = moves.filter((move) => !move.legs.length).map((move) => action(move));
  return { text: boardWords(pick, offer), actions: offBoard };
}

/** @param {View} view */
function openingWords(view) {
  if (view.struck) return reasonWords("struck");
  if (view.moves[0].kind === "burn") return t("No card can move. Choose one to burn.");
  if (view.seat !== null && view.colours[view.seat] !== view.seat) return t("Your turn, with your partner’s marbles.");
  return t("Your turn: choose a card or a marble.");
}

/**
 * @param {Pick} pick
 * @param {Offer} offer
 */
function boardWords(pick, { moves, marble }) {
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
  return t("Tap where to go.");
}

/**
 * @param {Move} move
 * @param {View} view
 */
function harmWords(move, view) {
  const own = move.legs.some((leg) => leg.kills.some((victim) => victim.colour === view.seat));
  return own ? t("This kills your own marble!") : t("This kills your partner’s marble!");
}
