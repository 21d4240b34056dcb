/** The analysis board: set a position up, ask the coach, and follow a line. The address always holds what is on show. */

/** @import { Cell, Play } from "../games/table/types" */
import "../site/page.js";
import { Board, marbleIcon } from "../games/board.js";
import { gradeName } from "../games/coach/grades.js";
import { rankOf, spotOf } from "../games/notation.js";
import {
  cardFace,
  cardName,
  colourName,
  config,
  moveWords,
  placeWords,
  rankMark,
  reasonWords,
  stepsFromBase,
} from "../games/table/words.js";
import { button, embedded, find, html, write } from "../site/dom.js";
import { fetchInTime } from "../site/forms.js";
import { t, tn } from "../site/i18n.js";

/**
 * @typedef {{walls: Cell[][], protected: Cell[]}} Walls
 * @typedef {{seat: number, played: string[], extras: Record<string, string>}} Turn
 * @typedef {Play & Walls & {board: string, chance: number, grade: "best" | "good", close: boolean, marbles: string,
 *   reason?: string, next: Turn | null}} Choice
 * @typedef {Walls & {choices: Choice[], dead: Record<string, string>, caution: string}} Answer
 * @typedef {Turn & {board: string, hands: string[][], walls?: Walls, answer?: Answer, chosen?: Choice}} Step
 */

/** @type {Turn & Walls & {rules: string, board: string, hand: string[], faces: string[][], largest: number}} */
const setup = embedded("setup");
const page = find("#analysis");
const board = new Board(find("#board"), { layout: config(), bottom: setup.seat });
/** @type {Step[]} The line that led here. */
const earlier = [];
/** @type {Step} */
let step = { ...setup, walls: setup, hands: board.seats.map((seat) => (seat === setup.seat ? setup.hand : [])) };
/** @type {"setting" | "asking" | "answered" | "won"} A link opens as a question. */
let mode = setup.hand.length && !document.querySelector("#problems") ? "asking" : "setting";

const hand = () => step.hands[step.seat];
const isFree = (/** @type {string} */ card) => ![...step.hands.flat(), ...step.played].includes(card);
/** What the seat should hold, where a match or a line says. */
const owed = () => Number(step.extras.held?.split(",")[step.seat] ?? 0);

function query(rules = setup.rules) {
  const position = `${rules} ${step.board} ${step.seat} ${hand().join()}`.trim();
  const fields = Object.entries({ position, played: step.played.join(), ...step.extras }).filter(([, text]) => text);
  // Chat apps cut a link at some signs, and these are not among them.
  return `?${new URLSearchParams(fields)}`.replace(/%2C/g, ",").replace(/%2F/g, "/");
}

/** @param {Partial<Step>} changes */
function change(changes) {
  step = { ...step, ...changes, answer: undefined, chosen: undefined };
  document.querySelector("#problems")?.remove();
  show("setting");
}

/** @param {string[]} cards */
const holding = (cards) => ({ hands: step.hands.map((each, seat) => (seat === step.seat ? cards : each)) });

/**
 * @param {typeof mode} next
 * @param {string} [error]
 */
function show(next, error) {
  mode = page.dataset.mode = next;
  for (const part of page.querySelectorAll("[data-while]")) {
    part.toggleAttribute("hidden", !part.getAttribute("data-while")?.includes(mode));
  }
  board.show(step.board);
  board.markWalls(step.answer ?? step.walls);
  board.edit(mode === "setting" ? (position) => change({ board: position, walls: undefined }) : null);
  board.element.tabIndex = mode === "setting" ? 0 : -1;
  board.element.setAttribute("role", mode === "setting" ? "application" : "group");
  showCards();
  showAnswer();
  find("#mover").replaceChildren(marbleIcon(step.seat), t("To play: %(colour)s", { colour: colourName(step.seat) }));
  input(`#seats [value="${step.seat}"]`).checked = true;
  for (const struck of page.querySelectorAll("#struck")) Object.assign(struck, { checked: "struck" in step.extras });
  find("#step-back").hidden = !earlier.length;
  find("#status").dataset.tone = error ? "error" : "";
  write(find("#status"), error ?? advice());
  find("#play-out").setAttribute("href", page.dataset.play + query());
  find("#share").dataset.share = location.origin + location.pathname + query();
  try {
    if (!document.querySelector("#problems")) history.replaceState(null, "", query());
  } catch {
    // Safari allows only so many changes of address, and a key that is held down makes more.
  }
}

/** @param {string} selector */
const input = (selector) => /** @type {HTMLInputElement} */ (find(selector));

function advice() {
  if (mode === "won") return t("That wins the round.");
  if (mode === "asking") return t("What would you play?");
  if (step.answer) {
    const close = step.answer.choices.filter((choice) => choice.close).length;
    return [close ? t("The first moves are too close to tell apart.") : "", step.answer.caution].join(" ").trim();
  }
  if (owed() > hand().length) {
    return tn(
      "Pick this seat’s %(count)s card, or have it dealt.",
      "Pick this seat’s %(count)s cards, or have them dealt.",
      owed(),
    );
  }
  return t("Drag the marbles, and tap cards for the hand.");
}

function showCards() {
  /** @type {(cards: string[], keep: (cards: string[]) => void) => HTMLElement[]} */
  const faces = (cards, keep) =>
    cards.map((card) => {
      if (mode !== "setting") return cardFace(card);
      const face = cardFace(card, "button");
      face.addEventListener("click", () => keep(cards.filter((other) => other !== card)));
      return face;
    });
  const slots = mode === "setting" ? Math.max(0, (owed() || 4) - hand().length) : 0;
  const empty = Array.from({ length: slots }, () => html("span", { class: "slot" }));
  find("#held").replaceChildren(...(mode === "won" ? [] : faces(hand(), (cards) => change(holding(cards)))), ...empty);
  find("#played").replaceChildren(...faces(step.played, (played) => change({ played })));
  write(find("#played-count"), String(step.played.length));
  for (const deck of ["#deck", "#played-deck"]) {
    const isFull = deck === "#deck" && hand().length >= setup.largest;
    for (const [place, key] of [...find(deck).children].entries()) {
      key.toggleAttribute("disabled", isFull || !setup.faces[place].some(isFree));
    }
  }
}

/**
 * A key for each card that the rules tell apart.
 * @param {string} selector
 * @param {(card: string) => void} add
 */
function fillDeck(selector, add) {
  for (const cards of setup.faces) {
    const [first] = cards;
    const isColoured = setup.faces.filter(([other]) => rankOf(other) === rankOf(first)).length > 1;
    const key = button(rankMark(first), "", () => add(cards.find(isFree) ?? first));
    key.toggleAttribute("data-red", isColoured && /[HD]$/.test(first));
    if (isColoured || rankOf(first) === "X") key.setAttribute("aria-label", cardName(first));
    find(selector).append(key);
  }
}

function showAnswer() {
  const { answer, chosen } = step;
  const [best] = answer?.choices ?? [];
  const drawn = answer && chosen && mode === "answered" ? [...new Set([chosen, best])] : [];
  board.markArrows(
    ...drawn.map(
      (one) => /** @type {[Play, string]} */ ([one, one === best ? "best" : one.grade.replace("best", "good")]),
    ),
  );
  find("#options").replaceChildren(...(answer?.choices ?? []).map(row));
  // Cards that are dead for one reason share a line, which leaves a phone room for the best move.
  const dead = answer?.dead ?? {};
  const lines = [...new Set(Object.values(dead))].map((reason) => {
    const cards = Object.keys(dead).filter((card) => dead[card] === reason);
    const faces = html("span", { class: "cards" }, ...cards.map((card) => cardFace(card)));
    return html("li", {}, faces, reasonWords(reason));
  });
  find("#dead").replaceChildren(...lines);
}

/** @param {Choice} choice */
function row(choice) {
  const isChosen = choice === step.chosen;
  const pick = button("", "", () => choose(choice));
  const verdict = choice.close ? t("Too close to call") : gradeName(choice.grade);
  pick.setAttribute("aria-pressed", String(isChosen));
  pick.append(
    cardFace(choice.card),
    html("span", { class: "what" }, moveWords(choice), html("small", {}, choice.marbles)),
    html(
      "span",
      { class: "chance" },
      html("b", { dir: "ltr" }, `${Math.round(choice.chance)}%`),
      html("small", {}, verdict),
    ),
  );
  const onwards = button(t("Play on"), "button", () => playOn(choice));
  const reason = html("p", { role: "status" }, choice.reason ?? t("Asking the coach…"));
  const why = isChosen ? html("div", { class: "why" }, reason, onwards) : "";
  return html("li", { class: isChosen ? "chosen" : undefined, "data-grade": choice.grade }, pick, why);
}

/**
 * An answer has reasons for only a few choices, counted from this place.
 * @returns {Promise<Partial<Answer> & {error?: string}>}
 */
async function fetchAnswer(from = 0) {
  try {
    return await (await fetchInTime(`${page.dataset.answer}${query()}&from=${from}`)).json();
  } catch {
    return { error: t("That was not done: there is no connection just now.") };
  }
}

async function ask() {
  const asked = step;
  if (!hand().length) return show("setting", t("Pick at least one card for the hand."));
  write(find("#status"), t("Asking the coach…"));
  const answer = await fetchAnswer();
  if (answer.choices) Object.assign(asked, { answer, chosen: answer.choices[0] });
  if (asked !== step) return;
  document.querySelector("#problems")?.remove();
  step.answer ? show("answered") : show(mode === "setting" ? mode : "asking", answer.error);
}

/** @param {Choice} choice */
async function choose(choice) {
  step.chosen = choice;
  showAnswer();
  find("#options .chosen > button").focus({ preventScroll: true });
  if (choice.reason !== undefined) return;
  const known = step.answer?.choices ?? [];
  const { choices = [], error = "" } = await fetchAnswer(known.indexOf(choice));
  for (const [place, { reason }] of choices.entries()) known[place].reason ??= reason;
  if (step.chosen === choice) write(find("#options .why p"), choice.reason ?? error);
}

/** @param {Choice} choice */
async function playOn(choice) {
  if (page.hasAttribute("aria-busy")) return;
  page.setAttribute("aria-busy", "true");
  board.markArrows();
  await board.move(choice);
  page.removeAttribute("aria-busy");
  earlier.push(step);
  const { hands } = holding(hand().filter((card) => card !== choice.card));
  const { seat, played, extras } = choice.next ?? step;
  step = { board: choice.board, walls: choice, hands, seat, played, extras };
  scrollTo(0, 0);
  if (!choice.next) return show("won");
  show(hand().length ? "asking" : "setting");
  if (hand().length) ask();
}

function deal() {
  const cards = [...hand()];
  const free = setup.faces.flat().filter(isFree);
  const wanted = owed() || 4;
  if (cards.length >= wanted) free.push(...cards.splice(0));
  while (cards.length < wanted && free.length) cards.push(...free.splice(Math.random() * free.length, 1));
  change(holding(cards));
}

/** The marble that the keys move. */
let picked = 0;

/** @param {KeyboardEvent} event Up and down pick a marble, left and right walk it, and Delete sends it home. */
function placeByKey(event) {
  if (mode !== "setting" || event.altKey || !/^(Arrow|Delete|Backspace)/.test(event.key)) return;
  event.preventDefault();
  const { pieces } = board;
  picked = (picked + ({ ArrowDown: 1, ArrowUp: -1 }[event.key] ?? 0) + pieces.length) % pieces.length;
  const piece = pieces[picked];
  const { colour } = piece;
  if (!/Up|Down/.test(event.key)) {
    const track = [...config().track.keys()].map(String);
    track.sort((a, b) => stepsFromBase(colour, a) - stepsFromBase(colour, b));
    const isOpen = (/** @type {Cell} */ cell) => [piece, undefined].includes(board.pieceOn(spotOf(colour, cell)));
    const way = ["home", ...[...track, "S1", "S2", "S3", "S4"].filter(isOpen)];
    const by = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    board.put(piece, by ? way[(way.indexOf(piece.cell) + by + way.length) % way.length] : "home");
    change({ board: board.position, walls: undefined });
  }
  for (const each of pieces) each.element.classList.toggle("picked", each === piece);
  write(find("#status"), `${colourName(colour)}: ${placeWords(colour, piece.cell)}`);
}

board.element.addEventListener("keydown", placeByKey);
board.element.addEventListener("keyup", ({ key }) => {
  if (mode !== "setting" || key !== "Tab") return;
  board.pieces[picked].element.classList.add("picked");
  write(find("#status"), t("Up and down pick a marble, left and right move it, and Delete sends it home."));
});

/** @type {(id: string, act: () => void) => void} */
const onClick = (id, act) => find(id).addEventListener("click", () => page.hasAttribute("aria-busy") || act());
onClick("#ask", ask);
onClick("#deal", deal);
onClick("#change", () => change({}));
onClick("#clear", () => {
  change({ board: "-/-/-/-", walls: undefined, hands: board.seats.map(() => []), played: [], extras: {} });
  scrollTo(0, 0);
});
onClick("#step-back", () => {
  step = earlier.pop() ?? step;
  show("answered");
});
find("#seats").addEventListener("change", () => {
  const seat = Number(input("#seats :checked").value);
  change({ seat, hands: board.seats.map((other) => (other === seat ? hand() : [])), extras: {} });
});
document.querySelector("#struck")?.addEventListener("change", () => {
  const { struck, ...extras } = step.extras;
  change({ extras: struck ? extras : { ...extras, struck: "1" } });
});

// The board and the deck depend on the rules, so the page is drawn again for them.
const game = find("#game");
const switches = () => /** @type {HTMLInputElement[]} */ ([...game.querySelectorAll("[data-usual]")]);
const isUsual = (/** @type {HTMLElement} */ { dataset }) =>
  Boolean(dataset.usual?.includes(input("#game [name=rules]:checked").value));
find("fieldset", game).addEventListener("change", () => {
  for (const each of switches()) each.checked = isUsual(each);
});
game.addEventListener("submit", (event) => {
  event.preventDefault();
  const thrown = switches().filter((each) => each.checked !== isUsual(each));
  const names = thrown.map(({ name, checked }) => (checked ? name : `no_${name}`));
  const duel = input("#game [name=duel]").checked ? ["duel"] : [];
  step.extras = {};
  location.assign(query([input("#game [name=rules]:checked").value, ...duel, ...names].join("+")));
});

fillDeck("#deck", (card) => change(holding([...hand(), card])));
fillDeck("#played-deck", (card) => change({ played: [...step.played, card] }));
show(mode);
