/** Joins the choosing of a move (selection.js) to the page: it passes taps and keys in, and draws what comes out. */

/** @import { Board } from "../board.js" */
/** @import { Action, Cell, Choice, Kind, Leg, Marble, Move, Offer, Owner, Pick, Preview, Prompt, Tap, View } from "./types" */
import { button, find, html, write } from "../../site/dom.js";
import { t } from "../../site/i18n.js";
import { isSafe, spotOf } from "../notation.js";
import { closeSheets, openSheet, play, tell } from "./page.js";
import { turnPrompt, waitingPrompt } from "./prompt.js";
import { begin, finishes, harms, isForced, nextLeg, offer, step, stillStands } from "./selection.js";
import {
  cardFace,
  cardName,
  colourName,
  config,
  faceHere,
  fullMoveWords,
  moveWords,
  placeWords,
  positionWords,
  powerWords,
  rankMark,
  reasonWords,
  stepsFromBase,
} from "./words.js";

export class Chooser {
  /** @type {View | null} The view that the table shows, or null while it is on its way to the next. */
  view = null;
  /** @type {Pick} */
  pick = {};
  /** @type {Move | null} Set out of turn, to be played when the turn comes. Only this page knows of it. */
  plan = null;
  #planTimer = 0;
  /** @type {Preview | null} */
  #preview = null;
  #askedAt = -1;
  /** @type {Marble | null} A marble whose cells are being counted. */
  #counting = null;
  /** @type {Action[]} */
  #actions = [];

  /**
   * @param {Board} board
   * @param {Owner} owner
   * @param {(move: Move, legsShown: number) => void} onMove
   * @param {AbortSignal} [signal]
   */
  constructor(board, owner, onMove, signal) {
    this.board = board;
    this.owner = owner;
    this.onMove = onMove;
    find("#hand").addEventListener("click", (event) => {
      const card = closest(event, "[data-card]")?.getAttribute("data-card");
      if (!card) return;
      this.tap({ card });
      if (event.detail === 0) focusNext();
    });
    find("#back").addEventListener("click", () => this.tap({ back: true }));
    find("#choices").addEventListener("opening", () => this.#list());
    document.addEventListener("keydown", (event) => this.#onKey(event), { signal });
    signal?.addEventListener("abort", () => this.#forgetPlan());
  }

  /** @param {View} view */
  begin(view) {
    const isSameTurn = view.version === this.view?.version && view.moves.length === this.view.moves.length;
    this.view = view;
    if (!isSameTurn) {
      this.pick = begin(view, this.pick);
      this.board.input.cancelPress();
      if (this.plan) this.#followPlan(this.plan, view);
      if (find("#choices").hasAttribute("open")) this.#list();
    }
    this.draw();
  }

  /** The table is about to change, so nothing on offer holds any longer. */
  suspend() {
    if (this.view?.moves.length) {
      this.pick = {};
      this.#forgetPlan();
      this.say({ text: "" });
    }
    this.view = null;
    this.board.input.cancelPress();
    this.draw();
  }

  /**
   * Show a move on the board without making it.
   * @param {number} version
   * @param {number} id
   */
  suggest(version, id) {
    const move = this.view?.version === version && this.view.moves.find((each) => each.id === id);
    if (!move) return;
    this.#counting = null;
    this.#choose({ card: move.card, asking: move, unasked: true });
    find("#actions button").focus();
  }

  /** @param {Preview | null} preview What the hand could do, were it this player's turn. Null asks for it again. */
  foresee(preview) {
    this.#preview = preview;
    if (!preview) this.#askedAt = -1;
    this.draw();
  }

  /** @param {Tap} tap */
  tap(tap) {
    if (!("spot" in tap)) {
      this.#counting = null;
      this.#forgetPlan();
    } else if (this.plan) return;
    const view = this.#choosingIn();
    if (view) this.#choose(step(view, this.pick, tap));
    else if ("card" in tap) this.#choose({ card: tap.card });
  }

  /** @param {Marble | null} marble */
  count(marble) {
    this.#counting = marble;
    this.board.markCounts(marble, cellsAround(marble));
  }

  /**
   * Set the line between the board and the hand, which always says what to do next.
   * @param {Prompt} prompt
   */
  say({ text, actions = [], warning = false }, canGoBack = false) {
    write(find("#prompt-text"), text);
    find("#prompt").toggleAttribute("data-warning", warning);
    find("#back").toggleAttribute("hidden", !canGoBack);
    // Buttons that read the same stay in place, so that a finger on its way down still finds them.
    const isSame = `${actions.map(({ label }) => label)}` === `${this.#actions.map(({ label }) => label)}`;
    this.#actions = actions;
    if (isSame) return;
    const buttons = actions.map(({ label, style = "primary" }, index) => {
      const made = button(label, `button ${style}`, () => this.#actions[index].run(made));
      return made;
    });
    find("#actions").replaceChildren(...buttons);
  }

  draw() {
    const { board, pick, plan } = this;
    const view = this.#choosingIn();
    const hasList = this.#listInPlace();
    board.element.toggleAttribute("data-choosing", Boolean(pick.card || pick.marble));
    if (this.owner.lookAhead) board.markArrows(...(plan ? [/** @type {[Move, string]} */ ([plan, "planned"])] : []));
    if (!view) {
      board.markOffer();
      return markHand({}, pick.card ?? plan?.card, []);
    }
    const offered = offer(view, pick);
    board.show(view.board, pick.legs);
    board.markWalls(pick.legs?.length ? null : view);
    board.markOffer(plan ? {} : marksOf(view, pick, offered));
    const wanted = pick.marble && !pick.card ? offered.moves.map((move) => move.card) : [];
    markHand(view.dead, pick.asking?.card ?? pick.card ?? plan?.card, wanted);
    // With a card in hand the targets carry their own numbers.
    const counting = this.#counting;
    const isMoving = pick.card && counting && offered.marble === spotOf(counting.colour, counting.cell);
    const counted = (isMoving ? null : counting) ?? (pick.card ? null : board.pieceOn(pick.marble ?? "")) ?? null;
    board.markCounts(counted, cellsAround(counted));

    const special = this.owner.prompt?.(view);
    if (special) return this.say(special);
    if (plan) {
      const cancel = { label: t("Cancel"), run: () => this.tap({ back: true }) };
      return this.say({
        text: t("Your next move: %(move)s", { move: moveWords(plan) }),
        actions: [{ ...cancel, style: "" }],
      });
    }
    if (!view.moves.length) return this.say(waitingPrompt(view, pick));
    const prompt = turnPrompt(view, pick, offered, (button) => this.tap({ button }));
    const isOnTheBoard = hasList && !prompt.actions?.length && !((pick.card ?? "") in view.dead);
    const halfMade = !isForced(view) && Boolean(pick.card || pick.marble);
    this.say(isOnTheBoard ? { text: t("Your turn: choose a move from the list.") } : prompt, halfMade);
  }

  /**
   * The view to choose in. Out of turn, a lifted card has the moves that the server says it would have.
   * @returns {View | null}
   */
  #choosingIn() {
    const { view } = this;
    if (!view || view.turn === null || view.turn === view.seat || !this.pick.card) return view;
    const { version, moves, dead } = this.#preview ?? { version: -1, moves: [], dead: {} };
    if (version === view.version) return { ...view, moves, dead, practice: true };
    if (this.#askedAt !== view.version && this.owner.lookAhead?.()) this.#askedAt = view.version;
    return view;
  }

  /** @param {Choice} choice */
  #choose(choice) {
    const shown = this.pick.legs?.length ?? 0;
    if (!("id" in choice)) {
      if ((choice.legs?.length ?? 0) > shown) {
        this.#counting = null;
        play("hop");
      }
      this.pick = choice;
      return this.draw();
    }
    this.count(null);
    if (this.view?.moves.length) return this.onMove(choice, shown);
    [this.plan, this.pick] = [choice, {}];
    this.draw();
  }

  /**
   * @param {Move} plan
   * @param {View} view
   */
  #followPlan(plan, view) {
    if (!view.moves.length && view.hand.includes(plan.card)) return;
    const move = stillStands(plan, view);
    this.#forgetPlan();
    if (move) {
      [this.plan, this.pick] = [move, {}];
      this.#planTimer = setTimeout(() => this.view?.moves.length && this.#choose(move), this.owner.planWait?.());
    } else if (view.status === "playing") {
      tell(t("The table has changed, so the move that you set was not played."));
    }
  }

  #forgetPlan() {
    clearTimeout(this.#planTimer);
    this.plan = null;
  }

  // The moves as a list of words: the whole game, without seeing the board.

  #list() {
    const { view } = this;
    if (!view) return;
    const items = this.#items(view, view.moves);
    find("#choice-list").replaceChildren(...(items.length ? items : [html("li", {}, t("It is not your turn."))]));
    find("#positions").replaceChildren(...positionWords(view).map((words) => html("li", {}, words)));
  }

  /** With the board on a television, the moves are listed in its place. Says whether there are any. */
  #listInPlace() {
    const list = document.querySelector("[data-cards-only] #own-moves");
    if (!list) return false;
    const { view, pick } = this;
    const ofTheCard = view?.moves.filter((move) => move.card === pick.card) ?? [];
    const moves = ofTheCard.length ? ofTheCard : (view?.moves ?? []);
    const shown = `${view?.version} ${moves.map((move) => move.id)}`;
    if (list.getAttribute("data-shown") !== shown) {
      list.setAttribute("data-shown", shown);
      list.replaceChildren(...(view ? this.#items(view, moves) : []));
    }
    return moves.length > 0;
  }

  /**
   * @param {View} view
   * @param {Move[]} moves
   */
  #items(view, moves) {
    // A seven's parts can come in either order; where both reach the same board, one line is enough.
    const distinct = new Map(moves.map((move) => [`${move.card} ${move.kind} ${move.board}`, move]));
    return [...distinct.values()].map((move) => {
      const item = button(fullMoveWords(move), harms(move, view) ? "harmful" : "", () => {
        closeSheets();
        if (this.view?.version !== view.version) return;
        this.#forgetPlan();
        this.#choose({ card: move.card });
        if (harms(move, view)) this.suggest(view.version, move.id);
        else this.#choose(move);
      });
      item.prepend(cardFace(move.card));
      Object.assign(item.dataset, { card: move.card, board: move.board });
      return html("li", {}, item);
    });
  }

  /** @param {KeyboardEvent} event Keys go by position, so that they work on an Arabic keyboard too. */
  #onKey(event) {
    const { key, code } = event;
    if (event.repeat && !key.startsWith("Arrow")) return;
    if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
    if (closest(event, "input, select, textarea, .docked")) return;
    const card = find("#hand").children[Number(/^(?:Digit|Numpad)([1-5])$/.exec(code)?.[1]) - 1];
    if (card instanceof HTMLElement) {
      card.focus();
      card.click();
    } else if (key === "Escape" || (closest(event, ".offer") && (key === "Enter" || key === " "))) {
      if (key === "Escape") this.tap({ back: true });
      focusNext();
    } else if (key.startsWith("Arrow")) {
      moveFocus(key === "ArrowDown" || key === (document.dir === "rtl" ? "ArrowLeft" : "ArrowRight") ? 1 : -1);
    } else if (code === "KeyM") openSheet("choices");
    else if (code === "KeyR" && !find("#again").hidden) find("#again").click();
    else return;
    event.preventDefault();
  }
}

/** @type {(event: Event, selector: string) => Element | null} */
const closest = ({ target }, selector) => (target instanceof Element ? target.closest(selector) : null);

/** After a key, go to whatever comes next. A dangerous button is never landed on first if there is another way. */
function focusNext() {
  const next = [".offer.target", "#actions .primary", "#actions button", "#hand [data-wanted]", ".offer.source"];
  const found = find("#back").hidden ? null : next.map((selector) => document.querySelector(selector)).find(Boolean);
  const element = found ?? (find("#hand").contains(document.activeElement) ? null : find("#hand").firstElementChild);
  /** @type {HTMLElement | null} */ (element)?.focus();
}

/** @param {number} direction */
function moveFocus(direction) {
  const inHand = find("#hand").contains(document.activeElement) || find("#back").hidden;
  const selector = inHand && !document.activeElement?.matches(".offer") ? "#hand .card" : ".offer, #actions button";
  const ring = /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);
  const index = ring.indexOf(/** @type {HTMLElement} */ (document.activeElement));
  ring[(index + direction + ring.length) % ring.length]?.focus();
}

/**
 * @param {View["dead"]} dead
 * @param {string | undefined} lifted
 * @param {string[]} wanted Cards that fit what has been chosen on the board.
 */
function markHand(dead, lifted, wanted) {
  for (const element of find("#hand").children) {
    const card = element.getAttribute("data-card") ?? "";
    element.toggleAttribute("data-dead", card in dead);
    element.toggleAttribute("data-wanted", wanted.map(faceHere).includes(faceHere(card)));
    if (element.ariaPressed !== String(card === lifted)) element.setAttribute("aria-pressed", String(card === lifted));
    write(find(".unseen", element), `${cardName(card)}. ${card in dead ? reasonWords(dead[card]) : powerWords(card)}`);
  }
}

/**
 * @param {View} view
 * @param {Pick} pick
 * @param {Offer} offer
 * @returns {import("./types").Marks}
 */
function marksOf(view, pick, { marbles, targets, marble }) {
  const { asking, other } = pick;
  // Once the place is chosen it is only shown, so that what is still to choose stands out.
  const placed = Boolean(asking || pick.target);
  const moves = [...[...targets.values()].flat(), ...(other && "id" in other ? [other] : [])];
  /** @type {[Leg, Kind][]} */
  const trails = asking
    ? asking.legs.slice(pick.legs?.length).map((leg) => [leg, asking.kind])
    : moves.map((move) => [nextLeg(move, pick), move.kind]);
  const sources = [...marbles].map(([spot, leg]) => {
    const names = { colour: colourName(leg.colour), place: placeWords(leg.colour, leg.from) };
    return { leg, chosen: spot === marble, label: t("The %(colour)s marble %(place)s", names) };
  });
  const ends = [...(placed ? [] : targets)].filter(([spot]) => !marbles.has(spot));
  return {
    // Every swap of every marble would be a spider's web.
    trails: trails.filter(([, kind]) => marble || placed || kind !== "swap"),
    made: pick.legs ?? [],
    placed,
    sources,
    targets: ends.map(([, reaching]) => {
      const [move] = reaching;
      const leg = nextLeg(move, pick);
      const steps = move.kind === "field" ? "" : String(leg.path.length);
      return {
        leg,
        style: `${finishes(move, pick) ? "" : "part"} ${reaching.every((each) => harms(each, view)) ? "harmful" : ""}`,
        label: fullMoveWords(move.kind === "split" ? { ...move, kind: "forward", legs: [leg] } : move),
        text: (move.kind === "back" ? "-" : "") + (pick.card ? steps : rankMark(move.card)),
      };
    }),
  };
}

/**
 * The cells to number when a marble is touched. Whether it may go there is for the server to say.
 * @param {Marble | null} marble
 */
function cellsAround(marble) {
  /** @type {[Cell, number][]} */
  const cells = [];
  if (!marble || marble.cell === "home") return cells;
  const { colour, cell } = marble;
  const { gates, track, backStopsAtBase } = config();
  for (let at = cell; cells.length < 13 && at !== "S4"; cells.push([at, cells.length + 1])) {
    if (isSafe(at)) at = `S${Number(at[1]) + 1}`;
    else at = Number(at) === gates[colour] ? "S1" : String((Number(at) + 1) % track.length);
  }
  const back = backStopsAtBase ? Math.min(4, stepsFromBase(colour, cell)) : 4;
  if (back && !isSafe(cell)) cells.push([String((Number(cell) - back + track.length) % track.length), -4]);
  return cells;
}
