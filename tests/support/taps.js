/**
 * Walks every state that taps can reach in selection.js, for each view on standard input.
 * Prints what breaks its promises, and how much was walked.
 */

import { readFileSync } from "node:fs";
import { endOf, readBoard, spotOf, startOf } from "../../games/static/games/notation.js";
import { begin, harms, isForced, nextLeg, offer, step } from "../../games/static/games/table/selection.js";

const faults = [];
const played = new Set();
let states = 0;

const isMove = (choice) => "id" in choice;
const keyOf = (pick) =>
  isMove(pick)
    ? pick.id
    : JSON.stringify([
        pick.card,
        pick.marble,
        pick.target,
        (pick.legs ?? []).map((leg) => [leg.from, leg.to]),
        pick.asking?.id,
        Boolean(pick.unasked),
        pick.other && keyOf(pick.other),
      ]);

const marblesOn = (view, pick) =>
  readBoard(view.board, pick.legs ?? []).flatMap((cells, colour) =>
    ["home", ...cells].map((cell) => spotOf(colour, cell)),
  );

/** All that a finger can reach. A target that is not drawn cannot be tapped, but any marble can. */
function tapsOn(view, pick, shown) {
  const targets = pick.target || pick.asking ? [] : [...shown.targets.keys()];
  return [
    { back: true },
    ...view.hand.map((card) => ({ card })),
    ...shown.buttons.map((_, button) => ({ button })),
    ...[...new Set([...marblesOn(view, pick), ...targets])].map((spot) => ({ spot })),
    ...targets.map((spot) => ({ spot, unsure: true })),
  ];
}

/** The moves that the page says this tap stands for. */
function promised(view, pick, shown, tap) {
  if ("button" in tap) return [shown.buttons[tap.button]];
  if ("card" in tap) return isForced(view) && pick.card === tap.card ? shown.moves : [];
  if (pick.asking || "back" in tap) return [];
  if (pick.target) return shown.moves.filter((move) => startOf(nextLeg(move, pick)) === tap.spot);
  return shown.marbles.has(tap.spot) ? [] : (shown.targets.get(tap.spot) ?? []);
}

function walk(view, starts, allows, onPlay) {
  const seen = new Map(starts.map((pick) => [keyOf(pick), pick]));
  for (const pick of seen.values()) {
    const shown = offer(view, pick);
    for (const tap of tapsOn(view, pick, shown).filter((each) => allows(each, pick))) {
      const next = step(view, pick, tap);
      if (isMove(next)) onPlay(next, pick, shown, tap);
      else if (!seen.has(keyOf(next))) seen.set(keyOf(next), next);
    }
  }
  states += seen.size;
  return [...seen.values()];
}

function check(view) {
  const fault = (what, ...facts) => faults.push(`${view.name}: ${what} ${JSON.stringify(facts)}`);
  const starts = [undefined, ...view.hand].map((card) => begin(view, { card }));
  const reached = new Set();

  const picks = walk(
    view,
    starts,
    () => true,
    (move, pick, shown, tap) => {
      reached.add(move.id);
      played.add(move.kind);
      const meant = promised(view, pick, shown, tap);
      if (meant.length !== 1 || meant[0].id !== move.id) fault("plays what was not shown", keyOf(pick), tap);
      if (pick.card && pick.card !== move.card) fault("plays a card that was not lifted", keyOf(pick), tap);
      if (harms(move, view) && "spot" in tap) fault("kills its own team unasked", keyOf(pick), tap);
      if ("spot" in tap && !pick.target && endOf(nextLeg(move, pick)) !== tap.spot) fault("lands elsewhere", tap);
      const [drawn, made] = [readBoard(view.board, move.legs), readBoard(view.moves[move.id].board)];
      if (drawn.some((cells, colour) => `${cells.sort()}` !== `${made[colour].sort()}`)) fault("draws another board");
    },
  );
  for (const { id } of view.moves) if (!reached.has(id)) fault("cannot reach", id);
  for (const pick of picks) {
    let back = pick;
    for (let taps = 0; taps < 7; taps++) back = step(view, back, { back: true });
    if (keyOf(back) !== keyOf({})) fault("cannot be taken back", keyOf(pick));
    if (offer(view, pick).buttons.length > 3) fault("has too many buttons", keyOf(pick));
  }

  const counts = (tap, pick) => "back" in tap || tap.unsure || marblesOn(view, pick).includes(tap.spot);
  const counted = walk(view, starts, counts, (_, pick, __, tap) => fault("counting plays", keyOf(pick), tap));
  if (isForced(view)) return;
  const looks = (tap) => "card" in tap || "back" in tap;
  walk(view, counted, looks, (_, pick, __, tap) => fault("looking plays", keyOf(pick), tap));
}

JSON.parse(readFileSync(0, "utf8")).forEach(check);
console.log(JSON.stringify({ faults: faults.slice(0, 10), states, kinds: [...played] }));
