/** The player's half-made move: what they have tapped so far, and what that shows on the table. */

/** @import { Marble, Move, Pick, Prompt, View } from "./types" */
import { find } from "../../site/dom.js";
import { rankOf } from "./cards.js";
import { listChoices } from "./choices.js";
import { spotOf } from "./geometry.js";
import { markHand } from "./hand.js";
import { listen } from "./input.js";
import { pieces, showBoard } from "./marbles.js";
import { clearOffer, markCounts, markOffer, markWalls } from "./marks.js";
import { showPrompt, turnPrompt, waitingPrompt } from "./prompt.js";
import { harms, isForced, offer, takeBack, tapCard, tapSpot } from "./selection.js";
import { accompany } from "./sound.js";

export class Chooser {
  /** @type {View | null} The view that the table shows, or null while it is on its way to the next. */
  view = null;
  /** @type {Pick} */
  pick = {};
  /** @type {Marble | null} A marble whose cells are being counted. */
  counting = null;

  /**
   * @param {(move: Move, legsShown: number) => void} onMove
   * @param {(view: View) => Prompt | undefined} overrule Something to say in place of the usual prompt.
   */
  constructor(onMove, overrule) {
    this.onMove = onMove;
    this.overrule = overrule;
    listen({
      card: (card) => this.#choose(this.view ? tapCard(this.view, this.pick, card) : { card }),
      spot: (spot) => this.view && this.#choose(tapSpot(this.view, this.pick, spot)),
      back: () => this.#choose(takeBack(this.pick)),
      count: (marble) => {
        this.counting = marble;
        markCounts(marble);
      },
    });
    find("#choices").addEventListener("opening", () => this.#list());
  }

  /** @param {View} view */
  begin(view) {
    // A card that was lifted while waiting stays lifted, so that the player can think ahead.
    const card = isForced(view) ? view.moves[0].card : view.hand.find((held) => held === this.pick.card);
    this.pick = { card };
    this.view = view;
    this.draw();
    if (find("#choices").hasAttribute("open")) this.#list();
  }

  /**
   * Show a move on the board without making it.
   * @param {number} version
   * @param {number} id
   */
  suggest(version, id) {
    const move = this.view?.version === version && this.view.moves.find((each) => each.id === id);
    if (!move) return;
    this.#choose({ card: move.card, asking: move });
    find("#actions button").focus();
  }

  /** The table is about to change, so nothing on offer holds any longer. */
  suspend() {
    if (this.view?.moves.length) {
      this.pick = {};
      showPrompt({ text: "" });
    }
    this.view = null;
    clearOffer();
    markHand({}, this.pick, []);
  }

  draw() {
    const { view, pick } = this;
    if (!view) return markHand({}, pick, []);
    const offered = offer(view, pick);
    showBoard(view.board, pick.legs);
    markWalls(pick.legs?.length ? null : view);
    markOffer(view, pick, offered);
    markHand(view.dead, pick, pick.marble && !pick.card ? offered.moves.map((move) => rankOf(move.card)) : []);
    // With a card in hand the targets carry their own numbers.
    const chosen = pick.card ? null : pieces.find((piece) => spotOf(piece.colour, piece.cell) === pick.marble);
    markCounts(this.counting ?? chosen ?? null);
    const usual = () =>
      view.moves.length ? turnPrompt(view, pick, offered, (move) => this.#play(move)) : waitingPrompt(view, pick);
    const special = this.overrule(view);
    const halfMade = view.moves.length > 0 && !isForced(view) && Boolean(pick.card || pick.marble);
    showPrompt(special ?? usual(), !special && halfMade);
  }

  /** @param {Pick | Move} choice */
  #choose(choice) {
    this.counting = null;
    if ("id" in choice) return this.#play(choice);
    if ((choice.legs?.length ?? 0) > (this.pick.legs?.length ?? 0)) accompany("hop");
    this.pick = choice;
    this.draw();
  }

  /** @param {Move} move */
  #play(move) {
    const shown = this.pick.legs?.length ?? 0;
    this.counting = null;
    markCounts(null);
    this.onMove(move, shown);
  }

  #list() {
    const { view } = this;
    if (!view) return;
    listChoices(view, view.moves, (move) => {
      if (this.view?.version !== view.version) return;
      this.#choose({ card: move.card });
      if (!harms(move, view)) return this.#play(move);
      this.suggest(view.version, move.id);
    });
  }
}
