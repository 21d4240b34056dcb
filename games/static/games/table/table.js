/** Takes views in order and brings the table to each. It does not know where they come from. */

/** @import { GameEvent, Move, Owner, TableState, View } from "./types" */
import { find } from "../../site/dom.js";
import { Chooser } from "./chooser.js";
import { addToLog, announce, showHand, showPlates } from "./parts.js";
import { Stage } from "./stage.js";
import { eventWords } from "./words.js";

export class Table {
  /** @type {View | null} */
  shown = null;
  /** @type {{version: number, move: Move} | null} Our own move, shown already but not yet confirmed. */
  pending = null;
  /** @type {View[]} */
  #queue = [];
  /** @type {View | null} */
  #arriving = null;
  #ownAnimation = Promise.resolve();
  #root = find("#table");
  #byKeyboard = false;

  /**
   * @param {Owner} owner
   * @param {AbortSignal} [signal] For a table that is taken off its page.
   */
  constructor(owner, signal) {
    this.owner = owner;
    /** @type {Stage} */
    this.stage = new Stage({ onTap: (tap) => this.chooser.tap(tap), onTouch: (marble) => this.chooser.count(marble) });
    this.board = this.stage.board;
    /** @type {Chooser} */
    this.chooser = new Chooser(this.board, owner, (move, legsShown) => this.#play(move, legsShown), signal);
    // A player who reaches for the table on their turn does not wait for it.
    const reach = (/** @type {Event} */ { type }) => {
      this.#byKeyboard = type === "keydown";
      if (this.#arriving && this.latest?.moves.length) this.board.motion.setSpeed(Infinity);
    };
    for (const type of ["pointerdown", "keydown"]) addEventListener(type, reach, { capture: true, signal });
    find("#again").addEventListener("click", () => {
      if (!this.shown || this.#arriving || this.pending) return;
      this.#queue.push(this.shown);
      this.#drain();
    });
    signal?.addEventListener("abort", () => {
      this.#queue = [];
      this.board.motion.setSpeed(Infinity);
    });
  }

  get latest() {
    return this.#queue[this.#queue.length - 1] ?? this.#arriving ?? this.shown;
  }

  /** @param {View} view */
  push(view) {
    const { latest } = this;
    if (latest?.version === view.version && latest.seat === view.seat) return this.update(view);
    this.#queue.push(view);
    if (this.#arriving) this.#setPace();
    else this.#drain();
  }

  /**
   * Somebody came, went or paused. The game is as it was, so a half-made move stands.
   * @param {TableState} state
   */
  update(state) {
    const { latest } = this;
    if (!latest) return;
    Object.assign(latest, state);
    if (this.#arriving) return;
    if (!this.pending) return this.#show(latest);
    showPlates(latest);
    this.owner.onShown?.(latest);
  }

  /** @param {GameEvent[]} log What led to the view on show, for a page that did not see it all. */
  recall(log) {
    const view = this.shown;
    if (!view) return;
    find("#log-lines").replaceChildren();
    addToLog(log, view);
    this.stage.circuit = [];
    for (const event of log) this.stage.note(event, view.seat);
    if (!(this.#arriving || this.pending)) this.#showCircuit(view);
  }

  /** Our move was refused: put everything back. */
  async rollBack() {
    if (!this.pending) return;
    this.pending = null;
    this.board.motion.setSpeed(Infinity);
    await this.#ownAnimation;
    if (this.#arriving || !this.shown) return;
    this.board.motion.setSpeed(1);
    this.#show(this.shown);
  }

  /**
   * @param {Move} move
   * @param {number} legsShown
   */
  #play(move, legsShown) {
    const { shown: view, stage } = this;
    if (!view || view.seat === null || this.pending) return;
    const { seat } = view;
    this.pending = { version: view.version, move };
    this.#ownAnimation = stage.actMove(move, seat, legsShown).then(() => {
      if (this.pending) stage.markCircuit([{ ...move, type: "move", seat }]);
    });
    this.#suspend();
    stage.markCircuit([]);
    this.owner.onMove(view.version, move);
  }

  #suspend() {
    this.chooser.suspend();
    this.#root.removeAttribute("data-my-turn");
  }

  async #drain() {
    for (let view = this.#queue.shift(); view; view = this.#queue.shift()) {
      this.#arriving = view;
      this.#suspend();
      this.#setPace();
      try {
        await (view === this.shown ? this.stage.repeatCircuit(view) : this.#actOut(view));
      } catch (error) {
        setTimeout(() => {
          throw error;
        }); // The view is whole, so a failed animation need not stop the game.
      }
      this.#arriving = null;
      this.#show(view);
    }
    this.board.motion.setSpeed(1);
  }

  /** @param {View} view */
  async #actOut(view) {
    await this.#ownAnimation;
    const { pending, shown, stage } = this;
    this.pending = null;
    if (pending) this.chooser.say({ text: "" });
    if (!shown || view.version !== shown.version + 1) {
      stage.circuit = [];
      return;
    }
    const [first] = view.events;
    const confirmed = first?.type === "move" && first.card === pending?.move.card && first.board === pending.move.board;
    if (pending && !confirmed) this.#draw(shown);
    for (const event of view.events) {
      if (!(confirmed && event === first)) await stage.actOut(event, view);
      stage.note(event, view.seat);
      stage.markCircuit();
      announce(eventWords(event, view));
    }
    addToLog(view.events, view);
  }

  /** A backlog is hurried, and a long one skipped, so that animation never eats a player's clock. */
  #setPace() {
    const { motion } = this.board;
    const waiting = this.#queue.length;
    const usual = this.#arriving === this.shown ? 1 : Math.max(1, 1 / (this.shown?.tempo ?? 1));
    const farBehind = waiting > 2 || (waiting > 0 && motion.isSkipping);
    motion.setSpeed(farBehind ? Infinity : usual + waiting * (this.latest?.moves.length ? 3 : 1));
  }

  /** @param {View} view */
  #draw(view) {
    this.stage.draw(view);
    showHand(view.hand);
  }

  /** @param {View} view */
  #showCircuit({ seat, turn }) {
    const others = this.stage.circuit.filter((event) => event.seat !== seat);
    this.stage.markCircuit(turn === seat ? others : undefined);
    find("#again").hidden = !others.some((event) => event.type === "move" && event.legs.length);
  }

  /** @param {View} view */
  #show(view) {
    this.shown = view;
    this.#draw(view);
    this.#showCircuit(view);
    // A view lists its moves even when the server would take none of them.
    const isIdle = Boolean(view.paused || (view.seat !== null && view.seats[view.seat]?.abandoned));
    Object.assign(this.#root.dataset, { version: view.version, status: view.status });
    this.#root.toggleAttribute("data-my-turn", !isIdle && view.moves.length > 0);
    this.#root.toggleAttribute("data-watching", view.seat === null);
    this.chooser.begin(isIdle ? { ...view, moves: [], dead: {} } : view);
    // The card that had the keyboard's focus has been played, so focus would otherwise start again from the top.
    if (view.moves.length && document.activeElement === document.body && this.#byKeyboard) find("#hand button").focus();
    this.owner.onShown?.(view);
  }
}
