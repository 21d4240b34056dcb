/** How a board's marbles get from one place to the next. */

/** @import { Board, Piece } from "../board.js" */
/** @import { BoardOptions, Cell, Kind, Leg, Play, Point } from "../table/types" */
import { html } from "../../site/dom.js";
import { isSafe } from "../notation.js";

const HOP_MS = 85;
const LONGEST_WALK_MS = 480;

/**
 * A marble's box is 48 units across, so translating it by 100% moves it 48.
 * @param {Point} point
 */
export const at = ([x, y], scale = 1) => ({ transform: `translate(${x / 0.48}%, ${y / 0.48}%) scale(${scale})` });

/** Every animation goes through here, so that a backlog can be hurried or skipped as one. */
export class Motion {
  /** @type {Set<Animation>} */
  #running = new Set();
  #reduced = matchMedia("(prefers-reduced-motion: reduce)");
  #speed = 1;

  get isSkipping() {
    return this.#speed === Infinity || document.hidden;
  }

  get isStill() {
    return this.isSkipping || this.#reduced.matches;
  }

  /** @param {number} speed 1 is normal, and Infinity skips to the end. */
  setSpeed(speed) {
    if (speed === this.#speed) return;
    this.#speed = speed;
    for (const animation of this.#running) {
      if (speed === Infinity) animation.finish();
      else animation.playbackRate = speed;
    }
  }

  /**
   * The caller sets the final state itself: an animation only shows the way there.
   * @param {Element} element
   * @param {Keyframe[]} frames
   * @param {number} duration
   * @param {KeyframeAnimationOptions} [options]
   */
  async animate(element, frames, duration, options = {}) {
    if (!this.isStill) await this.#run(element.animate(frames, { duration, fill: "backwards", ...options }));
  }

  /**
   * @param {number} duration
   * @param {boolean} [evenIfStill] With reduced motion, a pause may be all the time that there is to see something.
   */
  async pause(duration, evenIfStill = false) {
    if (!(evenIfStill ? this.isSkipping : this.isStill)) await this.#run(document.head.animate([], duration));
  }

  /** @param {Animation} animation */
  async #run(animation) {
    const finish = () => animation.finish(); // A hidden tab draws no frames, so it would never end.
    document.addEventListener("visibilitychange", finish);
    animation.playbackRate = this.#speed;
    this.#running.add(animation);
    await animation.finished.catch(() => {});
    this.#running.delete(animation);
    document.removeEventListener("visibilitychange", finish);
  }
}

export class Mover {
  /**
   * @param {Board} board
   * @param {BoardOptions} options
   */
  constructor(board, { onSound }) {
    this.board = board;
    this.motion = board.motion;
    this.onSound = onSound;
  }

  /** @param {Pick<Play, "kind" | "legs">} move */
  async move({ kind, legs }) {
    if (kind !== "swap") {
      for (const leg of legs) await this.#travel(leg, kind);
      return;
    }
    this.#sound("swap");
    const movers = legs.map((leg) => this.board.pieceAt(leg.colour, leg.from));
    await Promise.all(movers.map((piece, index) => piece && this.#leap(piece, legs[index].to, 480, 0.22)));
  }

  /** @param {number[]} colours Their marbles jump one after another. */
  async cheer(colours) {
    const jumps = this.board.pieces
      .filter(({ colour }) => colours.includes(colour))
      .map((piece, place) => {
        const frames = [1, 1.7, 1].map((scale) => at(this.board.placeOf(piece), scale));
        return this.motion.animate(piece.element, frames, 320, { delay: 70 * place, easing: "ease-in-out" });
      });
    await Promise.all(jumps);
  }

  /**
   * @param {Leg} leg
   * @param {Kind} kind
   */
  async #travel(leg, kind) {
    const piece = this.board.pieceAt(leg.colour, leg.from);
    if (!piece) return;
    const duration = kind === "field" ? 340 : Math.min(HOP_MS * leg.path.length + 40, LONGEST_WALK_MS);
    const step = duration / leg.path.length;
    // Each victim leaves as the marble reaches it, which in a sweep is along the way.
    const kills = leg.kills.map(({ colour, cell }) =>
      this.#kill(this.board.pieceAt(colour, cell), step * (leg.path.indexOf(cell) + 1)),
    );
    if (kind === "field") {
      this.#sound("field");
      await this.#leap(piece, leg.to, duration, 0.15);
      this.#ripple(piece, "field");
    } else {
      // A sweep rolls, large and without a hop.
      const frames = this.board.wayOf(leg).flatMap((point, index, way) => {
        const next = way[index + 1];
        if (!next) return [at(point)];
        if (kind === "sweep") return [at(point, index ? 1.55 : 1)];
        return [at(point), at([(point[0] + next[0]) / 2, (point[1] + next[1]) / 2 - 13], 1.22)];
      });
      if (kind === "sweep") this.#sound("sweep");
      else for (const index of leg.path.keys()) this.#sound("hop", step * (index + 1));
      await this.#carry(piece, leg.to, frames, duration);
    }
    if (isSafe(leg.to) && !isSafe(leg.from)) {
      this.#sound(this.board.isAllSafe(leg.colour) ? "finish" : "safe");
      this.#ripple(piece, "safe");
      if (this.board.isAllSafe(leg.colour)) await this.cheer([leg.colour]);
    }
    await Promise.all(kills);
  }

  /**
   * @param {Piece} piece
   * @param {Cell} cell
   * @param {number} duration
   * @param {number} bend How far the arc strays from a straight line, as a share of its length.
   */
  #leap(piece, cell, duration, bend) {
    const [[x, y], [toX, toY]] = [this.board.placeOf(piece), this.board.pointOf(piece.colour, cell, piece.slot)];
    const [across, down] = [toX - x, toY - y];
    const frames = [0, 0.2, 0.4, 0.6, 0.8, 1].map((part) => {
      const height = Math.sin(part * Math.PI);
      return at([x + across * part + down * bend * height, y + down * part - across * bend * height], 1 + 0.6 * height);
    });
    return this.#carry(piece, cell, frames, duration, "ease-in-out");
  }

  /**
   * @param {Piece | undefined} victim
   * @param {number} delay
   */
  async #kill(victim, delay) {
    if (!victim) return;
    await this.motion.pause(delay - 20);
    this.#sound("kill");
    this.#ripple(victim, "kill");
    // As a wooden board jumps when a marble is slammed down.
    const jolt = [0, 4, -3, 1, 0].map((down) => ({ transform: `translate(0, ${down}px)` }));
    this.motion.animate(this.board.marbles, jolt, 220);
    await this.#leap(victim, "home", 320, 0.12);
  }

  /**
   * @param {Piece} piece
   * @param {Cell} cell
   * @param {Keyframe[]} frames
   * @param {number} duration
   */
  async #carry(piece, cell, frames, duration, easing = "linear") {
    this.board.put(piece, cell);
    piece.element.classList.add("moving");
    await this.motion.animate(piece.element, frames, duration, { easing });
    piece.element.classList.remove("moving");
  }

  /**
   * @param {Piece} piece
   * @param {"field" | "kill" | "safe"} kind
   */
  async #ripple(piece, kind) {
    if (this.motion.isStill) return;
    const ring = html("div", { class: `ripple ${kind}`, "data-seat": piece.colour });
    const frames = [0.7, 3].map((scale, index) => ({ ...at(this.board.placeOf(piece), scale), opacity: 1 - index }));
    this.board.marbles.prepend(ring);
    await this.motion.animate(ring, frames, 450, { easing: "ease-out" });
    ring.remove();
  }

  /** @type {NonNullable<BoardOptions["onSound"]>} */
  #sound = (name, delay) => this.motion.isSkipping || this.onSound?.(name, delay);
}
