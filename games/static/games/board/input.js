/** What a finger, a mouse or a key means on a board: a tap on a spot or, while it is being edited, a marble moved. */

/** @import { Board, Piece } from "../board.js" */
/** @import { BoardOptions, Cell, Point, Spot } from "../table/types" */
import { spotOf } from "../notation.js";
import { at } from "./motion.js";

export const SIZE = 920; // Of the picture, whose centre is (0, 0).
export const PITCH = 40; // From one hole to the next.
// Holes are smaller than fingers, so a tap goes to the nearest marble or target within reach.
const REACH = 2.4 * PITCH;
const NEAR_A_MARBLE = 1.3 * PITCH;
export const ON_A_CELL = 0.75 * PITCH;
const HOLD_MS = 500;

/** @type {(a: Point, b: Point) => number} */
export const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

export class Input {
  #options;
  /** @type {{at: number, spot?: Spot, marble?: Piece, unsure?: boolean} | null} */
  #press = null;
  /** @type {((position: string) => void) | null} */
  #onEdit = null;
  /** @type {Piece | undefined} In the editor's hand. */
  #held;

  /**
   * @param {Board} board
   * @param {BoardOptions} options
   */
  constructor(board, options) {
    this.board = board;
    this.#options = options;
    this.#listen();
  }

  /** What is on offer has changed, and a finger that is already down did not see it. */
  cancelPress() {
    this.#press = null;
  }

  /** @param {((position: string) => void) | null} onEdit */
  edit(onEdit) {
    this.#onEdit = onEdit;
    this.#hold(undefined);
    this.board.element.classList.toggle("editing", Boolean(onEdit));
  }

  #listen() {
    const { element } = this.board;
    const { onTap, onTouch } = this.#options;
    const named = (/** @type {Event} */ { target }) =>
      target instanceof Element && target.closest(".offer")?.getAttribute("data-spot");
    element.addEventListener("contextmenu", (event) => event.preventDefault());
    // Where the finger came down is what counts: iOS moves a click's point to whatever it takes for a button nearby.
    element.addEventListener("pointerdown", (event) => {
      const point = this.#pointAt(event);
      if (this.#onEdit) {
        element.setPointerCapture(event.pointerId);
        return this.#hold(this.nearest(point, this.#held ? PITCH / 2 : NEAR_A_MARBLE) ?? this.#held);
      }
      this.#press = { at: event.timeStamp, ...this.#aimAt(point) };
      onTouch?.(this.#press.marble ?? null);
    });
    element.addEventListener("pointermove", (event) => {
      if (!(this.#held && element.hasPointerCapture(event.pointerId))) return;
      this.#held.element.style.transform = at(this.#pointAt(event), 1.5).transform;
    });
    element.addEventListener("pointerup", (event) => this.#held && this.#drop(this.#held, this.#pointAt(event)));
    element.addEventListener("pointercancel", () => {
      this.cancelPress();
      this.#hold(undefined);
    });
    element.addEventListener("click", (event) => {
      const press = this.#press;
      this.cancelPress();
      // A screen reader clicks an element with no finger on it.
      const spot = press ? press.spot : named(event);
      // Holding a marble only counts from it, so that looking at a victim does not take it.
      if (spot && !(press?.marble && event.timeStamp - press.at > HOLD_MS)) onTap?.({ spot, unsure: press?.unsure });
    });
    element.addEventListener("keydown", (event) => {
      const spot = named(event);
      if (spot && !event.repeat && (event.key === "Enter" || event.key === " ")) onTap?.({ spot });
    });
  }

  /** @param {Point} point Means the nearest marble, on offer or not, unless something on offer is nearer. */
  #aimAt(point) {
    const away = (/** @type {Spot} */ spot) => {
      const [cell, colour = 0] = spot.split("@");
      return Math.min(...[0, 1, 2, 3].map((slot) => distance(point, this.board.pointOf(Number(colour), cell, slot))));
    };
    const offered = [...this.board.element.querySelectorAll(".offer")].map(
      (mark) => mark.getAttribute("data-spot") ?? "",
    );
    const [spot] = offered.filter((each) => away(each) <= REACH).sort((a, b) => away(a) - away(b));
    const marble = this.nearest(point, NEAR_A_MARBLE);
    if (marble && !(spot && away(spot) < distance(point, this.board.placeOf(marble)))) {
      return { spot: spotOf(marble.colour, marble.cell), marble };
    }
    return spot ? { spot, unsure: Boolean(marble) || away(spot) > ON_A_CELL } : {};
  }

  /** @param {Piece | undefined} piece */
  #hold(piece) {
    if (this.#held) this.board.put(this.#held, this.#held.cell);
    this.#held = piece;
    for (const each of this.board.pieces) each.element.classList.toggle("held", each === piece);
  }

  /**
   * Off the holes, it goes home. Put back where it was, it stays in the hand for a second tap.
   * @param {Piece} piece
   * @param {Point} point
   */
  #drop(piece, point) {
    const away = (/** @type {Cell} */ cell) => distance(point, this.board.pointOf(piece.colour, cell, piece.slot));
    const holes = [...this.#options.layout.track.keys(), "S1", "S2", "S3", "S4"].map(String);
    const free = holes.filter((cell) => [piece, undefined].includes(this.board.pieceOn(spotOf(piece.colour, cell))));
    const [cell = "home"] = free.filter((each) => away(each) <= NEAR_A_MARBLE).sort((a, b) => away(a) - away(b));
    if (cell === piece.cell) return this.#hold(piece);
    this.board.put(piece, cell);
    this.#hold(undefined);
    this.#onEdit?.(this.board.position);
  }

  /**
   * @param {Point} point
   * @param {number} within
   * @returns {Piece | undefined}
   */
  nearest(point, within) {
    const away = (/** @type {Piece} */ piece) => distance(point, this.board.placeOf(piece));
    return this.board.pieces.filter((piece) => away(piece) <= within).sort((a, b) => away(a) - away(b))[0];
  }

  /**
   * @param {MouseEvent} event
   * @returns {Point}
   */
  #pointAt({ clientX, clientY }) {
    const box = this.board.element.getBoundingClientRect();
    return [((clientX - box.x) / box.width - 0.5) * SIZE, ((clientY - box.y) / box.height - 0.5) * SIZE];
  }
}
